#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace npb::telemetry {

/// The mean and the extremes of a sequence, in constant memory. They require a count above 0.
struct RunningStatistics {
  size_t count = 0;
  double sum = 0;
  double min = INFINITY;
  double max = -INFINITY;

  void add(double value) { merge({1, value, value, value}); }
  void merge(const RunningStatistics& other) {
    count += other.count;
    sum += other.sum;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
  [[nodiscard]] double get_mean() const { return sum / static_cast<double>(count); }
};

}  // namespace npb::telemetry
