#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "UA/kernels/mesh_layout.h"
#include "UA/parameters.hpp"

namespace npb::ua {

/// The ball in which the source is not zero.
struct Source {
  Point center;
  double radius;

  [[nodiscard]] bool touches(const ua_cell& cell) const;
};

/// Which cells are split: those above the finest level that touch the source, and those that keep
/// elements with a common face or edge within one level of each other.
class SplitCells {
 public:
  SplitCells(size_t finest_level, const Source& source);

  /// False for a cell outside the domain, including one whose position has wrapped below 0.
  [[nodiscard]] bool contains(const ua_cell& cell) const;
  [[nodiscard]] size_t get_count() const { return count_; }

 private:
  /// A flag for each cell of a box that contains the split cells of one level.
  struct Grid {
    std::array<uint32_t, 3> first{};
    std::array<uint32_t, 3> extent{};
    std::vector<uint8_t> flags;

    /// flags.size() for a position outside the box.
    [[nodiscard]] size_t find_index(const ua_cell& cell) const;
    template <class Visit>
    void visit_cells(uint32_t level, Visit visit) const;
  };

  void split_parents_of_neighbors(const ua_cell& cell);

  std::vector<Grid> grids_;  ///< by level
  size_t count_ = 0;
};

/// Upper bounds for the split cells of one level, wherever the source is. They are doubles, since a
/// problem may be too large for any integer.
struct LevelBound {
  double cell_count;
  double width;  ///< the cells along one axis
};

/// The bounds of the levels from 0 to finest_level - 1. No mesh is built to find them.
std::vector<LevelBound> bound_split_cells(size_t finest_level, double source_radius);

}  // namespace npb::ua
