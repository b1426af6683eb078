#include "SP/sp.hpp"

#include "SP/kernels/sp_sizes.h"
#include "common/cfd/adi_solver.hpp"
#include "common/cfd/flop_counts.hpp"

namespace npb::sp {

cfd::LineSolver describe_line_solver() {
  // The floating-point operations of kernels/sp.clh for a point.
  constexpr size_t prepare_flops = cfd::primitives_without_pressure_flops + 21;
  constexpr size_t eliminate_flops = 3 * 13 + 5 * 4;  // three matrices and five right-hand sides
  constexpr size_t substitute_flops = 5 * 5 + 4;      // five right-hand sides, and get_solution()
  constexpr size_t solve_flops = prepare_flops + eliminate_flops + substitute_flops;
  // The perturbation without its energy, and 4 for the change of basis.
  constexpr size_t to_characteristic_flops = cfd::perturbation_flops - 3 + 4;
  // 24 for convert_from_characteristic(), and 5 to update the state.
  constexpr size_t update_flops = cfd::primitives_without_pressure_flops + 24 + 5;
  return {.path_prefix = "SP/kernels/sp",
          .sizes = {.systems_per_line = SYSTEMS_PER_LINE,
                    .values_per_point = VALUES_PER_POINT,
                    .prepared_value_count = PREPARED_VALUE_COUNT,
                    .forward_state_size = FORWARD_STATE_SIZE,
                    .backward_state_size = BACKWARD_STATE_SIZE},
          .unroll_factor = 16,
          // The sweeps have little arithmetic, so a few complete lines in local memory suffice to
          // saturate global memory.
          .gpu = {.x_block_width = 8,
                  .lines_per_group = 8,
                  .groups_per_compute_unit = 2,
                  .min_chunk_length = 64,
                  .segment_length = 16,
                  .points_per_loader = 1},
          .flops_per_point = {to_characteristic_flops + solve_flops, solve_flops,
                              solve_flops + update_flops}};
}

const BenchmarkDescriptor& get_descriptor() {
  static const BenchmarkDescriptor descriptor = cfd::make_adi_descriptor(
      "SP", "flow by scalar pentadiagonal line solves",
      [](const BenchmarkEnvironment& environment) -> std::unique_ptr<Benchmark> {
        return std::make_unique<cfd::AdiSolver>(environment, describe_line_solver());
      });
  return descriptor;
}

}  // namespace npb::sp
