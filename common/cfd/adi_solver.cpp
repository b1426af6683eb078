#include "common/cfd/adi_solver.hpp"

#include "common/cfd/flop_counts.hpp"
#include "common/cfd/lines_cpu_config.hpp"
#include "common/cfd/lines_gpu_config.hpp"

namespace npb::cfd {
FieldLayout configure_adi_layout(const LaunchInputs& inputs, const LineSolver& solver) {
  return configure_field_layout(
      inputs, {.preferred_gpu_block_width = solver.gpu.x_block_width, .is_skewed = false});
}

AdiSolver::AdiSolver(const BenchmarkEnvironment& environment, const LineSolver& solver)
    : iteration_count_(environment.problem.get_count("iterations")),
      flow_field_(environment, configure_adi_layout(environment, solver)),
      enqueue_phases_(environment.select_variant(&AdiSolver::declare_cpu_kernels,
                                                 &AdiSolver::declare_gpu_kernels, this, environment,
                                                 solver)) {}

AdiSolver::PhaseLauncher AdiSolver::declare_cpu_kernels(const BenchmarkEnvironment& environment,
                                                        const LineSolver& solver) {
  const FieldLayout& layout = flow_field_.layout;
  const CpuLinesConfig config = configure_cpu_lines(environment, layout, solver);
  const auto scratch =
      environment.context.declare_buffer<cl_double>("line scratch", config.scratch_size);
  const PlaneSharing sharing = configure_plane_sharing(environment, layout);
  clu::Program& program = environment.context.declare_program(
      config.path, {1},
      flow_field_.defines + config.defines +
          clu::Defines{{"SHARED_PLANE_COUNT", sharing.shared_plane_count},
                       {"PIECES_PER_PLANE", sharing.pieces_per_plane}});
  // The cost is that of the mean launch.
  const bool has_shared_planes = sharing.shared_plane_count != 0;
  const size_t launch_count = has_shared_planes ? 3 : 1;
  const clu::Kernel solve_xy = program.declare_kernel(
      "compute_rhs_and_solve_xy", config.group_count,
      {layout.get_solve_traffic() / launch_count,
       (residual_flops + solver.flops_per_point[0] + solver.flops_per_point[1]) *
           layout.get_point_count() / launch_count});
  clu::Kernel solve_z;
  if (environment.decomposition.is_distributed()) {
    pipelined_solve_.emplace(environment, flow_field_, solver, program,
                             [&](size_t row_count) { return config.configure_batch(row_count); });
  } else {
    solve_z = program.declare_kernel(
        "solve_z", config.group_count,
        {layout.get_solve_traffic(), solver.flops_per_point[2] * layout.get_point_count()});
  }

  return [this, scratch, solve_xy, solve_z, has_shared_planes](AdiPhase first, AdiPhase last) {
    const FlowField& fields = flow_field_;
    if (first == AdiPhase::residual) fields.exchange_halos();
    const auto launch_xy = [&](AdiPhase first_allowed, AdiPhase last_allowed, bool is_shared) {
      const AdiPhase first_phase = std::max(first, first_allowed);
      const AdiPhase last_phase = std::min(last, last_allowed);
      if (first_phase > last_phase) return;
      solve_xy(fields.state, fields.forcing, fields.work, scratch, first_phase, last_phase,
               cl_uint{is_shared});
    };
    launch_xy(AdiPhase::residual, AdiPhase::solve_y, false);
    if (has_shared_planes) {
      launch_xy(AdiPhase::residual, AdiPhase::solve_x, true);
      launch_xy(AdiPhase::solve_y, AdiPhase::solve_y, true);
    }
    if (last < AdiPhase::solve_z) return;
    if (pipelined_solve_) {
      pipelined_solve_->solve();
    } else {
      solve_z(fields.state, fields.work, scratch);
    }
  };
}

AdiSolver::PhaseLauncher AdiSolver::declare_gpu_kernels(const BenchmarkEnvironment& environment,
                                                        const LineSolver& solver) {
  constexpr std::array kernel_names{"solve_x", "solve_y", "solve_z"};
  const FieldLayout& layout = flow_field_.layout;
  const std::array<GpuLinesConfig, 3> configs = configure_gpu_lines(environment, layout, solver);
  std::array<clu::Kernel, 3> kernels;
  size_t checkpoint_size = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const GpuLinesConfig& config = configs.at(axis);
    clu::Program& program = environment.context.declare_program(
        config.path, config.work_group, flow_field_.defines + config.defines);
    if (axis == 2 && environment.decomposition.is_distributed()) {
      pipelined_solve_.emplace(environment, flow_field_, solver, program, [&](size_t row_count) {
        return config.configure_batch(layout, row_count);
      });
    } else {
      kernels.at(axis) = program.declare_kernel(
          kernel_names.at(axis), config.group_count,
          {layout.get_solve_traffic(), solver.flops_per_point.at(axis) * layout.get_point_count()});
      checkpoint_size =
          std::max(checkpoint_size, config.group_count * config.checkpoint_size_per_group);
    }
  }
  const auto checkpoints =
      environment.context.declare_buffer<cl_double>("checkpoints", checkpoint_size);

  return [this, kernels, checkpoints](AdiPhase first, AdiPhase last) {
    if (first == AdiPhase::residual) flow_field_.compute_residual();
    for (size_t axis = 0; axis < 3; ++axis) {
      const auto phase = static_cast<AdiPhase>(PHASE_SOLVE_X + axis);
      if (phase < first || phase > last) continue;
      if (phase == AdiPhase::solve_z && pipelined_solve_) {
        pipelined_solve_->solve();
      } else {
        kernels.at(axis)(flow_field_.state, flow_field_.work, checkpoints);
      }
    }
  };
}

void AdiSolver::run() {
  for (size_t iteration = 0; iteration < iteration_count_; ++iteration) enqueue_time_step();
}

VerificationResult AdiSolver::verify() {
  flow_field_.compute_residual();
  flow_field_.compute_residual_norms();
  return flow_field_.verify();
}

BenchmarkDescriptor make_adi_descriptor(
    const std::string& name, const std::string& title,
    std::unique_ptr<Benchmark> (*create)(const BenchmarkEnvironment&)) {
  return {name,      title,  list_flow_parameters(),
          summarize, create, {.records = {{0, {"iterations"}}, {0, {"dt"}}, {0, {"grid"}}}}};
}

}  // namespace npb::cfd
