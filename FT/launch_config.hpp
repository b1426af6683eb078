#pragma once

#include "FT/fft_plan.hpp"
#include "common/clu/program.hpp"

namespace npb::ft {

/// The layout of a variant's z slab. An element has the real parts of `lane_count` points, and then
/// their imaginary parts.
struct ZSlabLayout {
  size_t lane_count;
  Size3 strides;  ///< in elements
};

/// The launches of kernels/ft_cpu.cl.
struct CpuFftConfig {
  ZSlabLayout layout;
  size_t worker_count;
  size_t band_count;           ///< into which an inverse transform divides a plane
  size_t scratch_line_stride;  ///< in elements
  // In doubles.
  size_t field_size;
  size_t scratch_size;
};

/// The launch of kernels/line_fft_gpu.clh for one axis. That file explains the terms.
struct GpuAxisConfig {
  size_t line_length;
  size_t inner_count;
  size_t point_stride;
  size_t items_per_line;
  size_t lines_per_group;
  size_t adjacent_line_count;
  size_t stage_count;
  clu::WorkGroupConfig work_group;
  size_t group_count;
  size_t local_memory_size;  ///< in bytes
};

/// The messages of the distributed transpose. The vectors have one element for each part.
struct TransposeConfig {
  std::vector<IndexRange> rows;
  /// The planes of a part, in the batches in which they are transferred.
  std::vector<std::vector<IndexRange>> batches;
  size_t message_buffer_size;  ///< in doubles
  size_t repack_group_count;
};

CpuFftConfig configure_cpu_fft(const LaunchInputs& inputs, const FftPlan& plan);
/// `axis` is 0 for x, 1 for y and 2 for z.
GpuAxisConfig configure_gpu_axis(const LaunchInputs& inputs, const FftPlan& plan, size_t axis);
ZSlabLayout get_gpu_layout(const FftPlan& plan);
TransposeConfig configure_transpose(const LaunchInputs& inputs, const FftPlan& plan);

}  // namespace npb::ft
