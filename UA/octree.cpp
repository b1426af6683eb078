#include "UA/octree.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/support/arithmetic.hpp"

namespace npb::ua {
namespace {

double count_cells_per_axis(size_t level) { return static_cast<double>(pow2(level)); }

/// A split cell touches the source once it is enlarged on every side by this many times its width.
/// Each level adds a cell of the next finer one. The last term covers rounding errors.
double get_balance_margin(size_t level, size_t finest_level) {
  return 1 - count_cells_per_axis(level) / count_cells_per_axis(finest_level - 1) + 1e-6;
}

}  // namespace

bool Source::touches(const ua_cell& cell) const {
  const double side = 1 / count_cells_per_axis(cell.level);
  double distance_squared = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const double lower = side * cell.position[axis];
    const double distance = std::max({0.0, lower - center[axis], center[axis] - (lower + side)});
    distance_squared += distance * distance;
  }
  return distance_squared < radius * radius;
}

size_t SplitCells::Grid::find_index(const ua_cell& cell) const {
  const size_t x = cell.position[0] - first[0];
  const size_t y = cell.position[1] - first[1];
  const size_t z = cell.position[2] - first[2];
  const bool is_inside = x < extent[0] && y < extent[1] && z < extent[2];
  return is_inside ? x + extent[0] * (y + extent[1] * z) : flags.size();
}

/// Calls visit(cell, index) for each cell of the box.
template <class Visit>
void SplitCells::Grid::visit_cells(uint32_t level, Visit visit) const {
  size_t index = 0;
  for (uint32_t z = first[2]; z < first[2] + extent[2]; ++z) {
    for (uint32_t y = first[1]; y < first[1] + extent[1]; ++y) {
      for (uint32_t x = first[0]; x < first[0] + extent[0]; ++x)
        visit(ua_cell{{x, y, z}, level}, index++);
    }
  }
}

SplitCells::SplitCells(size_t finest_level, const Source& source) : grids_(finest_level) {
  for (size_t level = 0; level < finest_level; ++level) {
    Grid& grid = grids_[level];
    const double cell_count = count_cells_per_axis(level);
    const double reach = source.radius * cell_count + get_balance_margin(level, finest_level);
    for (size_t axis = 0; axis < 3; ++axis) {
      const double center = source.center[axis] * cell_count;
      grid.first[axis] = static_cast<uint32_t>(std::clamp(center - reach, 0.0, cell_count));
      grid.extent[axis] =
          static_cast<uint32_t>(std::clamp(center + reach + 1, 0.0, cell_count)) - grid.first[axis];
    }
    grid.flags.resize(size_t{grid.extent[0]} * grid.extent[1] * grid.extent[2]);
  }
  for (auto level = static_cast<uint32_t>(finest_level); level-- > 0;) {
    Grid& grid = grids_[level];
    grid.visit_cells(level, [&](const ua_cell& cell, size_t index) {
      if (grid.flags[index] == 0 && !source.touches(cell)) return;
      grid.flags[index] = 1;
      ++count_;
      if (level > 0) split_parents_of_neighbors(cell);
    });
  }
}

void SplitCells::split_parents_of_neighbors(const ua_cell& cell) {
  // A neighbor leaves the cell's parent along none, one or two axes, towards the nearer side.
  constexpr unsigned all_axes = 7;
  Grid& grid = grids_[cell.level - 1];
  for (unsigned axes = 0; axes < all_axes; ++axes) {
    ua_cell parent{{}, cell.level - 1};
    for (size_t axis = 0; axis < 3; ++axis) {
      const uint32_t position = cell.position[axis];
      parent.position[axis] = position / 2 + (axes >> axis & 1) * (2 * (position % 2) - 1);
    }
    const size_t index = grid.find_index(parent);
    if (index < grid.flags.size()) grid.flags[index] = 1;
  }
}

bool SplitCells::contains(const ua_cell& cell) const {
  if (cell.level >= grids_.size()) return false;
  const Grid& grid = grids_[cell.level];
  const size_t index = grid.find_index(cell);
  return index < grid.flags.size() && grid.flags[index] != 0;
}

std::vector<LevelBound> bound_split_cells(size_t finest_level, double source_radius) {
  std::vector<LevelBound> bounds(finest_level);
  for (size_t level = 0; level < finest_level; ++level) {
    // In units of a cell, the split cells lie within the Minkowski sum of the source and a cube,
    // whose volume is given by Steiner's formula.
    const double radius = source_radius * count_cells_per_axis(level);
    const double side = 2 + 2 * get_balance_margin(level, finest_level);
    const double volume = side * side * (side + 6 * radius) +
                          std::numbers::pi * radius * radius * (3 * side + 4 * radius / 3);
    const double width = std::min(std::floor(2 * radius + side), count_cells_per_axis(level));
    bounds[level] = {std::min(std::floor(volume), width * width * width), width};
  }
  return bounds;
}

}  // namespace npb::ua
