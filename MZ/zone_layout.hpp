#pragma once

#include <vector>

#include "MZ/zone_grid.hpp"

namespace npb::mz {

/// A zone that this part computes.
struct LocalZone {
  size_t global_index;
  cfd::FieldLayout layout;
  size_t offset;  ///< of its storage in each field, in doubles

  [[nodiscard]] ZoneEntry make_entry() const;
  /// As FieldLayout::get_offset(), from the start of the field.
  [[nodiscard]] size_t get_offset(cfd::Triple point) const {
    return offset + layout.get_offset(point);
  }
};

/// Consecutive local zones, which are launched together.
struct ZoneSet {
  IndexRange zones;
  size_t point_count;     ///< the interior points
  bool has_remote_faces;  ///< whether any of them adjoins a zone of another part
};

/// What a solver requires of the layout.
struct ZoneLayoutRequirements {
  cfd::LayoutRequirements field;
  /// Whether the zones without remote faces form a set of their own, which is computed while the
  /// messages are in flight.
  bool separates_inner_zones;
};

/// The zones of one part and their storage. common/cfd/kernels/zone.clh has a diagram.
struct ZoneLayout {
  ZoneLayout(const LaunchInputs& inputs, const ZoneLayoutRequirements& requirements);

  [[nodiscard]] bool is_local(size_t global_index) const {
    return owners[global_index] == part_index;
  }
  /// In doubles.
  [[nodiscard]] size_t get_field_size() const {
    return zones.back().offset + zones.back().layout.get_field_size();
  }
  /// The interior points of this part.
  [[nodiscard]] size_t get_point_count() const;
  /// The layout of a zone with the largest of this part's extents along each axis.
  [[nodiscard]] cfd::FieldLayout make_bounding_layout() const;
  [[nodiscard]] bool has_equal_zones() const;
  [[nodiscard]] clu::Defines make_defines() const;

  ZoneGrid grid;
  size_t part_index;
  std::vector<size_t> owners;         ///< by global index: the part that computes the zone
  std::vector<size_t> local_indices;  ///< by global index: a local zone's index in `zones`
  std::vector<LocalZone> zones;
  std::vector<ZoneSet> sets;  ///< none is empty, and only the last can have remote faces

 private:
  [[nodiscard]] cfd::FieldLayout make_field_layout(cfd::Triple extents) const;
  void append_set(const std::vector<size_t>& global_indices, bool has_remote_faces);

  size_t x_block_width_;
  bool is_skewed_;
  size_t row_alignment_;
};

/// The same inputs for a single part. The solvers that the zones share with the single-zone
/// benchmarks are configured with these, since a zone is never split.
LaunchInputs make_unsplit_inputs(const LaunchInputs& inputs);

}  // namespace npb::mz
