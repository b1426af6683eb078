#pragma once

#include <optional>
#include <vector>

#include "common/telemetry/state_summary.hpp"

namespace npb {

/// Consecutive repeats of a burn-in.
struct SeriesPoint {
  double end_seconds = 0;  ///< since the start of the burn-in
  telemetry::RunningStatistics run_seconds;
  /// The first part's device, untimed work included.
  telemetry::RunningStatistics watts;
  telemetry::StateSummary state;

  /// `later` must follow this point.
  void merge(const SeriesPoint& later);
};

struct Slowdown {
  double ratio;          ///< the median time of the slowest period over that of the start
  double start_seconds;  ///< of the first point that is part of the slowdown
};

/// The time series of a burn-in. Neighboring points are merged as it grows, so memory is constant.
class BurnIn {
 public:
  static constexpr size_t max_point_count = 256;
  /// The report keeps at most this many of the samples.
  static constexpr size_t max_sample_count = 2048;

  explicit BurnIn(double requested_seconds);

  /// Adds a repeat that ended at `elapsed_seconds`. Returns whether it completes the last point.
  bool add_repeat(double run_seconds, double elapsed_seconds);
  /// Adds to the last point.
  void add_telemetry(std::optional<double> watts, const telemetry::StateSummary& state);

  [[nodiscard]] double get_requested_seconds() const { return requested_seconds_; }
  [[nodiscard]] const std::vector<SeriesPoint>& get_series() const { return series_; }
  /// All the points as one.
  [[nodiscard]] SeriesPoint get_total() const;

  /// A slowdown is sustained if three quarters of the points of a period are 10% slower than the
  /// start of the burn-in. A period is a tenth of the series, and at least five points and 2 s.
  [[nodiscard]] std::optional<Slowdown> find_slowdown() const;

 private:
  double requested_seconds_;
  double point_seconds_;
  double point_start_seconds_ = 0;
  bool is_point_complete_ = true;
  std::vector<SeriesPoint> series_;
};

}  // namespace npb
