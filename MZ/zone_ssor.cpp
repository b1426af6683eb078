#include "MZ/zone_ssor.hpp"

#include <numeric>

namespace npb::mz {

ZoneSsor::ZoneSsor(const BenchmarkEnvironment& environment)
    : problem_(environment.problem),
      communicator_(environment.communicator),
      fields_(environment,
              ZoneLayout(environment,
                         {.field = lu::layout_requirements, .separates_inner_zones = false}),
              ZoneConvention::ssor, false),
      exchange_(environment, fields_),
      sweeps_(environment, fields_) {
  const size_t zone_count = fields_.layout.zones.size();
  integrals_ = environment.context.declare_buffer<cl_double>("surface integrals", zone_count);
  surface_integral_ =
      environment.context
          .declare_program("LU/kernels/surface.cl", {environment.get_default_work_group_size()},
                           fields_.defines)
          .declare_kernel("surface_integral", zone_count);
}

void ZoneSsor::reset() {
  sweeps_.reset();
  exchange_.upload_slots();
  fields_.reset();
  fields_.compute_residual();
}

void ZoneSsor::warm_up() {
  enqueue_time_steps(1);
  sweeps_.require_no_timeout();
}

void ZoneSsor::enqueue_time_steps(size_t step_count) {
  constexpr size_t set_index = 0;  // of the only set
  const FaceExchange::FaceBuffer& faces = exchange_.get_buffer();
  for (size_t step = 1; step <= step_count; ++step) {
    // The faces are those from before the update, and only the residual after it reads them. The
    // messages are therefore in flight during both sweeps.
    exchange_.pack(set_index, faces, FaceSelection::all);
    exchange_.enqueue_sends(faces);
    for (const lu::SweepDirection direction : lu::sweep_directions)
      sweeps_.enqueue_sweep(direction);
    exchange_.receive(faces);
    exchange_.unpack(set_index, faces, FaceSelection::all);
    if (!sweeps_.fuses_residual() || step == step_count) fields_.compute_residual();
  }
  fields_.compute_residual_norms();
}

VerificationResult ZoneSsor::verify() {
  sweeps_.require_no_timeout();
  VerificationResult verification = fields_.verify();
  surface_integral_(fields_.state, integrals_, fields_.zone_table);
  const std::vector<double> integrals = integrals_.read();
  verification.results["surface_integral"] = communicator_.allreduce_sum<double>(
      {std::accumulate(integrals.begin(), integrals.end(), 0.0)})[0];
  verification.check(problem_, "surface_integral");
  return verification;
}

}  // namespace npb::mz
