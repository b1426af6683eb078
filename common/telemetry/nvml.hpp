#pragma once

#include "common/telemetry/sensor.hpp"

namespace npb::telemetry {

/// Loads NVIDIA's management library, and finds a GPU by its UUID or else its PCI address. A GPU in
/// MIG mode has no sensor, since its counter includes the other instances.
std::optional<Sensor> find_nvml_sensor(const std::string& library_path,
                                       const DeviceAddress& device);

}  // namespace npb::telemetry
