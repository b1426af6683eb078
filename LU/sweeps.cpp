#include "LU/sweeps.hpp"
#include "common/cfd/flop_counts.hpp"

namespace npb::lu {

static_assert(sizeof(Tile) == sizeof(cl_int2));

std::vector<clu::Kernel> declare_sweep_kernels(clu::Program& program, const SweepConfig& config,
                                               SweepDirection direction,
                                               const std::vector<LaunchGroup>& groups,
                                               size_t point_count) {
  // The floating-point operations of relax_point() in kernels/relax.clh: 15 for its sums, 46 for
  // solve_diagonal(), and a block for each axis. The upper sweep also updates the state.
  constexpr size_t relax_flops =
      cfd::primitives_flops + 15 + 46 + cfd::perturbation_flops + 3 * cfd::apply_block_flops;
  constexpr size_t update_flops = 10;
  const size_t flops_per_point = relax_flops + (direction == SweepDirection::upper ? update_flops
                                                : config.fuses_residual ? cfd::residual_flops
                                                                        : 0);
  size_t tile_count = 0;
  for (const LaunchGroup& group : groups) tile_count += group.tiles.count;
  const size_t bytes_per_tile = cfd::solve_bytes_per_point * point_count / tile_count;
  const size_t flops_per_tile = flops_per_point * point_count / tile_count;
  std::vector<clu::Kernel> kernels;
  kernels.reserve(groups.size());
  for (const LaunchGroup& group : groups) {
    kernels.push_back(
        program.declare_kernel(direction == SweepDirection::lower ? "lower_sweep" : "upper_sweep",
                               std::min(group.tiles.count, config.max_group_count),
                               {bytes_per_tile * group.tiles.count / group.global_steps.size(),
                                flops_per_tile * group.tiles.count / group.global_steps.size()}));
  }
  return kernels;
}

lu_launch_arguments make_launch_arguments(const LaunchGroup& group, cl_uint epoch,
                                          size_t global_step) {
  return {.first_tile = static_cast<cl_uint>(group.tiles.first),
          .tile_count = static_cast<cl_uint>(group.tiles.count),
          .epoch = epoch,
          .global_step = static_cast<cl_int>(global_step)};
}

void require_no_sweep_timeout(comm::Communicator& communicator,
                              comm::DeviceCommunicator& device_communicator,
                              const clu::Buffer<cl_uint>& progress) {
  device_communicator.finish();
  if (communicator.allreduce_sum(progress.read(LU_TIMEOUT_FLAG_INDEX, 1))[0] != 0)
    throw SpinTimeoutError("LU's sweeps", persistent_kernel_tunable.name);
}

Sweeps::Sweeps(const BenchmarkEnvironment& environment, const cfd::FlowField& flow_field)
    : decomposition_(environment.decomposition),
      communicator_(environment.communicator),
      device_communicator_(environment.device_communicator),
      config_(configure_sweeps(environment, flow_field.layout)),
      schedule_(make_tile_schedule(config_.tiling)) {
  clu::Context& context = environment.context;
  const size_t halo_size = config_.tiling.get_strip_count() * config_.strip_halo_size;
  tile_order_ = context.declare_buffer<Tile>("tile order", schedule_.tile_order.size());
  exchange_buffer_ =
      context.declare_buffer<cl_double>("tile exchange buffer", config_.exchange_buffer_size);
  send_buffer_ = context.declare_buffer<cl_double>("sweep send buffer", halo_size);
  saved_state_ = context.declare_buffer<cl_double>("saved contributions", config_.saved_state_size);
  // The tile counter is allocated as zero, and acquire_next_tile() resets it in each launch.
  progress_ = context.declare_buffer<cl_uint>(
      "sweep progress", LU_FIRST_TILE_PROGRESS_INDEX + config_.tiling.get_tile_count());
  launcher_ = environment.select_variant(&Sweeps::make_cpu_launcher, &Sweeps::make_gpu_launcher,
                                         this, flow_field);

  clu::Program& program = context.declare_program(config_.path, {config_.work_group_size},
                                                  flow_field.defines + config_.defines);
  for (const SweepDirection direction : sweep_directions) {
    std::vector<LaunchGroup> groups;
    for (const Strip& strip : schedule_.get_strips(direction))
      groups.insert(groups.end(), strip.launch_groups.begin(), strip.launch_groups.end());
    resources_.at(static_cast<size_t>(direction)) = {
        context.declare_buffer<cl_double>("sweep receive buffer", halo_size),
        declare_sweep_kernels(program, config_, direction, groups,
                              flow_field.layout.get_point_count())};
  }
}

Sweeps::Launcher Sweeps::make_cpu_launcher(const cfd::FlowField& flow_field) const {
  return
      [this, &flow_field](const auto& kernel, const auto& receive_buffer, const auto& arguments) {
        kernel(flow_field.state, flow_field.forcing, flow_field.work, exchange_buffer_,
               receive_buffer, send_buffer_, progress_, tile_order_, arguments);
      };
}

Sweeps::Launcher Sweeps::make_gpu_launcher(const cfd::FlowField& flow_field) const {
  return
      [this, &flow_field](const auto& kernel, const auto& receive_buffer, const auto& arguments) {
        kernel(flow_field.state, flow_field.work, exchange_buffer_, receive_buffer, send_buffer_,
               saved_state_, progress_, tile_order_, arguments);
      };
}

void Sweeps::reset() const {
  tile_order_.write(schedule_.tile_order);
  exchange_buffer_.fill(LU_SENTINEL_BYTE);
}

void Sweeps::require_no_timeout() const {
  require_no_sweep_timeout(communicator_, device_communicator_, progress_);
}

void Sweeps::enqueue_sweep(SweepDirection direction) {
  ++epoch_;
  const bool is_lower = direction == SweepDirection::lower;
  const auto source = decomposition_.get_neighbor(is_lower ? comm::Side::lower : comm::Side::upper);
  const auto destination =
      decomposition_.get_neighbor(is_lower ? comm::Side::upper : comm::Side::lower);
  const DirectionResources& resources = resources_.at(static_cast<size_t>(direction));

  auto kernel = resources.kernels.begin();
  for (const Strip& strip : schedule_.get_strips(direction)) {
    const IndexRange halo{strip.index * config_.strip_halo_size, config_.strip_halo_size};
    if (source) device_communicator_.receive(*source, resources.receive_buffer, halo);
    for (const LaunchGroup& group : strip.launch_groups) {
      for (const size_t global_step : group.global_steps) {
        launcher_(*kernel, resources.receive_buffer,
                  make_launch_arguments(group, epoch_, global_step));
      }
      ++kernel;
    }
    device_communicator_.send_stage_output(destination, send_buffer_, halo);
  }
}

}  // namespace npb::lu
