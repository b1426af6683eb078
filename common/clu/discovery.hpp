#pragma once

#include <vector>

#include "common/clu/device.hpp"

namespace npb::clu {

/// Queries the devices of all platforms. Throws if there is none.
std::vector<Device> find_devices();

}  // namespace npb::clu
