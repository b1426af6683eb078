#include "common/cfd/residual_config.hpp"

namespace npb::cfd {
namespace {

constexpr TunableInfo residual_points_tunable{
    "residual_points_per_item",
    "The number of consecutive points along z for which one work-item computes the residual.",
    "residual_run"};
constexpr TunableInfo residual_group_tunable{
    "residual_work_group_size", "The work-group size of the residual kernel.", "residual_group"};
constexpr TunableInfo residual_occupancy_tunable{
    "residual_items_per_compute_unit",
    "The number of resident work-items for which the residual kernel's registers are limited.",
    "residual_items"};
constexpr TunableInfo residual_band_tunable{"residual_band_kib",
                                            "The size in KiB of one plane of a band of rows. The "
                                            "residual kernel finishes each band before the "
                                            "next, so that a few planes of it stay in the cache."};

ResidualConfig configure_cpu_residual(const LaunchInputs& inputs, const FieldLayout& layout) {
  return {"common/cfd/kernels/residual_cpu.cl",
          {1},
          inputs.device.compute_unit_count,
          {{"LANE_COUNT", layout.x_block_width}},
          false};
}

ResidualConfig configure_gpu_residual(const LaunchInputs& inputs, const FieldLayout& layout) {
  Tuning& tuning = inputs.tuning;
  const size_t points_per_item =
      tuning.choose(residual_points_tunable, {1, 2, 3, 4}, 2,
                    [&](size_t count) { return count <= layout.planes.count; });
  const size_t work_group_size =
      std::max(inputs.choose_work_group_size(residual_group_tunable, 128), layout.x_block_width);
  const size_t resident_item_count =
      tuning.choose(residual_occupancy_tunable, {256, 384, 512, 768, 1024}, 512);
  const size_t band_size =
      1024 * tuning.choose(residual_band_tunable, list_powers_of_two(16, 4096), 2048);

  const size_t band_count = ceil_div(layout.z_stride * sizeof(cl_double), band_size);

  ResidualConfig config{"common/cfd/kernels/residual_gpu.cl",
                        {work_group_size, ceil_div(resident_item_count, work_group_size)},
                        0,
                        {{"POINTS_PER_ITEM", points_per_item}, {"BAND_COUNT", band_count}},
                        true,
                        points_per_item,
                        band_count};
  config.group_count = config.count_gpu_groups(layout);
  return config;
}

}  // namespace

size_t ResidualConfig::count_gpu_groups(const FieldLayout& layout) const {
  const size_t rows_per_band = ceil_div(layout.row_count, band_count);
  const size_t item_count = band_count * ceil_div(layout.planes.count, points_per_item) *
                            layout.x_block_count * rows_per_band * layout.x_block_width;
  return ceil_div(item_count, work_group.size);
}

ResidualConfig configure_residual(const LaunchInputs& inputs, const FieldLayout& layout) {
  return inputs.select_variant(configure_cpu_residual, configure_gpu_residual, inputs, layout);
}

}  // namespace npb::cfd
