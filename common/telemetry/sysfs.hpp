#pragma once

// The sensors that Linux provides as files under `sysfs_root`.

#include <filesystem>

#include "common/telemetry/sensor.hpp"

namespace npb::telemetry {

/// The hwmon sensor of a PCI device. An address without a domain must match exactly one device.
std::optional<Sensor> find_hwmon_sensor(const std::filesystem::path& sysfs_root,
                                        const std::string& pci_address);

/// The RAPL counter of each CPU package; empty unless all of them can be read.
std::vector<Sensor> find_powercap_sensors(const std::filesystem::path& sysfs_root);

}  // namespace npb::telemetry
