#pragma once

#include "common/cfd/field_layout.hpp"
#include "common/cfd/line_solver.hpp"

namespace npb::cfd {

/// The values of a forward state that a solver passes to the opposite side between two barriers.
inline constexpr size_t join_batch_size = 4;

/// Computes the sizes of the tiles that have a given number of columns and segment length.
struct TileShape {
  const clu::Architecture& architecture;
  const FieldLayout& layout;
  const LineSolver& solver;
  Triple side_counts;
  size_t column_count;
  size_t segment_length;  ///< 0 disables warp specialization

  [[nodiscard]] size_t get_column_length(size_t axis) const {
    return ceil_div(layout.interior.at(axis), side_counts.at(axis));
  }
  [[nodiscard]] size_t get_max_column_length() const {
    return std::max({get_column_length(0), get_column_length(1), get_column_length(2)});
  }
  [[nodiscard]] size_t get_solver_count() const {
    return column_count * solver.sizes.systems_per_line;
  }

  /// The work-items for the solvers, in complete warps, so that no warp has both roles.
  [[nodiscard]] size_t get_solver_item_count() const {
    return round_up(get_solver_count(), architecture.simd_width);
  }

  /// A pipeline needs at least two segments.
  [[nodiscard]] bool is_warp_specialized(size_t chunk_length, size_t axis) const {
    return segment_length != 0 && segment_length < std::min(chunk_length, get_column_length(axis));
  }

  /// Along x, adjacent loaders store the points of an x block, which the padding spreads over the
  /// banks.
  [[nodiscard]] size_t get_point_stride(size_t axis) const {
    const size_t padding = ceil_div(architecture.local_memory_bank_count, layout.x_block_width);
    return solver.sizes.values_per_point * column_count + (axis == 0 ? padding : 0);
  }

  /// In doubles. The one-sided synchronous algorithm keeps the factors of the last point in
  /// registers.
  [[nodiscard]] size_t get_size(size_t chunk_length, size_t axis) const {
    const bool is_two_sided = side_counts.at(axis) == 2;
    const size_t last_value_count = is_two_sided || is_warp_specialized(chunk_length, axis)
                                        ? solver.sizes.values_per_point
                                        : solver.sizes.prepared_value_count;
    return (std::min(chunk_length, get_column_length(axis)) - 1) * get_point_stride(axis) +
           last_value_count * column_count +
           (is_two_sided ? join_batch_size * get_solver_count() : 0);
  }

  /// The bytes of the largest of the three axes' tiles.
  [[nodiscard]] size_t get_max_bytes(size_t chunk_length) const {
    return sizeof(cl_double) * std::max({get_size(chunk_length, 0), get_size(chunk_length, 1),
                                         get_size(chunk_length, 2)});
  }
};

/// `line_counts` has the lines of all zones along each axis.
TileShape choose_tile_shape(const LaunchInputs& inputs, const FieldLayout& layout,
                            const LineSolver& solver, const Triple& line_counts);

/// Returns the number of points of each side of a line that are in local memory at once.
size_t choose_chunk_length(const LaunchInputs& inputs, const TileShape& shape,
                           const Triple& line_counts);

}  // namespace npb::cfd
