#include "LU/tile_schedule.hpp"

#include <algorithm>
#include <map>
#include <queue>

#include "LU/kernels/sweep_layout.h"

namespace npb::lu {
namespace {

/// The tiles whose x is in `x_range`, by start time.
std::map<size_t, std::vector<Tile>> group_by_start_time(const Tiling& tiling, IndexRange x_range) {
  std::map<size_t, std::vector<Tile>> wavefronts;
  for (size_t x = x_range.first; x < x_range.end(); ++x) {
    for (size_t z = 0; z < tiling.tile_count_z; ++z) {
      wavefronts[x * tiling.start_delay_x + z * tiling.start_delay_z].push_back(
          {static_cast<int32_t>(x), static_cast<int32_t>(z)});
    }
  }
  return wavefronts;
}

/// LaunchGroup::global_steps, from the first step of a strip's first tile to the last of its last.
std::vector<size_t> list_global_steps(const Tiling& tiling, IndexRange x_range) {
  if (tiling.launch_mode != LaunchMode::per_step_range) return {0};
  const auto get_start_step = [&](size_t x, size_t z) {
    return LU_TILE_START_STEP(x, z, tiling.tile_width, tiling.tile_depth, tiling.steps_per_launch);
  };
  const size_t end = get_start_step(x_range.end() - 1, tiling.tile_count_z - 1) +
                     LU_STEP_COUNT(tiling.tile_depth, tiling.row_count);
  std::vector<size_t> steps;
  for (size_t step = get_start_step(x_range.first, 0); step < end; step += tiling.steps_per_launch)
    steps.push_back(step);
  return steps;
}

/// Appends the tiles of one strip to `tile_order`, and returns their launches.
std::vector<LaunchGroup> schedule_strip(const Tiling& tiling, IndexRange x_range,
                                        std::vector<Tile>& tile_order) {
  std::vector<LaunchGroup> groups;
  for (const auto& [start_time, tiles] : group_by_start_time(tiling, x_range)) {
    if (groups.empty() || tiling.launch_mode == LaunchMode::per_tile_wavefront)
      groups.push_back({{tile_order.size(), 0}, list_global_steps(tiling, x_range)});
    groups.back().tiles.count += tiles.size();
    tile_order.insert(tile_order.end(), tiles.begin(), tiles.end());
  }
  return groups;
}

}  // namespace

double simulate_utilization(const Tiling& tiling, size_t worker_count) {
  const size_t step_count = tiling.row_count;
  const size_t stage_length = tiling.steps_per_stage == 0 ? step_count : tiling.steps_per_stage;
  const size_t stage_count = ceil_div(step_count, stage_length);
  const size_t tile_count_x = std::min(tiling.strip_tile_count_x, tiling.tile_count_x);
  std::vector<Tile> tile_order;
  schedule_strip(tiling, {0, tile_count_x}, tile_order);

  std::vector<size_t> end_times(tile_order.size() * stage_count);  // [tile z][tile x][stage]
  std::priority_queue idle_times(std::greater<>{}, std::vector<size_t>(worker_count));
  size_t time = 0;
  for (const Tile tile : tile_order) {
    time = idle_times.top();
    idle_times.pop();
    const size_t first = (tile.z * tile_count_x + tile.x) * stage_count;
    for (size_t stage = 0; stage < stage_count; ++stage) {
      const size_t end_step = std::min((stage + 1) * stage_length, step_count);
      const size_t x_stage =
          (std::min(end_step + tiling.tile_width - 1, step_count) - 1) / stage_length;
      if (tile.x > 0) time = std::max(time, end_times[first - stage_count + x_stage]);
      if (tile.z > 0) time = std::max(time, end_times[first - tile_count_x * stage_count + stage]);
      end_times[first + stage] = time += end_step - stage * stage_length;
    }
    idle_times.push(time);
  }
  // The last tile depends on all the others.
  return static_cast<double>(tile_order.size() * step_count) /
         static_cast<double>(worker_count * time);
}

TileSchedule make_tile_schedule(const Tiling& tiling) {
  TileSchedule schedule;
  const size_t strip_count = tiling.get_strip_count();
  for (const SweepDirection direction : sweep_directions) {
    // The strips are fixed in the grid, so the upper sweep starts with the incomplete one, if any.
    IndexRange x_range;
    for (size_t i = 0; i < strip_count; ++i) {
      const size_t index = direction == SweepDirection::lower ? i : strip_count - 1 - i;
      x_range = {x_range.end(), std::min(tiling.strip_tile_count_x,
                                         tiling.tile_count_x - index * tiling.strip_tile_count_x)};
      schedule.strips.at(static_cast<size_t>(direction))
          .push_back({index, schedule_strip(tiling, x_range, schedule.tile_order)});
    }
  }
  return schedule;
}

}  // namespace npb::lu
