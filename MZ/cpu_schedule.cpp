#include "MZ/cpu_schedule.hpp"

#include <algorithm>
#include <numeric>

namespace npb::mz {
namespace {

constexpr TunableInfo whole_zones_tunable{
    "whole_zones",
    "With 1, one thread takes a zone through a complete time step while it is in the cache. With "
    "0, the threads divide the planes and then the lines of all zones, which balances few zones "
    "better."};

/// The tasks of each thread.
using ThreadTasks = std::vector<std::vector<CpuTask>>;

/// The SIMD vectors of a plane, which are also the zone's lines along z.
size_t count_plane_vectors(const cfd::FieldLayout& layout) {
  return layout.x_block_count * layout.interior[1];
}

CpuLaunch make_launch(const ThreadTasks& threads) {
  CpuLaunch launch{{}, {0}};
  for (const std::vector<CpuTask>& tasks : threads) {
    launch.tasks.insert(launch.tasks.end(), tasks.begin(), tasks.end());
    launch.task_bounds.push_back(static_cast<cl_uint>(launch.tasks.size()));
  }
  return launch;
}

/// The longest-processing-time rule: the least loaded thread takes the largest remaining zone.
CpuLaunch schedule_whole_zones(const ZoneLayout& layout, const ZoneSet& set, size_t thread_count) {
  std::vector<size_t> order(set.zones.count);
  std::iota(order.begin(), order.end(), set.zones.first);
  std::ranges::stable_sort(order, std::greater{}, [&](size_t zone) {
    return count_plane_vectors(layout.zones[zone].layout);
  });
  ThreadTasks threads(thread_count);
  std::vector<size_t> loads(thread_count);
  for (const size_t index : order) {
    const cfd::FieldLayout& zone = layout.zones[index].layout;
    const auto thread = std::ranges::min_element(loads) - loads.begin();
    loads[thread] += count_plane_vectors(zone);
    threads[thread].push_back({.zone_index = static_cast<cl_uint>(index),
                               .copies_faces = 1,
                               .first_plane = 0,
                               .plane_count = static_cast<cl_uint>(zone.planes.count),
                               .first_line = 0,
                               .line_count = static_cast<cl_uint>(count_plane_vectors(zone)),
                               .work_offset = 0});
  }
  // A thread's zones all use the largest of their ranges of the work field.
  for (std::vector<CpuTask>& tasks : threads) {
    const auto largest = std::ranges::max_element(tasks, {}, [&](const CpuTask& task) {
      return layout.zones[task.zone_index].layout.get_field_size();
    });
    for (CpuTask& task : tasks) task.work_offset = layout.zones[largest->zone_index].offset;
  }
  return make_launch(threads);
}

/// The lines along z of the thread that has the most.
size_t find_max_line_count(const CpuLaunch& launch) {
  size_t max_count = 0;
  for (size_t thread = 0; thread + 1 < launch.task_bounds.size(); ++thread) {
    size_t count = 0;
    for (size_t task = launch.task_bounds[thread]; task < launch.task_bounds[thread + 1]; ++task)
      count += launch.tasks[task].line_count;
    max_count = std::max(max_count, count);
  }
  return max_count;
}

/// Gives each thread a contiguous range of all zones' planes or, with `divides_lines`, their lines.
CpuLaunch schedule_ranges(const ZoneLayout& layout, const ZoneSet& set, size_t thread_count,
                          bool divides_lines) {
  const size_t plane_count = layout.zones.front().layout.planes.count;
  size_t total_cost = 0;
  for (size_t index = set.zones.first; index < set.zones.end(); ++index)
    total_cost += plane_count * count_plane_vectors(layout.zones[index].layout);

  ThreadTasks threads(thread_count);
  size_t cost = 0;
  for (size_t index = set.zones.first; index < set.zones.end(); ++index) {
    const LocalZone& zone = layout.zones[index];
    const size_t unit_count = divides_lines ? count_plane_vectors(zone.layout) : plane_count;
    const size_t unit_cost = divides_lines ? plane_count : count_plane_vectors(zone.layout);
    // A plane or line belongs to the thread whose range of the cost has its midpoint.
    for (size_t first = 0; first < unit_count;) {
      const size_t midpoint = cost + unit_cost / 2;
      const size_t thread = midpoint * thread_count / total_cost;
      const size_t thread_end = ceil_div((thread + 1) * total_cost, thread_count);
      const size_t count = std::min(ceil_div(thread_end - midpoint, unit_cost), unit_count - first);
      CpuTask& task = threads[thread].emplace_back();
      task.zone_index = static_cast<cl_uint>(index);
      task.work_offset = zone.offset;
      (divides_lines ? task.first_line : task.first_plane) = static_cast<cl_uint>(first);
      (divides_lines ? task.line_count : task.plane_count) = static_cast<cl_uint>(count);
      first += count;
      cost += count * unit_cost;
    }
  }
  return make_launch(threads);
}

}  // namespace

CpuSchedule make_cpu_schedule(const LaunchInputs& inputs, const ZoneLayout& layout) {
  // Whole zones need one launch instead of four and less memory traffic, which is worth this ratio
  // of the largest load to the mean.
  constexpr double max_imbalance = 1.2;
  const size_t thread_count = inputs.device.compute_unit_count;
  CpuSchedule schedule{};
  size_t critical_line_count = 0;
  for (const ZoneSet& set : layout.sets) {
    schedule.launches.push_back({schedule_whole_zones(layout, set, thread_count)});
    critical_line_count += find_max_line_count(schedule.launches.back().front());
  }
  size_t line_count = 0;
  for (const LocalZone& zone : layout.zones) line_count += count_plane_vectors(zone.layout);
  const bool is_balanced = static_cast<double>(critical_line_count * thread_count) <=
                           max_imbalance * static_cast<double>(line_count);

  schedule.has_whole_zones =
      inputs.tuning.choose(whole_zones_tunable, {0, 1}, is_balanced ? 1 : 0) == 1;
  for (size_t index = 0; index < layout.sets.size() && !schedule.has_whole_zones; ++index) {
    schedule.launches[index] = {schedule_ranges(layout, layout.sets[index], thread_count, false),
                                schedule_ranges(layout, layout.sets[index], thread_count, true)};
  }
  return schedule;
}

}  // namespace npb::mz
