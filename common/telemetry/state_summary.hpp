#pragma once

#include "common/support/json.hpp"
#include "common/telemetry/running_statistics.hpp"
#include "common/telemetry/sensor.hpp"

namespace npb::telemetry {

/// The samples of a device's state over a period.
struct StateSummary {
  RunningStatistics clock_mhz;
  RunningStatistics memory_clock_mhz;
  RunningStatistics temperature_celsius;
  RunningStatistics throttled;  ///< 1 for a throttled sample, and otherwise 0
  std::set<std::string> throttle_reasons;

  void add(const DeviceState& state);
  void merge(const StateSummary& other);
};

/// An object with the quantities that have samples.
Json make_state_json(const StateSummary& summary);
/// The inverse of make_state_json(), which ignores other keys.
StateSummary parse_state_json(const Json& json);

}  // namespace npb::telemetry
