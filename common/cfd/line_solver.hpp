#pragma once

#include <array>
#include <cstddef>
#include <string>

namespace npb::cfd {

/// What the launch configuration must know about SP's or BT's line solver.
struct LineSolver {
  /// The solver's sizes, in doubles for one line. kernels/line_solver.clh defines them.
  struct Sizes {
    size_t systems_per_line;
    size_t values_per_point;
    size_t prepared_value_count;
    size_t forward_state_size;
    size_t backward_state_size;
  };

  /// The values that suit the solver on a GPU, before the device's limits and the tuning apply.
  /// lines_gpu_config.cpp describes those that are tunables.
  struct GpuPreferences {
    size_t x_block_width;
    size_t lines_per_group;
    /// The resident work-groups that keep a compute unit busy.
    size_t groups_per_compute_unit;
    /// The chunk length where the local memory of a compute unit is unknown, and otherwise the
    /// shortest default.
    size_t min_chunk_length;
    /// 0 if the solver has no warp-specialized program.
    size_t segment_length;
    size_t points_per_loader;
    /// The register limit leaves a work-item at least this many. With fewer, it would spill.
    size_t min_registers_per_item = 100;
    /// Whether the chunks are so short that prefetching the next one's checkpoint pays.
    bool prefetches_next_chunk = false;
  };

  /// The path of its programs, without "_cpu.cl", "_gpu_synchronous.cl" or "_gpu_specialized.cl".
  std::string path_prefix;
  Sizes sizes;
  /// The preferred unroll factor of the sweeps, for both variants.
  size_t unroll_factor;
  GpuPreferences gpu;
  /// The floating-point operations for a point along each axis, without any recomputation.
  std::array<size_t, 3> flops_per_point;
};

}  // namespace npb::cfd
