#include "common/telemetry/power_estimator.hpp"

namespace npb::telemetry {

PowerEstimator::Consumption PowerEstimator::add_reading(const Reading& reading) {
  // No GPU or package draws this much, so such a step is a reset of the counter.
  constexpr double max_plausible_watts = 10'000;
  if (!first_timed_seconds_) first_timed_seconds_ = reading.timed_seconds;
  timed_seconds_ = reading.timed_seconds - *first_timed_seconds_;
  if (!reading.joules) {
    steps_.clear();
    return {};
  }
  if (steps_.empty()) steps_.push_back(reading);
  if (reading.joules == steps_.back().joules) return {};

  Consumption interval{*reading.joules - *steps_.back().joules,
                       reading.seconds - steps_.back().seconds};
  if (interval.joules < 0) interval.joules += counter_.range_joules;
  if (interval.joules <= 0 || interval.joules > max_plausible_watts * interval.seconds) {
    steps_ = {reading};
    return {};
  }
  if (was_timed_throughout(reading)) {
    accepted_.joules += interval.joules;
    accepted_.seconds += interval.seconds;
  }
  // The first reading is not at a step, so the length of the first interval is unknown.
  const bool is_first_interval = steps_.size() == 1;
  steps_.push_back(reading);
  return is_first_interval ? Consumption{} : interval;
}

bool PowerEstimator::was_timed_throughout(const Reading& end) {
  const double settling_start = steps_.back().seconds - counter_.settling_seconds;
  while (steps_.size() > 2 && steps_[1].seconds <= settling_start) steps_.pop_front();
  const Reading& start = steps_.front();
  return steps_.size() > 1 && start.seconds <= settling_start &&
         end.timed_seconds - start.timed_seconds >=
             (1 - max_untimed_fraction) * (end.seconds - start.seconds);
}

std::optional<double> PowerEstimator::get_mean_watts() const {
  if (accepted_.seconds < min_accepted_seconds || accepted_.seconds < timed_seconds_ / 2)
    return std::nullopt;
  return accepted_.joules / accepted_.seconds;
}

}  // namespace npb::telemetry
