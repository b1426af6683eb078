#include "common/telemetry/nvml.hpp"

#include <dlfcn.h>

#include <array>

namespace npb::telemetry {
namespace {

// The values of NVML's enumerations.
constexpr int nvml_success = 0;
constexpr int nvml_clock_sm = 1;
constexpr int nvml_clock_memory = 2;
constexpr int nvml_temperature_gpu = 0;
constexpr unsigned nvml_mig_enabled = 1;

/// The bits of the throttle reasons. The others stand for an idle GPU or for a configured clock.
constexpr std::array<std::pair<unsigned long long, const char*>, 5> nvml_throttle_reasons{{
    {0x04, "power cap"},
    {0x08, "hardware slowdown"},
    {0x20, "software thermal slowdown"},
    {0x40, "hardware thermal slowdown"},
    {0x80, "power brake"},
}};

/// Returns whether `library` has the function, and the call succeeded.
template <class... Args>
bool call_nvml(void* library, const char* function_name, Args... args) {
  const auto function = reinterpret_cast<int (*)(Args...)>(dlsym(library, function_name));
  return function != nullptr && function(args...) == nvml_success;
}

struct NvmlDevice {
  void* library;
  void* handle = nullptr;

  /// Calls a function whose last parameter receives a Value.
  template <class Value, class... Args>
  [[nodiscard]] std::optional<Value> query(const char* function_name, Args... args) const {
    Value value{};
    if (!call_nvml(library, function_name, handle, args..., &value)) return std::nullopt;
    return value;
  }

  [[nodiscard]] std::optional<double> read_joules() const {
    const auto millijoules = query<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption");
    if (!millijoules) return std::nullopt;
    return 1e-3 * static_cast<double>(*millijoules);
  }

  [[nodiscard]] DeviceState read_state() const {
    DeviceState state{query<unsigned>("nvmlDeviceGetClockInfo", nvml_clock_sm),
                      query<unsigned>("nvmlDeviceGetClockInfo", nvml_clock_memory),
                      query<unsigned>("nvmlDeviceGetTemperature", nvml_temperature_gpu),
                      std::nullopt};
    if (const auto mask = query<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons")) {
      state.throttle_reasons.emplace();
      for (const auto& [bit, reason] : nvml_throttle_reasons) {
        if ((*mask & bit) != 0) state.throttle_reasons->insert(reason);
      }
    }
    return state;
  }
};

}  // namespace

std::optional<Sensor> find_nvml_sensor(const std::string& library_path,
                                       const DeviceAddress& device) {
  // The library stays loaded and initialized until the process exits.
  NvmlDevice gpu{dlopen(library_path.c_str(), RTLD_NOW | RTLD_LOCAL)};
  if (gpu.library == nullptr || !call_nvml(gpu.library, "nvmlInit_v2")) return std::nullopt;

  const auto find_handle = [&](const char* function_name, const std::string& key) {
    return call_nvml(gpu.library, function_name, key.c_str(), &gpu.handle);
  };
  // NVML would take an address without a domain to be in domain 0.
  const bool has_domain = device.pci_address.find(':') != device.pci_address.rfind(':');
  std::string id;
  if (!device.uuid.empty() && find_handle("nvmlDeviceGetHandleByUUID", "GPU-" + device.uuid)) {
    id = device.uuid;
  } else if (has_domain && find_handle("nvmlDeviceGetHandleByPciBusId_v2", device.pci_address)) {
    id = device.pci_address;
  } else {
    return std::nullopt;
  }

  unsigned current_mode = 0;
  unsigned pending_mode = 0;
  if (call_nvml(gpu.library, "nvmlDeviceGetMigMode", gpu.handle, &current_mode, &pending_mode) &&
      current_mode == nvml_mig_enabled) {
    return std::nullopt;
  }
  return Sensor{"nvml", id, [gpu] { return gpu.read_joules(); },
                [gpu] { return gpu.read_state(); }};
}

}  // namespace npb::telemetry
