#include "MZ/zone_adi.hpp"

namespace npb::mz {

ZoneAdi::ZoneAdi(const BenchmarkEnvironment& environment, const cfd::LineSolver& solver,
                 bool can_read_adjacent_zones)
    : iteration_count_(environment.problem.get_count("iterations")),
      fields_(
          environment,
          ZoneLayout(environment, {.field = {.preferred_gpu_block_width = solver.gpu.x_block_width,
                                             .is_skewed = false},
                                   .separates_inner_zones = true}),
          ZoneConvention::adi, can_read_adjacent_zones),
      exchange_(environment, fields_) {}

void ZoneAdi::reset() {
  upload_tasks();
  exchange_.upload_slots();
  fields_.reset();
}

VerificationResult ZoneAdi::verify() {
  fields_.compute_residual();
  fields_.compute_residual_norms();
  return fields_.verify();
}

}  // namespace npb::mz
