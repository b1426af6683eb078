#include "LU/lu.hpp"

namespace npb::lu {

Lu::Lu(const BenchmarkEnvironment& environment)
    : problem_(environment.problem),
      device_communicator_(environment.device_communicator),
      flow_field_(environment, configure_layout(environment)),
      sweeps_(environment, flow_field_) {
  integral_ = environment.context.declare_buffer<cl_double>("surface integral", 1);
  surface_integral_ =
      environment.context
          .declare_program("LU/kernels/surface.cl", {environment.get_default_work_group_size()},
                           flow_field_.defines)
          .declare_kernel("surface_integral", 1);
}

bool Lu::has_converged() const {
  const std::vector<double> thresholds = problem_.parameters.value(
      "convergence_thresholds", problem_.class_data.at("convergence_thresholds"));
  return std::ranges::equal(flow_field_.read_norms(), thresholds, std::less{});
}

void Lu::reset() {
  sweeps_.reset();
  flow_field_.reset();
  flow_field_.compute_residual();
  flow_field_.compute_residual_norms();
  is_converged_at_start_ = has_converged();
}

void Lu::warm_up() {
  lower_sweep();
  upper_sweep();
  sweeps_.require_no_timeout();
}

void Lu::run() {
  const size_t iteration_count = problem_.get_count("iterations");
  const size_t norm_interval = problem_.parameters.value("norm_interval", iteration_count);
  for (size_t iteration = 1; iteration <= iteration_count; ++iteration) {
    completed_iteration_count_ = iteration;
    lower_sweep();
    upper_sweep();
    const bool needs_norms = iteration == iteration_count || iteration % norm_interval == 0;
    if (sweeps_.fuses_residual() && !needs_norms) {
      flow_field_.exchange_halos();
    } else {
      flow_field_.compute_residual();
    }
    if (needs_norms) flow_field_.compute_residual_norms();
    // NPB tests the most recent norms in every iteration, which at first are the initial ones.
    if (iteration < iteration_count &&
        (needs_norms ? has_converged() : iteration == 1 && is_converged_at_start_))
      break;
  }
}

VerificationResult Lu::verify() {
  sweeps_.require_no_timeout();
  VerificationResult verification = flow_field_.verify();
  surface_integral_(flow_field_.state, integral_);
  device_communicator_.allreduce_sum(integral_);
  verification.results["surface_integral"] = integral_.read()[0];
  verification.check(problem_, "surface_integral");
  verification.completed_iteration_count = completed_iteration_count_;
  return verification;
}

Parameter describe_omega() {
  return {.key = "omega", .kind = Parameter::Kind::real, .minimum = 0.001, .maximum = 1.999};
}

const BenchmarkDescriptor& get_descriptor() {
  static const BenchmarkDescriptor lu = [] {
    using Kind = Parameter::Kind;
    std::vector<Parameter> parameters = cfd::list_flow_parameters();
    parameters.insert(parameters.end(), {describe_omega(),
                                         {.key = "norm_interval",
                                          .kind = Kind::integer,
                                          .minimum = 1,
                                          .maximum = 1e9,
                                          .default_key = "iterations"},
                                         {.key = "convergence_thresholds",
                                          .kind = Kind::real,
                                          .minimum = 0,
                                          .maximum = 1e300,
                                          .length = 5,
                                          .default_key = "convergence_thresholds"}});
    return BenchmarkDescriptor{"LU",
                               "flow by symmetric successive over-relaxation",
                               parameters,
                               cfd::summarize,
                               create<Lu>,
                               {.records = {{2, {"", "norm_interval"}},
                                            {2, {"iterations"}},
                                            {2, {"dt"}},
                                            {2, {"omega"}},
                                            {2, {"convergence_thresholds"}},
                                            {2, {"grid"}}}}};
  }();
  return lu;
}

}  // namespace npb::lu
