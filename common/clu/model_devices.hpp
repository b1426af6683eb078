#pragma once

// Typical devices that need not be present. The tuning reference and the tests of the launch
// configurations plan runs for them.

#include "common/clu/device.hpp"

namespace npb::clu {

enum class DeviceModel {
  h100,
  mi250x,       ///< AMD CDNA 2, one die
  rx_7900_xtx,  ///< AMD RDNA 3
  max_1550,     ///< Intel Xe-HPC, one stack
  arc_a770,     ///< Intel Xe-HPG
  generic_gpu,  ///< work-groups of 256, 64 KiB of local memory, and no vendor features
  minimal_gpu,  ///< work-groups of 16, 16 KiB of local memory, and no 64-bit atomics
  cpu_16_cores,
  cpu_128_cores,
};

inline constexpr std::array device_models{
    DeviceModel::h100,        DeviceModel::mi250x,       DeviceModel::rx_7900_xtx,
    DeviceModel::max_1550,    DeviceModel::arc_a770,     DeviceModel::generic_gpu,
    DeviceModel::minimal_gpu, DeviceModel::cpu_16_cores, DeviceModel::cpu_128_cores};

/// Its global memory is unlimited, so that any class can be planned.
Device make_model_device(DeviceModel model);

}  // namespace npb::clu
