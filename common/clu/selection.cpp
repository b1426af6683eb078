#include "common/clu/selection.hpp"

#include <map>

#include "common/support/strings.hpp"

namespace npb::clu {
namespace {

/// For each keyword, the device types that match it, in order of preference.
const std::map<std::string, std::vector<cl_device_type>>& get_types_by_keyword() {
  static const std::map<std::string, std::vector<cl_device_type>> types{
      {"", {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU}},
      {"cpu", {CL_DEVICE_TYPE_CPU}},
      {"gpu", {CL_DEVICE_TYPE_GPU}},
      {"accelerator", {CL_DEVICE_TYPE_ACCELERATOR}},
      {"all", {CL_DEVICE_TYPE_ALL}},
  };
  return types;
}

[[noreturn]] void throw_no_device(const std::string& reason, const std::vector<Device>& devices) {
  throw Error(ExitStatus::no_device, "{}; install a driver for one, or choose from these:\n{}",
              reason, format_device_table(devices));
}

bool is_same_hardware(const Device& left, const Device& right) {
  if (left.identity.platform == right.identity.platform) return false;
  if (left.uses_host_memory || right.uses_host_memory)
    return left.uses_host_memory && right.uses_host_memory;
  const bool have_addresses = !left.pci_address.empty() && !right.pci_address.empty();
  return (!left.uuid.empty() && left.uuid == right.uuid) ||
         (have_addresses && (left.pci_address.ends_with(right.pci_address) ||
                             right.pci_address.ends_with(left.pci_address)));
}

/// The devices with double precision, best first, without a second platform's view of any.
std::vector<Device> list_candidates(std::vector<Device> devices) {
  std::ranges::stable_sort(devices, {}, [](const Device& device) {
    return std::pair(device.is_integrated, device.quirks.is_second_choice);
  });
  std::vector<Device> candidates;
  for (const Device& device : devices) {
    const auto is_duplicate = [&](const Device& other) { return is_same_hardware(device, other); };
    if (device.has_fp64 && std::ranges::none_of(candidates, is_duplicate))
      candidates.push_back(device);
  }
  return candidates;
}

}  // namespace

DeviceRequest::DeviceRequest(const std::string& text) : keyword_(to_lower(trim(text))) {
  // OPENCL_DEVICE_TYPE is often set to the name of the OpenCL constant.
  constexpr std::string_view prefix = "cl_device_type_";
  if (keyword_.starts_with(prefix) && keyword_ != prefix) keyword_.erase(0, prefix.size());
  if (get_types_by_keyword().contains(keyword_)) return;

  for (const std::string& token : split(keyword_, ",")) {
    const auto index = parse_number<size_t>(token);
    if (!index) {
      throw Error(ExitStatus::bad_input,
                  "unknown device '{}'; use cpu, gpu, accelerator, all, or an index from "
                  "--list-devices",
                  text);
    }
    indices_.push_back(*index);
  }
}

std::vector<Device> DeviceRequest::select(const std::vector<Device>& devices,
                                          bool select_all_matches) const {
  std::vector<Device> selected;
  for (const size_t index : indices_) {
    if (index >= devices.size())
      throw_no_device(fmt::format("there is no device {}", index), devices);
    if (!devices[index].has_fp64) {
      throw_no_device(fmt::format("device {} is not a device with double precision (fp64)", index),
                      devices);
    }
    selected.push_back(devices[index]);
  }
  if (!selected.empty()) return selected;

  const std::vector<Device> candidates = list_candidates(devices);
  for (const cl_device_type type : get_types_by_keyword().at(keyword_)) {
    for (const Device& device : candidates) {
      const bool is_selected =
          selected.empty() || keyword_ == "all" ||
          (select_all_matches && device.is_integrated == selected[0].is_integrated);
      if (is_selected && (device.type & type) != 0) selected.push_back(device);
    }
    if (!selected.empty()) break;
  }
  std::ranges::sort(selected, {}, &Device::index);
  if (selected.empty()) {
    const std::string type_name = keyword_.empty()    ? "gpu or cpu"
                                  : keyword_ == "all" ? "OpenCL"
                                                      : keyword_;
    throw_no_device(fmt::format("there is no {} device with double precision (fp64)", type_name),
                    devices);
  }
  return selected;
}

std::string format_fp64_status(const Device& device) {
  if (device.has_fp64) return "fp64";
  const std::string_view setting = find_fp64_setting(device.identity);
  return setting.empty() ? "no fp64" : fmt::format("no fp64 unless you set {}", setting);
}

std::string format_device_table(const std::vector<Device>& devices) {
  std::vector<std::string> lines;
  lines.reserve(devices.size());
  for (const Device& device : devices) {
    lines.push_back(fmt::format("{:>3}  {:<3}  {}  ({}, driver {}, {} MiB, {})", device.index,
                                device.get_type_name(), device.name, device.identity.platform,
                                device.driver, device.global_memory_size >> 20,
                                format_fp64_status(device)));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace npb::clu
