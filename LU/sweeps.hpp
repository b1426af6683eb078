#pragma once

#include "LU/kernels/sweep_layout.h"
#include "LU/launch_config.hpp"
#include "common/cfd/flow_field.hpp"

namespace npb::lu {

/// One kernel for each of `groups`, which together have the tiles of `point_count` points.
std::vector<clu::Kernel> declare_sweep_kernels(clu::Program& program, const SweepConfig& config,
                                               SweepDirection direction,
                                               const std::vector<LaunchGroup>& groups,
                                               size_t point_count);

lu_launch_arguments make_launch_arguments(const LaunchGroup& group, cl_uint epoch,
                                          size_t global_step);

/// Waits for the enqueued sweeps, and throws a SpinTimeoutError if any part's `progress` has its
/// timeout flag set. It is collective.
void require_no_sweep_timeout(comm::Communicator& communicator,
                              comm::DeviceCommunicator& device_communicator,
                              const clu::Buffer<cl_uint>& progress);

/// The kernels and buffers of the lower and the upper sweep, and their pipeline through the parts.
class Sweeps {
 public:
  /// `flow_field` must outlive the object.
  Sweeps(const BenchmarkEnvironment& environment, const cfd::FlowField& flow_field);
  Sweeps(const Sweeps&) = delete;
  Sweeps& operator=(const Sweeps&) = delete;

  /// Uploads the tile order, and empties the exchange buffer.
  void reset() const;
  /// Enqueues one sweep. It is collective, and blocks while it waits for the preceding part.
  void enqueue_sweep(SweepDirection direction);
  /// Waits for the enqueued sweeps, and throws a SpinTimeoutError if a wait has timed out in any of
  /// any part. It is collective.
  void require_no_timeout() const;
  /// As SweepConfig::fuses_residual.
  [[nodiscard]] bool fuses_residual() const { return config_.fuses_residual; }

 private:
  /// Enqueues a kernel with the argument list of its variant.
  using Launcher =
      std::function<void(const clu::Kernel& kernel, const clu::Buffer<cl_double>& receive_buffer,
                         const lu_launch_arguments& arguments)>;
  /// What each SweepDirection has for itself.
  struct DirectionResources {
    /// It stays zero, the boundary condition, on a part that has no predecessor in this direction.
    clu::Buffer<cl_double> receive_buffer;
    /// One for each LaunchGroup, in the order of execution.
    std::vector<clu::Kernel> kernels;
  };

  Launcher make_cpu_launcher(const cfd::FlowField& flow_field) const;
  Launcher make_gpu_launcher(const cfd::FlowField& flow_field) const;

  const comm::Decomposition& decomposition_;
  comm::Communicator& communicator_;
  comm::DeviceCommunicator& device_communicator_;
  SweepConfig config_;
  TileSchedule schedule_;
  clu::Buffer<Tile> tile_order_;
  clu::Buffer<cl_double> exchange_buffer_, send_buffer_, saved_state_;
  clu::Buffer<cl_uint> progress_;
  std::array<DirectionResources, 2> resources_;
  Launcher launcher_;
  /// Counts the sweeps. reset() keeps it, since the counters of the tiles keep their values too.
  cl_uint epoch_ = 0;
};

}  // namespace npb::lu
