#include "common/cfd/flow_field.hpp"

#include "common/cfd/flop_counts.hpp"
#include "common/cfd/residual_config.hpp"

namespace npb::cfd {
namespace {

clu::Defines make_problem_defines(const LaunchInputs& inputs) {
  const Triple grid = inputs.problem.parameters.at("grid");
  std::array<double, 3> inverse_spacing{};
  std::ranges::transform(grid, inverse_spacing.begin(),
                         [](size_t n) { return static_cast<double>(n - 1); });
  return make_physics_defines(inputs.problem, inverse_spacing) +
         clu::Defines{{"IS_MULTI_ZONE", false},
                      {"NX", grid[0]},
                      {"NY", grid[1]},
                      {"NZ", grid[2]},
                      {"IS_DISTRIBUTED", inputs.decomposition.is_distributed()}};
}

}  // namespace

clu::Defines make_physics_defines(const Problem& problem,
                                  const std::array<double, 3>& inverse_spacing) {
  const Json physics = load_class_table("cfd");
  const std::array<double, 3> sigma = physics.at("second_order_dissipation");
  std::vector<double> coefficients;
  for (const Json& row : physics.at("exact_solution_coefficients"))
    coefficients.insert(coefficients.end(), row.begin(), row.end());
  return {{"GAMMA", physics.at("gamma").get<double>()},
          {"MU", physics.at("mu").get<double>()},
          {"KAPPA", physics.at("kappa").get<double>()},
          {"TAU", physics.at("fourth_order_dissipation").get<double>()},
          {"SIGMA_0", sigma[0]},
          {"SIGMA_1", sigma[1]},
          {"SIGMA_2", sigma[2]},
          {"EXACT_COEFFICIENTS", coefficients},
          {"DT", problem.parameters.at("dt").get<double>()},
          {"INVERSE_H_0", inverse_spacing[0]},
          {"INVERSE_H_1", inverse_spacing[1]},
          {"INVERSE_H_2", inverse_spacing[2]}};
}

FlowField::FlowField(const BenchmarkEnvironment& environment, const FieldLayout& field_layout)
    : layout(field_layout),
      defines(make_problem_defines(environment) + layout.make_defines()),
      problem_(environment.problem),
      device_communicator_(environment.device_communicator),
      dt_(problem_.parameters.at("dt")) {
  clu::Context& context = environment.context;
  state = context.declare_buffer<cl_double>("state", layout.get_field_size());
  forcing = context.declare_buffer<cl_double>("forcing", layout.get_field_size());
  work = context.declare_buffer<cl_double>("work", layout.get_field_size());

  // Enough work-groups to hide the latency of these streaming kernels.
  constexpr size_t groups_per_compute_unit = 8;
  const size_t group_count = groups_per_compute_unit * environment.device.compute_unit_count;
  partial_sums_ =
      context.declare_buffer<cl_double>("sums of squares", COMPONENT_COUNT * group_count);
  norms_ = context.declare_buffer<cl_double>("norms", COMPONENT_COUNT);
  clu::Program& program = context.declare_program(
      "common/cfd/kernels/fields.cl", {environment.get_default_work_group_size()},
      defines + clu::Defines{{"GROUP_COUNT", group_count}});
  initialize_state_ = program.declare_kernel("initialize_state", group_count);
  constexpr size_t square_sum_flops = 2 * COMPONENT_COUNT;  // a multiply-add for each component
  sum_squares_ = program.declare_kernel(
      "sum_squares", group_count,
      {layout.get_field_traffic(), square_sum_flops * layout.get_point_count()});
  finish_norms_ = program.declare_kernel("finish_norms", COMPONENT_COUNT,
                                         {partial_sums_.size_bytes(), partial_sums_.size()});
  halo_exchange_.emplace(environment, layout, program, group_count);

  const ResidualConfig residual = configure_residual(environment, layout);
  overlaps_halo_exchange_ =
      residual.can_overlap_halo_exchange && environment.decomposition.is_distributed();
  // The cost is that of the mean launch.
  const size_t launch_count = overlaps_halo_exchange_ ? 2 : 1;
  compute_residual_ =
      context.declare_program(residual.path, residual.work_group, defines + residual.defines)
          .declare_kernel("compute_residual", residual.group_count,
                          {layout.get_solve_traffic() / launch_count,
                           residual_flops * layout.get_point_count() / launch_count});
}

void FlowField::exchange_halos() const {
  halo_exchange_->enqueue_sends(state);
  halo_exchange_->receive(state);
}

void FlowField::compute_residual() const {
  cl_uint remaining_planes = INNER_PLANES | OUTER_PLANES;
  halo_exchange_->enqueue_sends(state);
  if (overlaps_halo_exchange_) {
    compute_residual_(state, forcing, work, dt_, cl_uint{INNER_PLANES});
    remaining_planes = OUTER_PLANES;
  }
  halo_exchange_->receive(state);
  compute_residual_(state, forcing, work, dt_, remaining_planes);
}

void FlowField::reset() const {
  // The forcing term is the residual that the exact solution has without one.
  work.fill(0);
  initialize_state_(state, cl_uint{false});
  compute_residual_(state, work, forcing, 1.0, cl_uint{INNER_PLANES | OUTER_PLANES});
  initialize_state_(state, cl_uint{true});
}

void FlowField::compute_norms(const clu::Buffer<cl_double>& field, bool subtract_exact,
                              double scale) const {
  sum_squares_(field, partial_sums_, cl_uint{subtract_exact});
  device_communicator_.allreduce_partial_sums(partial_sums_, COMPONENT_COUNT);
  finish_norms_(partial_sums_, norms_, scale);
}

VerificationResult FlowField::verify() const {
  VerificationResult verification{{{"residual_norms", read_norms()}}, {}};
  compute_norms(state, true, 1);
  verification.results["error_norms"] = read_norms();
  for (const char* key : {"residual_norms", "error_norms"}) verification.check(problem_, key);
  return verification;
}

std::vector<Parameter> list_flow_parameters() {
  using Kind = Parameter::Kind;
  // Below six points the stencils of opposite faces overlap.
  return {{.key = "grid", .kind = Kind::integer, .minimum = 6, .maximum = 8192, .length = 3},
          {.key = "iterations", .kind = Kind::integer, .minimum = 1, .maximum = 1e6},
          {.key = "dt",
           .kind = Kind::real,
           .minimum = 1e-12,
           .maximum = 1e12,
           .match_tolerance = 1e-8}};
}

RoundingNoise estimate_rounding_noise(double max_side, size_t zone_count) {
  // At the steady state, the error is the rounding error of the state, and the residual is that
  // error divided by the squared grid spacing.
  constexpr double state_noise = 3e-13;
  const double error_noise = state_noise * static_cast<double>(zone_count);
  return {{"error_norms", error_noise}, {"residual_norms", error_noise * std::pow(max_side, 2)}};
}

ProblemSummary summarize(const Problem& problem) {
  const auto [nx, ny, nz] = problem.parameters.at("grid").get<Triple>();
  const auto get_coefficient = [&](const char* key) {
    return problem.class_data.at("operation_count").at(key).get<double>();
  };
  const double mean_side = static_cast<double>(nx + ny + nz) / 3;
  const double operations_per_step = get_coefficient("points") * static_cast<double>(nx * ny * nz) +
                                     get_coefficient("mean_side_squared") * mean_side * mean_side +
                                     get_coefficient("mean_side") * mean_side +
                                     get_coefficient("constant");
  const size_t iterations = problem.get_count("iterations");
  return {format_grid_size(nx, ny, nz), iterations,
          operations_per_step * static_cast<double>(iterations),
          problem.class_data.at("operation_type"),
          estimate_rounding_noise(static_cast<double>(std::max({nx, ny, nz})), 1)};
}

}  // namespace npb::cfd
