#include "BT/bt.hpp"

#include "BT/kernels/bt_sizes.h"
#include "common/cfd/adi_solver.hpp"
#include "common/cfd/flop_counts.hpp"

namespace npb::bt {

cfd::LineSolver describe_line_solver() {
  // The floating-point operations of kernels/bt.clh for a point. The elimination takes 80 for the
  // blocks, 200 for S and y, 75 to factorize S, 179 for M, and 45 for M y.
  constexpr size_t eliminate_flops =
      cfd::primitives_without_pressure_flops + 80 + 200 + 75 + 179 + 45;
  // The substitution takes 50 for x, and then applies T.
  constexpr size_t substitute_flops =
      50 + cfd::primitives_flops + cfd::perturbation_flops + cfd::apply_block_flops;
  constexpr size_t solve_flops = eliminate_flops + substitute_flops;
  constexpr size_t update_flops = 5;  // an addition for each component of the state
  return {.path_prefix = "BT/kernels/bt",
          .sizes = {.systems_per_line = SYSTEMS_PER_LINE,
                    .values_per_point = VALUES_PER_POINT,
                    .prepared_value_count = PREPARED_VALUE_COUNT,
                    .forward_state_size = FORWARD_STATE_SIZE,
                    .backward_state_size = BACKWARD_STATE_SIZE},
          .unroll_factor = 1,
          // The sweeps have much arithmetic, so as many lines as possible must be resident, with a
          // short chunk of each.
          .gpu = {.x_block_width = 8,
                  .lines_per_group = 32,
                  .groups_per_compute_unit = 7,
                  .min_chunk_length = 4,
                  .segment_length = 0,
                  .points_per_loader = 4,
                  .prefetches_next_chunk = true},
          .flops_per_point = {solve_flops, solve_flops, solve_flops + update_flops}};
}

const BenchmarkDescriptor& get_descriptor() {
  static const BenchmarkDescriptor descriptor = cfd::make_adi_descriptor(
      "BT", "flow by block-tridiagonal line solves",
      [](const BenchmarkEnvironment& environment) -> std::unique_ptr<Benchmark> {
        return std::make_unique<cfd::AdiSolver>(environment, describe_line_solver());
      });
  return descriptor;
}

}  // namespace npb::bt
