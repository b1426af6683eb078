#pragma once

#include <array>

#include "common/clu/sources.hpp"
#include "common/core/launch_inputs.hpp"

namespace npb::ft {

/// A value for each of x, y and z.
using Size3 = std::array<size_t, 3>;

/// For each point: a subtraction for each of its two uniform samples.
constexpr size_t generate_flops = 2;
/// For each point: the product of its decay factors, and the scaling of a complex number.
constexpr size_t evolve_flops = 3;

/// The grid, its slab decomposition and the radix, which are the same for both variants.
struct FftPlan {
  Size3 grid_size;
  IndexRange planes;  ///< this part's z slab, in which it transforms along x and y
  IndexRange rows;    ///< this part's y slab, in which it transforms along z
  bool is_distributed;
  size_t radix;

  /// X_BLOCK_WIDTH of kernels/tables.clh. Several parts must agree on it, whatever their variants,
  /// so `single_part_width` applies only to a run with one part.
  [[nodiscard]] size_t get_x_block_width(size_t single_part_width) const;
  /// The points from one plane to the next, in a y slab or a message with `row_count` rows.
  [[nodiscard]] size_t get_plane_pitch(size_t row_count) const;

  /// These exclude any padding.
  [[nodiscard]] size_t get_z_slab_point_count() const {
    return grid_size[0] * grid_size[1] * planes.count;
  }
  [[nodiscard]] size_t get_y_slab_point_count() const {
    return grid_size[0] * rows.count * grid_size[2];
  }
  /// The floating-point operations that transform `point_count` points along `axis`.
  [[nodiscard]] size_t count_flops(size_t axis, size_t point_count) const;
  /// The doubles of a y slab, with its padding.
  [[nodiscard]] size_t get_y_slab_size() const {
    return 2 * get_plane_pitch(rows.count) * grid_size[2];
  }
};

Size3 get_grid_size(const Problem& problem);

/// Throws if there are more parts than rows or planes.
FftPlan configure_fft_plan(const LaunchInputs& inputs);

/// The defines that kernels/tables.clh lists for all programs.
clu::Defines make_plan_defines(const Problem& problem, const FftPlan& plan);

}  // namespace npb::ft
