#include "LU/launch_config.hpp"

#include <set>

#include "LU/kernels/sweep_layout.h"

namespace npb::lu {
namespace {

constexpr TunableInfo tile_depth_tunable{
    "tile_depth",
    "The number of planes in a tile of the sweeps. Deeper tiles exchange less data, and shallower "
    "ones give more parallelism.",
    "depth"};
constexpr TunableInfo steps_per_launch_tunable{
    "steps_per_launch",
    "The number of wavefronts by which one launch advances each tile, if persistent_kernel is 0.",
    "spell"};

constexpr TunableInfo steps_per_stage_tunable{
    "steps_per_stage",
    "The number of rows after which a tile lets its successors proceed. Fewer rows keep more cores "
    "busy. With 0, a tile starts when its predecessors are complete."};

constexpr TunableInfo team_count_tunable{
    "exchange_team_count",
    "The number of teams of work-items that take turns to exchange a tile's halo. More teams hide "
    "more of the memory's latency, and make a tile run further behind its predecessors."};
constexpr TunableInfo team_size_tunable{
    "exchange_team_size", "The number of work-items in a team that exchanges a tile's halo."};
constexpr TunableInfo load_distance_tunable{"load_distance",
                                            "The number of wavefronts by which the loads of a "
                                            "sweep precede their use. Each needs 20 registers."};

constexpr size_t max_tile_depth = 32;

bool choose_persistent_kernel(const LaunchInputs& inputs, bool is_supported) {
  return inputs.tuning.choose(persistent_kernel_tunable, {0, 1}, 1, [&](size_t value) {
    return value == 0 || (is_supported && inputs.device.allows_spin_waits);
  }) == 1;
}

/// The points along x of a strip. Narrow strips fill the pipeline of parts sooner, and wide ones
/// keep a device busy. It must depend only on values that are equal on all parts.
size_t compute_strip_width(const LaunchInputs& inputs) {
  const cfd::Triple grid = inputs.problem.parameters.at("grid");
  const size_t nx = grid[0] - 2;
  const size_t ny = grid[1] - 2;
  const size_t part_count = inputs.decomposition.get_part_count();
  const size_t plane_count = ceil_div(grid[2] - 2, part_count);
  const size_t concurrency = inputs.decomposition.get_concurrency();
  // In steps. A strip takes a step for each wavefront, however few points that has.
  const auto estimate_sweep_duration = [&](size_t width) {
    const size_t clamped_width = std::min(width, nx);
    return (part_count + ceil_div(nx, width) - 1) *
           std::max(clamped_width + ny + plane_count,
                    clamped_width * ny * plane_count / concurrency);
  };
  constexpr size_t alignment = cfd::pipeline_strip_alignment;
  size_t best_width = round_up(std::min(concurrency, ceil_div(nx, part_count)), alignment);
  for (size_t width = best_width; width < nx + alignment; width += alignment) {
    if (estimate_sweep_duration(width) < estimate_sweep_duration(best_width)) best_width = width;
  }
  return best_width;
}

/// The members that both variants compute in the same way. The others are zero.
SweepConfig make_common_config(const LaunchInputs& inputs, const cfd::FieldLayout& layout,
                               size_t tile_depth) {
  const bool is_distributed = inputs.decomposition.is_distributed();
  const size_t strip_width = is_distributed
                                 ? compute_strip_width(inputs)
                                 : round_up(layout.interior[0], cfd::pipeline_strip_alignment);
  SweepConfig config{};
  config.defines = {{"OMEGA", inputs.problem.parameters.at("omega").get<double>()},
                    {"TILE_DEPTH", tile_depth},
                    {"STRIP_WIDTH", strip_width}};
  config.strip_halo_size =
      is_distributed ? LU_STRIP_MESSAGE_SIZE(strip_width, layout.interior[1]) : 0;
  config.exchange_buffer_size = compute_exchange_buffer_size(inputs.variant, layout, tile_depth);
  Tiling& tiling = config.tiling;
  tiling.tile_width = layout.x_block_width;
  tiling.tile_depth = tile_depth;
  tiling.row_count = layout.row_count;
  tiling.tile_count_x = layout.x_block_count;
  tiling.tile_count_z = ceil_div(layout.planes.count, tile_depth);
  tiling.strip_tile_count_x =
      is_distributed ? strip_width / layout.x_block_width : layout.x_block_count;
  return config;
}

size_t choose_cpu_tile_depth(const LaunchInputs& inputs, const cfd::FieldLayout& layout,
                             size_t zone_count) {
  // Deeper tiles exchange less data, and cost no parallelism while each core has a few along z.
  constexpr size_t tiles_per_core = 4;
  constexpr size_t min_default_depth = 4;
  constexpr size_t max_default_depth = 8;
  return inputs.tuning.choose(tile_depth_tunable, list_powers_of_two(1, max_tile_depth),
                              std::clamp(zone_count * layout.planes.count /
                                             (tiles_per_core * inputs.device.compute_unit_count),
                                         min_default_depth, max_default_depth));
}

Tiling divide_into_stages(Tiling tiling, size_t steps_per_stage) {
  tiling.steps_per_stage = steps_per_stage;
  // In stages. A stage along x also needs the first steps of its predecessor's next stage.
  tiling.start_delay_x = steps_per_stage == 0 ? 1 : 2;
  tiling.start_delay_z = 1;
  return tiling;
}

size_t choose_steps_per_stage(const LaunchInputs& inputs, const Tiling& tiling,
                              size_t worker_count) {
  // Shorter stages have shorter streams of memory accesses. These are the measured times of class A
  // on two Zen 3 cores, relative to a single stage.
  constexpr std::array<std::pair<size_t, double>, 4> costs{
      {{0, 1}, {32, 1.07}, {16, 1.15}, {8, 1.4}}};
  size_t best_count = 0;
  double best_rate = 0;
  for (const auto& [count, cost] : costs) {
    if (best_rate * cost >= 1) break;
    const double rate =
        simulate_utilization(divide_into_stages(tiling, count), worker_count) / cost;
    if (rate <= best_rate) continue;
    best_count = count;
    best_rate = rate;
  }
  return inputs.tuning.choose(steps_per_stage_tunable, {0, 8, 16, 32}, best_count);
}

SweepConfig configure_cpu_sweeps(const LaunchInputs& inputs, const cfd::FieldLayout& layout,
                                 size_t zone_count) {
  // Moving a smaller grid between the caches of two cores takes longer than sweeping it on one.
  constexpr size_t min_parallel_point_count = 4096;
  const clu::Architecture& architecture = inputs.device.architecture;
  const size_t width = layout.x_block_width;

  SweepConfig config =
      make_common_config(inputs, layout, choose_cpu_tile_depth(inputs, layout, zone_count));
  // load_acquire() and store_release() order memory only with Clang's built-in fences.
  const bool is_persistent = choose_persistent_kernel(inputs, architecture.has_clang_builtins);
  config.tiling.launch_mode =
      is_persistent ? LaunchMode::persistent : LaunchMode::per_tile_wavefront;
  config.path = "LU/kernels/lu_cpu.cl";
  config.defines.emplace_back("LANE_COUNT", width);
  config.work_group_size = 1;
  config.max_group_count = zone_count * layout.get_point_count() < min_parallel_point_count
                               ? 1
                               : inputs.device.compute_unit_count;
  // Several zones have enough independent tiles.
  config.tiling = divide_into_stages(
      config.tiling, is_persistent && zone_count == 1
                         ? choose_steps_per_stage(inputs, config.tiling, config.max_group_count)
                         : 0);
  config.defines.emplace_back("STEPS_PER_STAGE", config.tiling.steps_per_stage);
  config.fuses_residual = true;
  return config;
}

/// A zone has few planes, so a power of two can leave much of its last tile idle. With several
/// zones, the candidates therefore include the smallest depth that gives the same number of tiles.
std::vector<size_t> list_gpu_tile_depths(const cfd::FieldLayout& layout, size_t zone_count) {
  std::set<size_t> depths;
  for (const size_t depth : list_powers_of_two(1, max_tile_depth)) {
    depths.insert(depth);
    if (zone_count > 1)
      depths.insert(ceil_div(layout.planes.count, ceil_div(layout.planes.count, depth)));
  }
  return {depths.begin(), depths.end()};
}

/// The work-items that exchange a tile's halo.
struct ExchangeTeams {
  size_t count;
  size_t size;

  /// The solvers are padded to the team size, so no warp has both roles if a team is whole warps.
  [[nodiscard]] size_t get_work_group_size(size_t column_count) const {
    return round_up(column_count, size) + count * size;
  }
};

ExchangeTeams choose_exchange_teams(const LaunchInputs& inputs) {
  const clu::Device& device = inputs.device;
  // An atomic poll takes longer than a step, and a second team hides that.
  ExchangeTeams preferred = device.architecture.has_coherent_volatile_access ? ExchangeTeams{1, 128}
                                                                             : ExchangeTeams{2, 64};
  // A CPU device runs the work-items of a group one after another, so each costs time.
  constexpr size_t cpu_team_size = 32;
  if (device.identity.is_cpu) preferred.size = cpu_team_size;
  const size_t max_item_count = device.max_work_group_size / 2;
  const size_t size =
      inputs.tuning.choose(team_size_tunable, list_powers_of_two(1, 128), preferred.size,
                           [&](size_t value) { return value <= max_item_count; });
  return {inputs.tuning.choose(team_count_tunable, {1, 2, 3, 4}, preferred.count,
                               [&](size_t count) { return count * size <= max_item_count; }),
          size};
}

size_t choose_load_distance(const LaunchInputs& inputs) {
  const clu::Architecture& architecture = inputs.device.architecture;
  // The portable path has no prefetch instruction, so its loads must hide the latency of DRAM.
  const bool is_portable = architecture.instruction_set == clu::InstructionSet::generic &&
                           !architecture.has_clang_builtins;
  const size_t preferred_distance = is_portable ? 4 : 2;
  return inputs.tuning.choose(load_distance_tunable, {1, 2, 3, 4},
                              architecture.has_scarce_registers ? 1 : preferred_distance);
}

size_t choose_gpu_tile_depth(const LaunchInputs& inputs, const cfd::FieldLayout& layout,
                             ExchangeTeams teams, size_t zone_count) {
  // Deeper tiles exchange less data, and cost no parallelism while each compute unit has a few.
  constexpr size_t tiles_per_compute_unit = 2;
  constexpr size_t large_depth = 16;
  constexpr size_t small_depth = 8;
  const clu::Device& device = inputs.device;
  const bool has_many_tiles = zone_count * layout.x_block_count * layout.planes.count >
                              large_depth * tiles_per_compute_unit * device.compute_unit_count;
  return inputs.tuning.choose(tile_depth_tunable, list_gpu_tile_depths(layout, zone_count),
                              has_many_tiles ? large_depth : small_depth, [&](size_t depth) {
                                return teams.get_work_group_size(layout.x_block_width * depth) <=
                                           device.max_work_group_size &&
                                       LU_LOCAL_MEMORY_SIZE(layout.x_block_width, depth) <=
                                           device.local_memory_size;
                              });
}

SweepConfig configure_gpu_sweeps(const LaunchInputs& inputs, const cfd::FieldLayout& layout,
                                 size_t zone_count) {
  // About how many steps a value takes from one work-group to another. It affects only the order of
  // the tiles.
  constexpr size_t exchange_latency = 4;
  const size_t width = layout.x_block_width;
  const ExchangeTeams teams = choose_exchange_teams(inputs);
  const size_t depth = choose_gpu_tile_depth(inputs, layout, teams, zone_count);

  SweepConfig config = make_common_config(inputs, layout, depth);
  Tiling& tiling = config.tiling;
  // A tile can start when its predecessors' first wavefronts have crossed them and have arrived.
  tiling.start_delay_x = width + exchange_latency;
  tiling.start_delay_z = depth + exchange_latency;
  config.work_group_size = teams.get_work_group_size(width * depth);
  if (choose_persistent_kernel(inputs, inputs.device.has_int64_atomics)) {
    tiling.launch_mode = LaunchMode::persistent;
    // A second work-group on a compute unit would slow down the first, and all that wait for it.
    config.max_group_count = inputs.device.compute_unit_count;
  } else {
    tiling.launch_mode = LaunchMode::per_step_range;
    tiling.steps_per_launch =
        inputs.tuning.choose(steps_per_launch_tunable, {4, 6, 8, 12, 16, 24, 48}, 12);
    // The kernel requires a work-group for each tile.
    config.max_group_count = zone_count * tiling.get_tile_count();
    // This is for one zone, and ZoneSweeps scales it to the tiles of all.
    config.saved_state_size = tiling.get_tile_count() * LU_SAVED_VALUES_PER_ITEM * width * depth;
  }

  config.path = "LU/kernels/lu_gpu.cl";
  config.defines = config.defines + clu::Defines{{"STEPS_PER_LAUNCH", tiling.steps_per_launch},
                                                 {"TEAM_COUNT", teams.count},
                                                 {"TEAM_SIZE", teams.size},
                                                 {"LOAD_DISTANCE", choose_load_distance(inputs)}};
  config.local_memory_size = LU_LOCAL_MEMORY_SIZE(width, depth);
  return config;
}

}  // namespace

cfd::FieldLayout configure_layout(const LaunchInputs& inputs) {
  return cfd::configure_field_layout(inputs, layout_requirements);
}

SweepConfig configure_sweeps(const LaunchInputs& inputs, const cfd::FieldLayout& layout,
                             size_t zone_count) {
  return inputs.select_variant(configure_cpu_sweeps, configure_gpu_sweeps, inputs, layout,
                               zone_count);
}

size_t compute_exchange_buffer_size(Variant variant, const cfd::FieldLayout& layout,
                                    size_t tile_depth) {
  const size_t width = layout.x_block_width;
  if (variant == Variant::cpu) {
    return layout.x_block_count * LU_CPU_Z_FACE_SIZE(width, layout.row_count) +
           layout.planes.count * LU_CPU_X_FACE_SIZE(width, layout.row_count);
  }
  return layout.x_block_count * ceil_div(layout.planes.count, tile_depth) *
         LU_SLOTS_PER_TILE(width, tile_depth, layout.row_count);
}

}  // namespace npb::lu
