#pragma once

#include <deque>
#include <optional>

#include "common/telemetry/sensor.hpp"

namespace npb::telemetry {

/// Estimates the mean power of the timed regions from an energy counter that advances in steps.
///
/// The energy is known only for an interval between two steps. An interval that mixes timed and
/// untimed work does not show how the energy is divided, however many there are, because the
/// mixture is the same in each. The estimator therefore accepts only the intervals that were timed
/// almost throughout, together with the counter's settling time before them:
///
///   timed regions   ########################.......#######################.##########
///   counter steps   |     |     |     |     |     |     |     |     |     |     |
///   accepted              <----->----->----->                 <----->----->----->
///
/// Memory is constant.
class PowerEstimator {
 public:
  /// An accepted interval's error is at most this, if untimed work draws up to twice the power.
  static constexpr double max_untimed_fraction = 0.02;
  /// An estimate needs accepted intervals of this total length.
  static constexpr double min_accepted_seconds = 0.8;

  struct Reading {
    double seconds;                ///< on a monotonic clock
    double timed_seconds;          ///< the total of the timed regions up to then
    std::optional<double> joules;  ///< empty if the read failed
  };

  /// The energy of a period of time.
  struct Consumption {
    double joules = 0;
    double seconds = 0;
  };

  explicit PowerEstimator(CounterProperties counter) : counter_(counter) {}

  /// Returns the interval that `reading` completes, accepted or not; all zero if there is none.
  Consumption add_reading(const Reading& reading);

  /// Empty unless the accepted intervals suffice, and cover half of the timed regions.
  [[nodiscard]] std::optional<double> get_mean_watts() const;

 private:
  [[nodiscard]] bool was_timed_throughout(const Reading& end);

  CounterProperties counter_;
  /// The first reading after a failure, and then each at which the counter had advanced.
  std::deque<Reading> steps_;
  Consumption accepted_;
  std::optional<double> first_timed_seconds_;
  double timed_seconds_ = 0;
};

}  // namespace npb::telemetry
