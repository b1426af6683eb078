#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "common/telemetry/power_estimator.hpp"
#include "common/telemetry/state_summary.hpp"

namespace npb::telemetry {

/// Polls sensors on a thread of its own, which exists only if there is a sensor. The other
/// functions read no sensor and never wait for one, so a slow driver cannot delay a timed region.
class Monitor {
 public:
  struct SensorResult {
    std::string source;
    std::string id;
    std::optional<double> mean_watts;  ///< of the timed regions
    StateSummary state;                ///< during the timed regions
    bool has_advanced;                 ///< whether the energy counter has
  };

  /// All the sensors over a period, untimed work included.
  struct Period {
    std::optional<double> watts;
    StateSummary state;
  };

  explicit Monitor(std::vector<Sensor> sensors);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  ~Monitor();

  void begin_timed_region();
  void end_timed_region();

  /// Discards what the power estimates are based on so far.
  void restart_estimates();
  [[nodiscard]] std::vector<SensorResult> get_results() const;
  /// The period since the previous call.
  Period take_period();

 private:
  using Clock = std::chrono::steady_clock;

  struct Channel {
    Sensor sensor;
    PowerEstimator estimator;
    StateSummary state = {};
    PowerEstimator::Consumption period_consumption = {};
    bool has_advanced = false;
  };

  void poll_until_stopped();
  void poll_counter(Channel& channel);
  void poll_state(Channel& channel);
  [[nodiscard]] double get_seconds() const;
  /// Requires the mutex.
  [[nodiscard]] double get_timed_seconds() const;

  const Clock::time_point start_time_ = Clock::now();
  /// Guards the members below, except for the sensors, which only the thread calls.
  mutable std::mutex mutex_;
  std::vector<Channel> channels_;
  StateSummary period_state_;
  double completed_timed_seconds_ = 0;
  std::optional<double> region_start_seconds_;
  bool is_stopping_ = false;
  std::condition_variable stop_signal_;
  std::thread thread_;
};

}  // namespace npb::telemetry
