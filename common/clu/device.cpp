#include "common/clu/device.hpp"

#include <algorithm>
#include <bit>

namespace npb::clu {

std::string Device::get_type_name() const {
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "gpu";
  return (type & CL_DEVICE_TYPE_CPU) != 0 ? "cpu" : "accelerator";
}

size_t Device::get_concurrency() const {
  // A GPU needs two warps on a compute unit before one can hide the other's latency.
  return compute_unit_count *
         (uses_host_memory ? native_vector_width : 2 * architecture.simd_width);
}

size_t Device::clamp_work_group_size(size_t preferred_size) const {
  return std::bit_floor(std::clamp<size_t>(preferred_size, 1, max_work_group_size));
}

void Device::apply_architecture_table() {
  architecture = find_architecture(identity);
  quirks = find_driver_quirks(identity);
  compute_unit_count =
      std::max<size_t>(reported.compute_unit_count / identity.execution_units_per_core, 1);
  max_work_group_size = std::max(reported.max_work_group_size, architecture.max_work_group_size);
  local_memory_size = std::max(reported.local_memory_size, architecture.max_static_local_memory);
  if (!quirks.reports_buffer_limit) max_buffer_size = global_memory_size;
}

Device disable_vendor_features(Device device) {
  device.architecture = {};
  // Only a vendor's extension has sub-groups in that version.
  if (device.sub_group_language == base_language) device.sub_group_language.clear();
  device.compute_unit_count = device.reported.compute_unit_count;
  device.max_work_group_size =
      std::min(device.max_work_group_size, device.reported.max_work_group_size);
  device.local_memory_size = std::min(device.local_memory_size, device.reported.local_memory_size);
  return device;
}

Device restrict_to_common_limits(Device device, const Device& other) {
  device.max_work_group_size = std::min(device.max_work_group_size, other.max_work_group_size);
  device.local_memory_size = std::min(device.local_memory_size, other.local_memory_size);
  device.max_buffer_size = std::min(device.max_buffer_size, other.max_buffer_size);
  // A grid barrier needs all the work-groups resident on both devices.
  if (!other.architecture.supports_grid_barrier ||
      other.compute_unit_count < device.compute_unit_count)
    device.architecture.supports_grid_barrier = false;
  // Waits between work-groups are built from these two features.
  if (!other.has_int64_atomics ||
      (device.architecture.has_clang_builtins && !other.architecture.has_clang_builtins)) {
    device.allows_spin_waits = false;
  }
  return device;
}

}  // namespace npb::clu
