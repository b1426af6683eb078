#include "MG/launch_config.hpp"

#include <algorithm>

#include "common/core/phased_kernel.hpp"

namespace npb::mg {
namespace {

constexpr TunableInfo strip_tunable{
    "strip",
    "The number of rows in a strip, which one core streams along z. Six planes of a strip, or ten "
    "with fused_restriction, should fit into the core's cache."};
constexpr TunableInfo fused_restriction_tunable{
    "fused_restriction",
    "With 1, the finest prolongation also does the next cycle's restriction. That reads two fields "
    "less from memory, but computes wider halos. A split or persistent run always has 0."};
constexpr TunableInfo points_per_item_tunable{
    "points_per_item", "The number of consecutive points along y that one work-item computes.",
    "run"};
constexpr TunableInfo tile_x_tunable{
    "tile_x", "The number of points along x in the tile that one work-group streams along z."};
constexpr TunableInfo tile_y_tunable{
    "tile_y", "The number of points along y in the tile that one work-group streams along z."};

/// Returns a variant's launch for `planes` of the level with side `n`.
using LaunchFactory = std::function<LevelLaunch(size_t n, IndexRange planes)>;

/// Returns the even number of planes per task with which `worker_count` concurrent workers finish
/// first. More tasks balance the load, but each also streams through its halo planes.
size_t choose_planes_per_task(size_t plane_count, size_t tile_count, size_t worker_count) {
  const auto estimate_duration = [&](size_t planes_per_task) {
    const size_t task_count = tile_count * ceil_div(plane_count, planes_per_task);
    return ceil_div(task_count, worker_count) * MG_WITH_HALO(planes_per_task);
  };
  size_t best_count = 2;
  for (size_t count = 4; count <= plane_count; count += 2) {
    if (estimate_duration(count) <= estimate_duration(best_count)) best_count = count;
  }
  return best_count;
}

void configure_level_launches(const LaunchFactory& make_launch, LevelConfig& level) {
  // In a thinner slab, two more launches cost more than overlapping the halo exchange saves.
  constexpr size_t min_overlapped_plane_count = 64;
  constexpr size_t halo_width = MG_HALO_WIDTH;
  const IndexRange planes = level.planes;
  level.restriction = make_launch(level.n, planes);
  if (!level.is_distributed || planes.count < min_overlapped_plane_count) {
    level.prolongations = {make_launch(level.n, planes)};
    return;
  }
  level.prolongations = {make_launch(level.n, {planes.first, halo_width}),
                         make_launch(level.n, {planes.end() - halo_width, halo_width})};
  level.overlapped_prolongation =
      make_launch(level.n, {planes.first + halo_width, planes.count - 2 * halo_width});
}

std::vector<LevelConfig> configure_levels(const LaunchInputs& inputs,
                                          const LaunchFactory& make_launch) {
  // A level is replicated if its side or its mean slab is below these, unless it is the finest.
  constexpr size_t min_distributed_side = 32;
  constexpr size_t min_planes_per_part = 4;
  const comm::Decomposition& decomposition = inputs.decomposition;
  const size_t finest_n = inputs.problem.get_count("n");
  const size_t coarsest_distributed_n = std::min(
      finest_n, std::bit_ceil(std::max(min_distributed_side,
                                       min_planes_per_part * decomposition.get_part_count())));
  // A halo must come from a single neighbor, and a slab must start at an even plane.
  const std::vector<IndexRange> coarsest_slabs =
      decomposition.split("the coarsest distributed level", coarsest_distributed_n, MG_HALO_WIDTH);

  std::vector<LevelConfig> levels(floor_log2(finest_n) + 1);
  for (size_t index = 0; index < levels.size(); ++index) {
    LevelConfig& level = levels[index];
    level.n = level.row_length = pow2(index);
    level.is_distributed = decomposition.is_distributed() && level.n >= coarsest_distributed_n;
    level.slabs = coarsest_slabs;
    for (IndexRange& slab : level.slabs) {
      slab = {slab.first * level.n / coarsest_distributed_n,
              slab.count * level.n / coarsest_distributed_n};
    }
    level.planes =
        level.is_distributed ? level.slabs[decomposition.get_part_index()] : IndexRange{0, level.n};
    configure_level_launches(make_launch, level);
  }
  return levels;
}

/// Replaces the launches for each level by the persistent kernel.
void configure_persistent_kernel(size_t lane_count, LaunchConfig& config) {
  config.is_persistent = true;
  config.path = "MG/kernels/mg_persistent_cpu.cl";
  std::vector<size_t> planes_per_task(config.levels.size());
  std::ranges::transform(config.levels, planes_per_task.begin(), [](const LevelConfig& level) {
    return level.restriction.planes_per_task;
  });
  config.defines.emplace_back("PLANES_PER_TASK", planes_per_task);
  const size_t coarse_n = config.levels.back().n / 2;
  config.coarse_levels_size =
      MG_COARSE_SOLUTION_OFFSET(coarse_n, lane_count) + MG_FIELD_SIZE(coarse_n, lane_count);
}

bool choose_fused_restriction(const LaunchInputs& inputs, bool is_persistent, bool is_cached) {
  // Of a larger side, too few rows fit into a core's cache.
  constexpr size_t max_side = 512;
  const bool is_supported = !is_persistent && !inputs.decomposition.is_distributed();
  const bool is_preferred = !is_cached && inputs.problem.get_count("n") <= max_side;
  return inputs.tuning.choose(fused_restriction_tunable, {0, 1}, is_preferred ? 1 : 0,
                              [&](size_t value) { return value == 0 || is_supported; }) == 1;
}

size_t choose_strip_height(const LaunchInputs& inputs, bool has_fused_restriction) {
  // With this many points in a plane of a strip, the ring buffers (768 KiB) stay in a core's cache.
  constexpr size_t cached_point_count = 16384;
  // A lower strip would spend too much of its time on its halo rows.
  constexpr size_t min_default_height = 16;
  // The fused kernel has seven halo rows. This is the fastest on a Xeon for sides of 128 to 512.
  constexpr size_t fused_height = 32;
  return inputs.tuning.choose(
      strip_tunable, list_powers_of_two(2, 128),
      has_fused_restriction
          ? fused_height
          : std::max(cached_point_count / inputs.problem.get_count("n"), min_default_height));
}

LaunchConfig configure_cpu_launch(const LaunchInputs& inputs) {
  // Fewer points do not amortize the start of another thread, or a barrier with it.
  constexpr size_t min_points_per_launched_worker = 16384;
  constexpr size_t min_points_per_persistent_worker = 2048;
  // Three fields of this side have 6 MiB, which a last-level cache holds.
  constexpr size_t max_cached_side = 64;

  const size_t finest_n = inputs.problem.get_count("n");
  const size_t core_count = inputs.device.compute_unit_count;
  // Rows of less than two vectors are padded, which must not affect a level that parts exchange.
  const size_t lane_count =
      inputs.choose_lane_count(finest_n / (inputs.decomposition.is_distributed() ? 4 : 2));
  const bool is_cached = finest_n <= max_cached_side;
  const bool is_supported =
      is_cached && inputs.device.architecture.has_clang_builtins && allows_phased_kernel(inputs);
  const bool is_persistent =
      inputs.tuning.choose(persistent_kernel_tunable, {0, 1}, 1,
                           [&](size_t value) { return value == 0 || is_supported; }) == 1;
  const bool is_fused = choose_fused_restriction(inputs, is_persistent, is_cached);
  const size_t strip_height = choose_strip_height(inputs, is_fused);
  const size_t min_points_per_worker =
      is_persistent ? min_points_per_persistent_worker : min_points_per_launched_worker;

  LaunchConfig config;
  config.path = "MG/kernels/mg_cpu.cl";
  config.defines = {{"LANE_COUNT", lane_count},
                    {"STRIP_HEIGHT", strip_height},
                    {"FINEST_N", finest_n},
                    {"IS_CACHED", is_cached},
                    {"HAS_FUSED_RESTRICTION", is_fused}};
  config.has_fused_restriction = is_fused;
  config.ring_buffer_size =
      core_count * MG_RING_COUNT * MG_RING_SIZE(strip_height, finest_n, is_fused);
  config.levels = configure_levels(inputs, [&](size_t n, IndexRange planes) {
    const size_t worker_count =
        std::clamp<size_t>(planes.count * n * n / min_points_per_worker, 1, core_count);
    return LevelLaunch{
        planes, choose_planes_per_task(planes.count, ceil_div(n, strip_height), worker_count),
        worker_count};
  });
  for (LevelConfig& level : config.levels) level.row_length = MG_ROW_LENGTH(level.n, lane_count);
  if (is_persistent) configure_persistent_kernel(lane_count, config);
  return config;
}

struct GpuTile {
  [[nodiscard]] size_t get_work_group_size() const {
    return MG_WORK_GROUP_SIZE(x, y, points_per_item);
  }
  [[nodiscard]] size_t get_local_memory_size() const {
    return sizeof(cl_double) * MG_LOCAL_PLANE_COUNT * MG_LOCAL_PLANE_SIZE(x, y);
  }
  [[nodiscard]] bool is_allowed(const clu::Device& device) const {
    return MG_WITH_HALO(y) % points_per_item == 0 &&
           get_work_group_size() <= device.max_work_group_size &&
           get_local_memory_size() <= device.local_memory_size;
  }

  [[nodiscard]] bool has_half_empty_wavefront(const clu::Architecture& architecture) const {
    return (get_work_group_size() - 1) % architecture.simd_width < architecture.simd_width / 2;
  }

  size_t x;
  size_t y;
  size_t points_per_item;
};

GpuTile choose_gpu_tile(const LaunchInputs& inputs) {
  constexpr size_t wide_tile_x = 64;
  constexpr size_t preferred_tile_y = 24;
  const size_t finest_n = inputs.problem.get_count("n");
  const size_t points_per_item = inputs.tuning.choose(points_per_item_tunable, {2, 4, 6}, 4);
  // With wavefronts of 64, half the width wastes no more lanes, and lets more work-groups be
  // resident.
  const size_t preferred_tile_x =
      GpuTile{wide_tile_x, preferred_tile_y, points_per_item}.has_half_empty_wavefront(
          inputs.device.architecture)
          ? wide_tile_x / 2
          : wide_tile_x;
  // A tile_x is allowed if it fits with this small tile_y, whose span points_per_item divides.
  const size_t small_tile_y = points_per_item == 6 ? 2 : 4;
  const size_t tile_x = inputs.tuning.choose(
      tile_x_tunable, list_powers_of_two(4, 128), std::min(finest_n, preferred_tile_x),
      [&](size_t x) {
        return GpuTile{x, small_tile_y, points_per_item}.is_allowed(inputs.device);
      });
  const size_t tile_y =
      inputs.tuning.choose(tile_y_tunable, {2, 4, 8, 10, 12, 14, 16, 20, 24, 26, 32, 52},
                           std::min(finest_n, preferred_tile_y), [&](size_t y) {
                             return GpuTile{tile_x, y, points_per_item}.is_allowed(inputs.device);
                           });
  return {tile_x, tile_y, points_per_item};
}

/// The work-groups whose registers and local memory fit into a compute unit.
size_t estimate_groups_per_compute_unit(const clu::Architecture& architecture,
                                        const GpuTile& tile) {
  // The approximate number of 32-bit registers that a work-item needs for each of its points.
  constexpr size_t registers_per_point = 32;
  // A register file of 256 KiB is typical, and is assumed where the architecture table has none.
  constexpr size_t typical_register_count = 65536;
  const size_t register_count = architecture.registers_per_compute_unit != 0
                                    ? architecture.registers_per_compute_unit
                                    : typical_register_count;
  const size_t registers_per_group = round_up(tile.get_work_group_size(), architecture.simd_width) *
                                     tile.points_per_item * registers_per_point;
  size_t group_count = register_count / registers_per_group;
  if (architecture.local_memory_per_compute_unit != 0)
    group_count = std::min(
        group_count, architecture.local_memory_per_compute_unit / tile.get_local_memory_size());
  return std::max<size_t>(group_count, 1);
}

LaunchConfig configure_gpu_launch(const LaunchInputs& inputs) {
  // The next side, 2048, has 2^33 points.
  constexpr size_t max_32_bit_side = 1024;
  const GpuTile tile = choose_gpu_tile(inputs);

  LaunchConfig config;
  config.path = "MG/kernels/mg_gpu.cl";
  config.work_group = {tile.get_work_group_size(),
                       estimate_groups_per_compute_unit(inputs.device.architecture, tile)};
  config.defines = {
      {"TILE_X", tile.x}, {"TILE_Y", tile.y}, {"POINTS_PER_ITEM", tile.points_per_item}};
  config.index_bits = inputs.problem.get_count("n") <= max_32_bit_side ? 32 : 64;
  config.local_memory_size = tile.get_local_memory_size();
  const size_t resident_group_count =
      config.work_group.groups_per_compute_unit * inputs.device.compute_unit_count;
  config.levels = configure_levels(inputs, [&](size_t n, IndexRange planes) {
    const size_t tile_count = ceil_div(n, tile.x) * ceil_div(n, tile.y);
    const size_t planes_per_task =
        choose_planes_per_task(planes.count, tile_count, resident_group_count);
    return LevelLaunch{planes, planes_per_task,
                       tile_count * ceil_div(planes.count, planes_per_task)};
  });
  return config;
}

std::vector<double> evaluate_fractions(const Json& fractions) {
  std::vector<double> values;
  values.reserve(fractions.size());
  for (const Json& fraction : fractions)
    values.push_back(fraction[0].get<double>() / fraction[1].get<double>());
  return values;
}

}  // namespace

LaunchConfig configure_launch(const LaunchInputs& inputs) {
  LaunchConfig config = inputs.select_variant(configure_cpu_launch, configure_gpu_launch, inputs);
  const Json& class_data = inputs.problem.class_data;
  const Json& smoother = class_data.at("smoother_weights").at(class_data.value("smoother", "b"));
  config.defines =
      config.defines +
      clu::Defines{{"IS_DISTRIBUTED", inputs.decomposition.is_distributed()},
                   {"OPERATOR_WEIGHTS", evaluate_fractions(class_data.at("operator_weights"))},
                   {"SMOOTHER_WEIGHTS", evaluate_fractions(smoother)}};
  return config;
}

ExtremeSearchConfig configure_extreme_search(const LaunchInputs& inputs) {
  // The samples are uniform in [0, 2^46).
  constexpr size_t sample_range = pow2(46);
  // The expected number of extreme samples at each end of the range, of which ten are needed.
  constexpr size_t expected_count = 64;
  // The capacity is this many times the expected number at both ends.
  constexpr size_t safety_factor = 4;
  constexpr size_t groups_per_compute_unit = 8;
  const size_t n = inputs.problem.get_count("n");
  return {groups_per_compute_unit * inputs.device.compute_unit_count,
          sample_range / (n * n * n) * expected_count, safety_factor * 2 * expected_count};
}

}  // namespace npb::mg
