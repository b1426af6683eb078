#pragma once

#include <array>
#include <vector>

#include "common/cfd/field_layout.hpp"
#include "common/cfd/kernels/zone_table.h"

namespace npb::mz {

/// The division of the aggregate grid into zones along x and y. Zone (j_0, j_1) has the index
/// j_0 + J_0 j_1, and the topology is periodic.
class ZoneGrid {
 public:
  /// Throws unless `grid`, `zones` and `zone_ratio` give every zone a side of at least 6 points.
  explicit ZoneGrid(const Problem& problem);

  [[nodiscard]] size_t get_zone_count() const { return sides_[0].size() * sides_[1].size(); }
  /// The points of each zone along x or y, including the zone's boundary.
  [[nodiscard]] const std::vector<size_t>& get_sides(size_t axis) const { return sides_.at(axis); }
  /// Includes the zone's boundary.
  [[nodiscard]] cfd::Triple get_extents(size_t zone) const;
  [[nodiscard]] size_t get_point_count(size_t zone) const;
  /// The zone beyond a face, whose index is 2 * axis + side.
  [[nodiscard]] size_t get_neighbor(size_t zone, size_t face) const;

 private:
  std::array<std::vector<size_t>, 2> sides_;
  size_t side_z_;
};

/// The face by which the neighbor beyond `face` adjoins the zone.
constexpr size_t get_opposite_face(size_t face) { return face ^ 1U; }

}  // namespace npb::mz
