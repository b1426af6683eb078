#pragma once

#include <vector>

#include "MZ/kernels/cpu_task.h"
#include "MZ/zone_layout.hpp"

namespace npb::mz {

/// One launch of kernels/zone_adi_cpu.clh.
struct CpuLaunch {
  std::vector<CpuTask> tasks;
  /// Thread i runs the tasks from task_bounds[i] to before task_bounds[i + 1].
  std::vector<cl_uint> task_bounds;
};

/// A time step of BT-MZ or SP-MZ in the CPU variant.
struct CpuSchedule {
  bool has_whole_zones;
  /// For each set of zones: one launch of whole zones, or one of planes and then one of lines.
  std::vector<std::vector<CpuLaunch>> launches;
};

/// Divides the work evenly between as many threads as the device has compute units.
CpuSchedule make_cpu_schedule(const LaunchInputs& inputs, const ZoneLayout& layout);

}  // namespace npb::mz
