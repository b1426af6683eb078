#pragma once

#include "common/comm/communicator.hpp"
#include "common/core/report.hpp"
#include "common/telemetry/monitor.hpp"

namespace npb {

/// Measures the power of the devices of all parts. Each sensor is polled by the first part on its
/// host that uses it. The constructor and the functions that run or report are collective.
class EnergyMeter {
 public:
  /// `sensors` are those of this part's device.
  EnergyMeter(comm::Communicator& communicator, std::vector<telemetry::Sensor> sensors);

  telemetry::Monitor& get_monitor() { return monitor_; }

  /// If the repeats took long enough to expect a figure, but were too fragmented to give one, calls
  /// `run` back to back until every sensor has an estimate. `run_seconds` is the time of one call.
  void run_power_pass(const std::function<void()>& run, double run_seconds, double elapsed_seconds);

  /// Sets the telemetry and, if every device has an estimate, the power.
  void add_to_report(Report& report);

 private:
  std::vector<telemetry::Sensor> claim_sensors(std::vector<telemetry::Sensor> sensors);
  bool is_estimate_pending();

  comm::Communicator& communicator_;
  bool covers_all_devices_ = true;
  bool has_run_power_pass_ = false;
  telemetry::Monitor monitor_;
};

}  // namespace npb
