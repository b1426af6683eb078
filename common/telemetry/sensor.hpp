#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace npb::telemetry {

/// A device's state at one moment. A value that cannot be read is empty.
struct DeviceState {
  std::optional<double> clock_mhz;
  std::optional<double> memory_clock_mhz;
  std::optional<double> temperature_celsius;
  /// The set is empty while the device is not throttled.
  std::optional<std::set<std::string>> throttle_reasons;
};

/// How the readings of an energy counter behave.
struct CounterProperties {
  /// The joules at which the counter wraps around to 0; 0 if it does not.
  double range_joules = 0;
  /// The longest time for which earlier activity affects a reading.
  double settling_seconds = 0.1;
};

/// The energy counter and the state of one GPU or CPU package.
struct Sensor {
  std::string source;  ///< "nvml", "hwmon" or "powercap"
  std::string id;      ///< unique on its host
  /// The joules since an arbitrary time; empty if the counter cannot be read.
  std::function<std::optional<double>()> read_joules;
  std::function<DeviceState()> read_state = [] { return DeviceState{}; };
  CounterProperties counter = {};
};

/// What identifies a device's sensors. The UUID and the address are as in clu::Device.
struct DeviceAddress {
  bool is_cpu = false;
  bool is_integrated = false;
  std::string uuid = {};
  std::string pci_address = {};
};

/// The sensors that together cover a device; empty if it has none, or with NPB_TELEMETRY=0.
/// NPB_SYSFS_ROOT replaces /sys.
std::vector<Sensor> find_sensors(const DeviceAddress& device);

}  // namespace npb::telemetry
