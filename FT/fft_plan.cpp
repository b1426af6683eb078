#include "FT/fft_plan.hpp"

#include "FT/kernels/ft_layout.h"

namespace npb::ft {
namespace {

constexpr TunableInfo radix_tunable{
    "radix",
    "The radix of the FFT's stages. A larger radix needs fewer stages and more registers."};

/// The largest lane count, so that an x block is complete vectors on every device.
constexpr size_t distributed_x_block_width = 8;
/// In points. A plane pitch that is a power of two would halve a CPU's speed along z.
constexpr size_t distributed_plane_padding = 16;

}  // namespace

size_t FftPlan::get_x_block_width(size_t single_part_width) const {
  return is_distributed ? std::min(grid_size[0], distributed_x_block_width) : single_part_width;
}

size_t FftPlan::get_plane_pitch(size_t row_count) const {
  return grid_size[0] * row_count + (is_distributed ? distributed_plane_padding : 0);
}

size_t FftPlan::count_flops(size_t axis, size_t point_count) const {
  // These describe compute_butterfly() in kernels/butterfly.clh.
  constexpr size_t flops_per_level = 2;  // a complex addition for each point
  constexpr size_t twiddle_flops = 6;    // a complex product
  // By the butterfly's log2(radix): 4 for an eighth root of unity, and 6 for a sixteenth.
  constexpr std::array<size_t, 5> constant_twiddle_flops{0, 0, 0, 8, 48};
  const size_t length = grid_size.at(axis);
  size_t flops = 0;
  for (size_t span = 1; span < length; span *= radix) {
    const size_t stage_radix = std::min(radix, length / span);
    const size_t level_count = floor_log2(stage_radix);
    flops += point_count / stage_radix *
             (flops_per_level * stage_radix * level_count + constant_twiddle_flops.at(level_count) +
              (span == 1 ? 0 : twiddle_flops * (stage_radix - 1)));
  }
  return flops;
}

Size3 get_grid_size(const Problem& problem) {
  return {problem.get_count("nx"), problem.get_count("ny"), problem.get_count("nz")};
}

FftPlan configure_fft_plan(const LaunchInputs& inputs) {
  const comm::Decomposition& decomposition = inputs.decomposition;
  const auto [nx, ny, nz] = get_grid_size(inputs.problem);
  // The shorter axis limits the number of parts, so the error message must be about that one.
  (void)decomposition.split("min(ny, nz)", std::min(ny, nz));
  return {.grid_size = {nx, ny, nz},
          .planes = decomposition.split("nz", nz)[decomposition.get_part_index()],
          .rows = decomposition.split("ny", ny)[decomposition.get_part_index()],
          .is_distributed = decomposition.is_distributed(),
          .radix = inputs.tuning.choose(radix_tunable, list_powers_of_two(4, MAX_RADIX), 8)};
}

clu::Defines make_plan_defines(const Problem& problem, const FftPlan& plan) {
  return {{"SEED", problem.class_data.at("seed").get<size_t>()},
          {"NX", plan.grid_size[0]},
          {"NY", plan.grid_size[1]},
          {"NZ", plan.grid_size[2]},
          clu::make_origin_define("FIRST_PLANE", plan.planes.first),
          {"PLANE_COUNT", plan.planes.count},
          clu::make_origin_define("FIRST_ROW", plan.rows.first),
          {"ROW_COUNT", plan.rows.count},
          {"RADIX", plan.radix},
          {"LOG2_RADIX", floor_log2(plan.radix)}};
}

}  // namespace npb::ft
