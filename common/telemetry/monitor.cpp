#include "common/telemetry/monitor.hpp"

#include <utility>

namespace npb::telemetry {

Monitor::Monitor(std::vector<Sensor> sensors) {
  channels_.reserve(sensors.size());
  for (Sensor& sensor : sensors) {
    const PowerEstimator estimator(sensor.counter);
    channels_.push_back({std::move(sensor), estimator});
  }
  if (!channels_.empty()) thread_ = std::thread([this] { poll_until_stopped(); });
}

Monitor::~Monitor() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  stop_signal_.notify_one();
  if (thread_.joinable()) thread_.join();
}

double Monitor::get_seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_time_).count();
}

double Monitor::get_timed_seconds() const {
  return completed_timed_seconds_ +
         (region_start_seconds_ ? get_seconds() - *region_start_seconds_ : 0);
}

void Monitor::begin_timed_region() {
  const std::scoped_lock lock(mutex_);
  region_start_seconds_ = get_seconds();
}

void Monitor::end_timed_region() {
  const std::scoped_lock lock(mutex_);
  completed_timed_seconds_ = get_timed_seconds();
  region_start_seconds_.reset();
}

void Monitor::restart_estimates() {
  const std::scoped_lock lock(mutex_);
  for (Channel& channel : channels_) channel.estimator = PowerEstimator(channel.sensor.counter);
}

std::vector<Monitor::SensorResult> Monitor::get_results() const {
  const std::scoped_lock lock(mutex_);
  std::vector<SensorResult> results;
  results.reserve(channels_.size());
  for (const Channel& channel : channels_) {
    results.push_back({channel.sensor.source, channel.sensor.id, channel.estimator.get_mean_watts(),
                       channel.state, channel.has_advanced});
  }
  return results;
}

Monitor::Period Monitor::take_period() {
  const std::scoped_lock lock(mutex_);
  Period period{std::nullopt, std::exchange(period_state_, {})};
  const auto has_consumption = [](const Channel& channel) {
    return channel.period_consumption.seconds > 0;
  };
  if (!std::ranges::all_of(channels_, has_consumption)) return period;
  for (Channel& channel : channels_) {
    const PowerEstimator::Consumption consumption = std::exchange(channel.period_consumption, {});
    period.watts = period.watts.value_or(0) + consumption.joules / consumption.seconds;
  }
  return period;
}

void Monitor::poll_counter(Channel& channel) {
  const std::optional<double> joules = channel.sensor.read_joules();
  const std::scoped_lock lock(mutex_);
  const PowerEstimator::Consumption interval =
      channel.estimator.add_reading({get_seconds(), get_timed_seconds(), joules});
  channel.period_consumption.joules += interval.joules;
  channel.period_consumption.seconds += interval.seconds;
  channel.has_advanced |= interval.seconds > 0;
}

void Monitor::poll_state(Channel& channel) {
  const DeviceState state = channel.sensor.read_state();
  const std::scoped_lock lock(mutex_);
  channel.state.add(state);
  period_state_.add(state);
}

void Monitor::poll_until_stopped() {
  // This locates the steps of a 100 ms counter to 2.5% of the shortest accepted time.
  constexpr std::chrono::milliseconds counter_period(20);
  constexpr double state_period_seconds = 0.25;
  double previous_state_seconds = 0;
  std::unique_lock lock(mutex_);
  while (!stop_signal_.wait_for(lock, counter_period, [&] { return is_stopping_; })) {
    const bool is_state_due =
        region_start_seconds_ && get_seconds() >= previous_state_seconds + state_period_seconds;
    lock.unlock();
    for (Channel& channel : channels_) poll_counter(channel);
    if (is_state_due) {
      previous_state_seconds = get_seconds();
      for (Channel& channel : channels_) poll_state(channel);
    }
    lock.lock();
  }
}

}  // namespace npb::telemetry
