#include "FT/launch_config.hpp"

#include "FT/kernels/ft_layout.h"

namespace npb::ft {
namespace {

constexpr std::array<TunableInfo, 3> lines_per_group_tunables{{
    {"x_lines_per_group", "The number of lines along x that one work-group transforms.", "lines_x"},
    {"y_lines_per_group",
     "The number of lines along y that one work-group transforms. They are adjacent in memory, so "
     "more lines make wider accesses.",
     "lines_y"},
    {"z_lines_per_group",
     "The number of lines along z that one work-group transforms. They are adjacent in memory, so "
     "more lines make wider accesses.",
     "lines_z"},
}};

constexpr TunableInfo band_count_tunable{
    "band_count",
    "The number of bands of rows into which the pass along z divides each plane. The passes along "
    "y and x then work on one band at a time, which should fit into a core's cache. A split "
    "problem always has 1."};

/// In elements. Shorter strides are not worth padding.
constexpr size_t min_padded_stride = 16;
/// In elements. It shifts a worker's two scratch lines to different cache sets.
constexpr size_t scratch_line_padding = 5;

constexpr size_t max_lines_per_group = 128;
/// The contiguous bytes that a work-group should access along each axis. A line along x is
/// contiguous by itself. Along y, two resident work-groups gain more than wider accesses do.
constexpr Size3 preferred_access_sizes{sizeof(cl_double2), 128, 256};
/// The least number of warps or wavefronts that a work-group should have.
constexpr size_t preferred_simd_group_count = 4;
/// A point occupies four 32-bit registers, and its butterfly needs as many again.
constexpr size_t registers_per_point = 8;
constexpr size_t min_registers_per_item = 64;

/// 2 MiB, which amortizes a message's latency and still fits into a cache.
constexpr size_t preferred_points_per_batch = pow2(17);
/// For a part of average size.
constexpr size_t max_batch_count = 64;
/// Several work-groups hide a GPU's memory latency.
constexpr size_t gpu_repack_groups_per_compute_unit = 8;

/// A stride that is a large power of two would map a whole line to a few cache sets.
size_t pad_stride(size_t stride) { return stride < min_padded_stride ? stride : stride | 1; }

size_t choose_band_count(const LaunchInputs& inputs, const FftPlan& plan, size_t lane_count) {
  // 512 KiB, which stay in a core's cache beside those of a second hardware thread.
  constexpr size_t cached_point_count = pow2(15);
  // More bands slow down the pass along z by as much as they save.
  constexpr size_t preferred_count = 4;
  const auto [nx, ny, nz] = plan.grid_size;
  // The pass along z keeps a line of every band in the cache.
  const bool prefers_bands =
      nx * ny > cached_point_count &&
      std::max(nx * ny / preferred_count, preferred_count * lane_count * nz) <= cached_point_count;
  // With several parts, that pass does not have all the rows.
  const size_t max_count = plan.is_distributed ? 1 : std::min(plan.radix, ny / lane_count);
  return inputs.tuning.choose(band_count_tunable, list_powers_of_two(1, max_count),
                              prefers_bands ? preferred_count : 1);
}

}  // namespace

CpuFftConfig configure_cpu_fft(const LaunchInputs& inputs, const FftPlan& plan) {
  const auto [nx, ny, nz] = plan.grid_size;
  const size_t lane_count = inputs.choose_lane_count(std::min(nx, ny));
  const size_t element_size = 2 * lane_count;
  const size_t x_block_stride = pad_stride(ny);
  const size_t z_stride = pad_stride(nx / lane_count * x_block_stride);
  const size_t worker_count = inputs.device.compute_unit_count;
  const size_t band_count = choose_band_count(inputs, plan, lane_count);
  const size_t scratch_line_count = SCRATCH_LINES_PER_WORKER + (band_count > 1 ? band_count : 0);
  const size_t scratch_line_stride = std::max({nx, ny, nz}) + scratch_line_padding;
  return {.layout = {lane_count, {x_block_stride, 1, z_stride}},
          .worker_count = worker_count,
          .band_count = band_count,
          .scratch_line_stride = scratch_line_stride,
          .field_size = element_size * z_stride * plan.planes.count,
          .scratch_size = element_size * scratch_line_stride * scratch_line_count * worker_count};
}

ZSlabLayout get_gpu_layout(const FftPlan& plan) {
  return {1, {1, plan.grid_size[0], plan.grid_size[0] * plan.grid_size[1]}};
}

GpuAxisConfig configure_gpu_axis(const LaunchInputs& inputs, const FftPlan& plan, size_t axis) {
  const clu::Device& device = inputs.device;
  const bool is_z = axis == 2;
  const size_t length = plan.grid_size.at(axis);
  const size_t inner_count =
      is_z ? plan.grid_size[0] * plan.rows.count : get_gpu_layout(plan).strides.at(axis);
  const size_t line_count =
      (is_z ? plan.get_y_slab_point_count() : plan.get_z_slab_point_count()) / length;
  const size_t items_per_line = device.clamp_work_group_size(length / plan.radix);
  const size_t local_memory_per_line = PADDED_LINE_INDEX(length, plan.radix) * sizeof(cl_double);

  const size_t preferred_line_count =
      std::max(preferred_access_sizes.at(axis) / sizeof(cl_double2),
               preferred_simd_group_count * device.architecture.simd_width / items_per_line);
  const size_t lines_per_group = inputs.tuning.choose(
      lines_per_group_tunables.at(axis), list_powers_of_two(1, max_lines_per_group),
      preferred_line_count, [&](size_t count) {
        return line_count % count == 0 && count * items_per_line <= device.max_work_group_size &&
               count * local_memory_per_line <= device.local_memory_size;
      });

  const size_t registers_per_line =
      std::max(registers_per_point * length, min_registers_per_item * items_per_line);
  const size_t resident_group_count = std::max<size_t>(
      1, device.architecture.registers_per_compute_unit / (lines_per_group * registers_per_line));
  return {.line_length = length,
          .inner_count = inner_count,
          .point_stride = is_z ? plan.get_plane_pitch(plan.rows.count) : inner_count,
          .items_per_line = items_per_line,
          .lines_per_group = lines_per_group,
          .adjacent_line_count = std::min(lines_per_group, inner_count),
          .stage_count = std::max<size_t>(1, ceil_div(floor_log2(length), floor_log2(plan.radix))),
          .work_group = {lines_per_group * items_per_line, resident_group_count},
          .group_count = line_count / lines_per_group,
          .local_memory_size = lines_per_group * local_memory_per_line};
}

TransposeConfig configure_transpose(const LaunchInputs& inputs, const FftPlan& plan) {
  const comm::Decomposition& decomposition = inputs.decomposition;
  const auto [nx, ny, nz] = plan.grid_size;
  const size_t planes_per_batch =
      std::min(nz, std::max(ceil_div(nz, max_batch_count * decomposition.get_part_count()),
                            preferred_points_per_batch / (nx * ny)));
  TransposeConfig config{};
  config.rows = decomposition.split("ny", ny);
  for (const IndexRange planes : decomposition.split("nz", nz)) {
    std::vector<IndexRange>& batches = config.batches.emplace_back();
    for (size_t z = planes.first; z < planes.end(); z += planes_per_batch)
      batches.push_back({z, std::min(planes_per_batch, planes.end() - z)});
  }
  const size_t max_row_count = std::ranges::max(config.rows, {}, &IndexRange::count).count;
  config.message_buffer_size = 2 * plan.get_plane_pitch(max_row_count) * planes_per_batch;
  config.repack_group_count =
      inputs.device.compute_unit_count *
      inputs.select_variant([] { return size_t{1}; },
                            [] { return gpu_repack_groups_per_compute_unit; });
  return config;
}

}  // namespace npb::ft
