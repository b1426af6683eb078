#pragma once

#include <algorithm>

#include <fmt/format.h>

#include "common/core/progress.hpp"

namespace npb {

/// Shows the progress of a burn-in: often on a terminal, and in a log at most 10 times or once a
/// minute.
class BurnInProgress {
 public:
  BurnInProgress(const Progress& progress, double requested_seconds)
      : progress_(progress),
        requested_seconds_(requested_seconds),
        log_period_seconds_(std::clamp(requested_seconds / 10, 1.0, 60.0)) {}

  void update(double elapsed_seconds, size_t repeat_count, double run_seconds) {
    constexpr double show_period_seconds = 0.2;
    if (elapsed_seconds < next_show_seconds_) return;
    next_show_seconds_ = elapsed_seconds + show_period_seconds;
    const std::string text =
        fmt::format("burn-in: {:.0f} of {} s, {} runs, the last in {:.6f} s", elapsed_seconds,
                    requested_seconds_, repeat_count, run_seconds);
    progress_.show(text);
    if (elapsed_seconds < logged_seconds_ + log_period_seconds_) return;
    logged_seconds_ = elapsed_seconds;
    progress_.log(text);
  }

 private:
  const Progress& progress_;
  double requested_seconds_;
  double log_period_seconds_;
  double next_show_seconds_ = 0;
  double logged_seconds_ = 0;
};

}  // namespace npb
