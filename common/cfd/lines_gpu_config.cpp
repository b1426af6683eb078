#include "common/cfd/lines_gpu_config.hpp"

#include <numeric>

#include "common/cfd/tile_shape.hpp"

namespace npb::cfd {
namespace {

constexpr TunableInfo points_per_loader_tunable{"points_per_loader",
                                                "The number of points that a work-item loads at "
                                                "once. A larger value gives a smaller work-group "
                                                "that needs more registers.",
                                                "rounds"};
constexpr TunableInfo chunk_prefetch_tunable{
    "prefetch_next_chunk",
    "With 1, a work-group prefetches the saved elimination state of its next chunk while it solves "
    "one."};
constexpr TunableInfo unroll_factor_tunable{
    "unroll_factor", "The unroll factor of the elimination and back substitution loops.", "unroll"};

/// The lines along an axis. With a single zone, those along y and z include the
/// padding of the last x block.
size_t count_lines(const FieldLayout& layout, size_t axis, bool is_multi_zone) {
  if (axis == 0 || is_multi_zone) return layout.get_point_count() / layout.interior.at(axis);
  return layout.x_block_count * layout.x_block_width * layout.interior.at(3 - axis);
}

/// The number of resident work-groups from which the register limit is computed. It is bounded by
/// the local memory, by config.group_count and by the registers that a work-item needs.
size_t compute_resident_group_count(const clu::Device& device, const GpuLinesConfig& config,
                                    size_t min_registers_per_item) {
  const clu::Architecture& architecture = device.architecture;
  const size_t max_warp_count =
      architecture.registers_per_compute_unit / (min_registers_per_item * architecture.simd_width);
  const size_t bytes_per_group =
      config.tile_size * sizeof(cl_double) + architecture.reserved_local_memory_per_group;
  return std::max<size_t>(
      1, std::min({architecture.local_memory_per_compute_unit / bytes_per_group,
                   ceil_div(config.group_count, device.compute_unit_count),
                   ceil_div(max_warp_count * architecture.simd_width, config.work_group.size)}));
}

/// Loading a point's factors one step early keeps two points' factors in registers.
bool can_pipeline_substitution(const clu::Architecture& architecture,
                               const LineSolver::Sizes& sizes) {
  constexpr size_t max_pipelined_value_count = 16;
  return !architecture.has_scarce_registers ||
         sizes.values_per_point <= max_pipelined_value_count * sizes.systems_per_line;
}

/// The tunables that are not in a TileShape.
struct SweepTuning {
  size_t chunk_length;
  size_t points_per_loader;
  size_t unroll_factor;
  size_t prefetches_next_chunk;
};

GpuLinesConfig configure_axis(const LaunchInputs& inputs, const TileShape& shape,
                              const SweepTuning& tuned, size_t axis, size_t line_count) {
  const clu::Device& device = inputs.device;
  const FieldLayout& layout = shape.layout;
  const LineSolver::Sizes& sizes = shape.solver.sizes;
  const size_t column_length = shape.get_column_length(axis);
  const bool is_specialized = shape.is_warp_specialized(tuned.chunk_length, axis);

  GpuLinesConfig config{};
  config.is_warp_specialized = is_specialized;
  config.path =
      shape.solver.path_prefix + (is_specialized ? "_gpu_specialized.cl" : "_gpu_synchronous.cl");
  config.side_count = shape.side_counts.at(axis);
  config.lines_per_group = shape.column_count / config.side_count;
  config.group_count = ceil_div(line_count, config.lines_per_group);
  // A single chunk along x is padded to complete blocks, so that its loads coalesce.
  config.chunk_length = column_length > tuned.chunk_length
                            ? tuned.chunk_length
                            : round_up(column_length, axis == 0 ? layout.x_block_width : 1);
  config.segment_length = is_specialized ? shape.segment_length : config.chunk_length;
  config.tile_size = shape.get_size(tuned.chunk_length, axis);

  const size_t solver_item_count = shape.get_solver_item_count();
  const size_t preferred_loader_count =
      round_up(ceil_div(config.segment_length * shape.column_count, tuned.points_per_loader),
               device.architecture.simd_width);
  config.work_group.size =
      std::min(device.max_work_group_size,
               is_specialized ? solver_item_count + preferred_loader_count
                              : std::max(solver_item_count, preferred_loader_count));
  config.loader_count = config.work_group.size - (is_specialized ? solver_item_count : 0);
  config.work_group.groups_per_compute_unit =
      compute_resident_group_count(device, config, shape.solver.gpu.min_registers_per_item);

  // The last chunk needs a checkpoint only if the two passes can be separate launches.
  const bool is_pipelined = axis == 2 && inputs.decomposition.is_distributed();
  config.checkpoint_size = sizes.forward_state_size * shape.get_solver_count();
  config.checkpoint_size_per_group =
      config.get_checkpoint_size_per_group(layout.interior.at(axis)) +
      (is_pipelined ? config.checkpoint_size : 0);

  config.defines = {
      {"AXIS", axis},
      {"LINES_PER_GROUP", config.lines_per_group},
      {"SIDE_COUNT", config.side_count},
      {"JOIN_BATCH_SIZE", join_batch_size},
      {"CHUNK_LENGTH", config.chunk_length},
      {"SEGMENT_LENGTH", config.segment_length},
      {"COALESCED_LENGTH", axis == 0 ? std::gcd(config.segment_length, layout.x_block_width) : 1},
      {"LOADER_COUNT", config.loader_count},
      {"TILE_POINT_STRIDE", shape.get_point_stride(axis)},
      {"TILE_SIZE", config.tile_size},
      {"CHECKPOINT_SIZE_PER_GROUP", config.checkpoint_size_per_group},
      {"UNROLL_FACTOR", tuned.unroll_factor},
      {"PREFETCHES_NEXT_CHUNK", tuned.prefetches_next_chunk},
      {"PIPELINES_SUBSTITUTION", can_pipeline_substitution(device.architecture, sizes)},
      {"BOUNDARY_PITCH", get_boundary_pitch(layout)}};
  return config;
}

/// `line_counts` has the lines of all zones along each axis.
std::array<GpuLinesConfig, 3> configure_axes(const LaunchInputs& inputs, const FieldLayout& layout,
                                             const LineSolver& solver, const Triple& line_counts,
                                             bool is_multi_zone) {
  const TileShape shape = choose_tile_shape(inputs, layout, solver, line_counts);
  // A solver with short chunks has two sides only on a small grid, which stays in the cache.
  const bool prefers_prefetch = solver.gpu.prefetches_next_chunk && shape.side_counts[0] == 1;
  const SweepTuning tuned{
      choose_chunk_length(inputs, shape, line_counts),
      inputs.tuning.choose(points_per_loader_tunable, {1, 2, 4, 5, 8, 10},
                           solver.gpu.points_per_loader),
      inputs.tuning.choose(unroll_factor_tunable, {1, 2, 4, 8, 16}, solver.unroll_factor),
      inputs.tuning.choose(chunk_prefetch_tunable, {0, 1}, prefers_prefetch ? 1 : 0)};
  std::array<GpuLinesConfig, 3> configs;
  for (size_t axis = 0; axis < 3; ++axis) {
    configs.at(axis) = configure_axis(inputs, shape, tuned, axis, line_counts.at(axis));
    configs.at(axis).defines.emplace_back("LINE_COUNT", count_lines(layout, axis, is_multi_zone));
  }
  return configs;
}

}  // namespace

BatchConfig GpuLinesConfig::configure_batch(const FieldLayout& layout, size_t row_count) const {
  const size_t batch_group_count =
      ceil_div(layout.x_block_count * layout.x_block_width * row_count, lines_per_group);
  return {batch_group_count, batch_group_count * checkpoint_size_per_group};
}

std::array<GpuLinesConfig, 3> configure_gpu_lines(const LaunchInputs& inputs,
                                                  const FieldLayout& layout,
                                                  const LineSolver& solver) {
  return configure_axes(
      inputs, layout, solver,
      {count_lines(layout, 0, false), count_lines(layout, 1, false), count_lines(layout, 2, false)},
      false);
}

std::array<GpuLinesConfig, 3> configure_gpu_zone_lines(const LaunchInputs& inputs,
                                                       const FieldLayout& bounding_layout,
                                                       const LineSolver& solver,
                                                       const Triple& line_counts) {
  return configure_axes(inputs, bounding_layout, solver, line_counts, true);
}

}  // namespace npb::cfd
