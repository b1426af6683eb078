#include "common/telemetry/sensor.hpp"

#include "common/support/system_info.hpp"
#include "common/telemetry/nvml.hpp"
#include "common/telemetry/sysfs.hpp"

namespace npb::telemetry {

std::vector<Sensor> find_sensors(const DeviceAddress& device) {
  if (get_environment_variable("NPB_TELEMETRY") == "0") return {};
  std::string sysfs_root = get_environment_variable("NPB_SYSFS_ROOT");
  if (sysfs_root.empty()) sysfs_root = "/sys";
  if (device.is_cpu) return find_powercap_sensors(sysfs_root);

  std::optional<Sensor> sensor = find_nvml_sensor("libnvidia-ml.so.1", device);
  // The sensor of an integrated GPU may include the CPU, which powercap counts too.
  if (!sensor && !device.is_integrated) sensor = find_hwmon_sensor(sysfs_root, device.pci_address);
  return sensor ? std::vector{*sensor} : std::vector<Sensor>{};
}

}  // namespace npb::telemetry
