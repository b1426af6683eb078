#pragma once

// Strong scaling: one workload on a growing number of parts or processes.

#include "common/report/alignment.hpp"

namespace npb {

struct ScalingPoint {
  const Run* run;
  size_t part_count;  ///< the larger of the run's parts and processes
  double speedup;     ///< over the first point of the curve
  double efficiency;  ///< the speedup over the growth of part_count
};

struct ScalingCurve {
  Conditions conditions;             ///< without the dimensions that follow part_count
  std::vector<ScalingPoint> points;  ///< at least two, by ascending part_count

  [[nodiscard]] const Workload& get_workload() const { return points.front().run->get_workload(); }
};

/// In the order of `runs`, of which failed ones are ignored.
std::vector<ScalingCurve> find_scaling_curves(const std::vector<Run>& runs);

}  // namespace npb
