#pragma once

#include <string>
#include <vector>

#include "common/clu/discovery.hpp"

namespace npb::clu {

/// Which devices the user asked for.
class DeviceRequest {
 public:
  /// `text` is a type, "all", a comma list of indices, or empty for the best device.
  explicit DeviceRequest(const std::string& text);

  /// Returns the requested devices or throws, and never substitutes another. A type means the best
  /// such device, or with `select_all_matches` all that are as good: a discrete GPU is preferred to
  /// an integrated one. Hardware that several platforms offer is selected once, unless by index.
  [[nodiscard]] std::vector<Device> select(const std::vector<Device>& devices,
                                           bool select_all_matches = false) const;

 private:
  std::string keyword_;
  std::vector<size_t> indices_;
};

/// One line for each device, for --list-devices and for messages.
std::string format_device_table(const std::vector<Device>& devices);

/// "fp64" or "no fp64", with the setting that enables it where there is one.
std::string format_fp64_status(const Device& device);

}  // namespace npb::clu
