#include "common/cfd/field_layout.hpp"

namespace npb::cfd {
namespace {

constexpr TunableInfo x_block_width_tunable{
    "x_block_width",
    "The number of points along x whose values of one component are adjacent in memory.", "width"};

size_t choose_cpu_block_width(const LaunchInputs& inputs,
                              const LayoutRequirements& /*requirements*/) {
  return inputs.choose_lane_count();
}

size_t choose_gpu_block_width(const LaunchInputs& inputs, const LayoutRequirements& requirements) {
  // A wider block would not coalesce any better.
  constexpr size_t max_coalesced_width = 32;
  const bool is_swept_in_strips = requirements.is_skewed && inputs.decomposition.is_distributed();
  // Half of a work-group of the sweeps may be needed to exchange halos.
  const size_t items_per_point = requirements.is_skewed ? 2 : 1;
  const size_t max_width =
      inputs.device.clamp_work_group_size(
          items_per_point * (is_swept_in_strips ? pipeline_strip_alignment : max_coalesced_width)) /
      items_per_point;
  return inputs.tuning.choose(x_block_width_tunable, list_powers_of_two(2, max_width),
                              requirements.preferred_gpu_block_width);
}

}  // namespace

FieldLayout::FieldLayout(Triple grid, IndexRange local_planes, size_t block_width, bool skew_rows)
    : planes(local_planes),
      interior{grid[0] - 2, grid[1] - 2, planes.count},
      x_block_width(block_width),
      is_skewed(skew_rows),
      x_block_count(ceil_div(interior[0], x_block_width)),
      row_count(interior[1] + (is_skewed ? x_block_width - 1 : 0)),
      row_stride(COMPONENT_COUNT * x_block_width) {
  // Without skew, the CPU variant transposes complete squares of x_block_width rows.
  const size_t padded_row_count = is_skewed ? row_count : round_up(row_count, x_block_width);
  const size_t halo_block_count = ceil_div(HALO_WIDTH, x_block_width);
  x_block_stride = row_stride * (padded_row_count + 2 * HALO_WIDTH);
  z_stride = x_block_stride * (x_block_count + 2 * halo_block_count);
  interior_offset =
      HALO_WIDTH * z_stride + halo_block_count * x_block_stride + HALO_WIDTH * row_stride;
}

size_t FieldLayout::get_offset(Triple point) const {
  // One block is added to x, so that the boundary does not get a negative coordinate.
  const size_t x = point[0] + x_block_width - 1;
  const size_t lane = x % x_block_width;
  const size_t row = point[1] + (is_skewed ? lane : 0);
  return interior_offset + (point[2] - 1) * z_stride + (x / x_block_width - 1) * x_block_stride +
         (row - 1) * row_stride + lane;
}

clu::Defines FieldLayout::make_defines() const {
  return {{"INTERIOR_X", interior[0]},      {"INTERIOR_Y", interior[1]},
          {"INTERIOR_Z", interior[2]},      clu::make_origin_define("FIRST_Z", planes.first),
          {"X_BLOCK_WIDTH", x_block_width}, {"IS_SKEWED", is_skewed},
          {"X_BLOCK_COUNT", x_block_count}, {"ROW_COUNT", row_count},
          {"ROW_STRIDE", row_stride},       {"X_BLOCK_STRIDE", x_block_stride},
          {"Z_STRIDE", z_stride},           {"INTERIOR_OFFSET", interior_offset}};
}

size_t choose_x_block_width(const LaunchInputs& inputs, const LayoutRequirements& requirements) {
  return inputs.select_variant(choose_cpu_block_width, choose_gpu_block_width, inputs,
                               requirements);
}

FieldLayout configure_field_layout(const LaunchInputs& inputs,
                                   const LayoutRequirements& requirements) {
  const Triple grid = inputs.problem.parameters.at("grid");
  // A halo must come from a single neighbor.
  const std::vector<IndexRange> slabs =
      inputs.decomposition.split("the interior planes", grid[2] - 2, 1, HALO_WIDTH);
  return {grid, slabs[inputs.decomposition.get_part_index()],
          choose_x_block_width(inputs, requirements), requirements.is_skewed};
}

}  // namespace npb::cfd
