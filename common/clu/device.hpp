#pragma once

#include <string>
#include <vector>

#include "common/clu/architecture.hpp"
#include "common/clu/opencl.hpp"

namespace npb::clu {

/// The -cl-std value of every program that needs no later one.
inline const std::string base_language = "CL1.2";

/// The limits that the architecture table may correct, as the driver reports them.
struct ReportedLimits {
  size_t compute_unit_count = 1;
  size_t max_work_group_size = 1;
  size_t local_memory_size = 0;
};

/// A device and its limits, corrected by the architecture table where its driver misstates them.
struct Device {
  cl::Device handle;  ///< null for a model device, for which a run can be planned but not built
  size_t index = 0;   ///< among the devices of all platforms
  cl_device_type type = 0;
  DeviceIdentity identity;
  std::string name;  ///< of the product
  std::string driver;
  std::string uuid;  ///< empty if the driver has none
  /// As in "0000:3b:00.0", or "3b:00.0" if the driver omits the domain. It may be empty.
  std::string pci_address;
  bool has_fp64 = false;
  bool has_int64_atomics = false;
  bool uses_host_memory = false;  ///< its buffers are pages of the host process
  bool is_integrated = false;     ///< it is a GPU that shares the host's memory
  /// The -cl-std value under which it has sub-group functions; empty if it has none.
  std::string sub_group_language;
  /// Whether work-groups may wait for each other. It is true until such a wait has timed out.
  bool allows_spin_waits = true;

  size_t compute_unit_count = 1;
  size_t native_vector_width = 1;  ///< in doubles: 1, 2, 4 or 8
  size_t max_work_group_size = 1;
  // These sizes are in bytes.
  size_t local_memory_size = 0;
  size_t global_memory_size = 0;
  size_t max_buffer_size = 0;

  ReportedLimits reported;
  Architecture architecture;
  DriverQuirks quirks;

  /// "gpu", "cpu" or "accelerator".
  [[nodiscard]] std::string get_type_name() const;

  /// Whether a work-group is a thread, which suits one work-item with explicit SIMD.
  [[nodiscard]] bool runs_groups_as_threads() const {
    return get_type_name() == "cpu" && !quirks.emulates_gpu;
  }

  /// About how many independent lines or points keep the device busy.
  [[nodiscard]] size_t get_concurrency() const;

  /// The largest power of two that exceeds neither `preferred_size` nor the work-group limit.
  [[nodiscard]] size_t clamp_work_group_size(size_t preferred_size) const;

  /// Sets the architecture, the quirks and the limits, from `identity` and `reported`.
  void apply_architecture_table();
};

/// The same device with the generic architecture and the limits that its driver reports.
Device disable_vendor_features(Device device);

/// The same device, with only the limits and features that `other` also has.
Device restrict_to_common_limits(Device device, const Device& other);

}  // namespace npb::clu
