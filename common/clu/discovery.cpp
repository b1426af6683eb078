#include "common/clu/discovery.hpp"

#include <algorithm>
#include <bit>

#include "common/clu/driver_environment.hpp"
#include "common/support/strings.hpp"

namespace npb::clu {
namespace {

bool has_extension(const cl::Device& handle, const std::string& name) {
  return contains(' ' + handle.getInfo<CL_DEVICE_EXTENSIONS>() + ' ', ' ' + name + ' ');
}

/// For the queries whose types opencl.hpp does not know.
template <class T>
T query_value(const cl::Device& handle, cl_device_info name) {
  T value{};
  handle.getInfo(name, &value);
  return value;
}

bool is_amd_gpu(const cl::Device& handle) {
  return has_extension(handle, "cl_amd_device_attribute_query") &&
         (handle.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

DeviceIdentity query_identity(const cl::Platform& platform, const cl::Device& handle) {
  const cl_device_type type = handle.getInfo<CL_DEVICE_TYPE>();
  DeviceIdentity identity{
      .platform = trim(platform.getInfo<CL_PLATFORM_NAME>()),
      .name = trim(handle.getInfo<CL_DEVICE_NAME>()),
      .is_cpu = (type & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT}) == CL_DEVICE_TYPE_CPU};
  if (has_extension(handle, "cl_nv_device_attribute_query")) {
    identity.model_number =
        10 * query_value<cl_uint>(handle, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
        query_value<cl_uint>(handle, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV);
  } else if (!identity.is_cpu && has_extension(handle, "cl_intel_device_attribute_query")) {
    identity.model_number = query_value<cl_uint>(handle, CL_DEVICE_ID_INTEL);
    identity.execution_units_per_core =
        std::max(query_value<cl_uint>(handle, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL), 1U);
  }
  return identity;
}

std::string query_product_name(const cl::Device& handle, const std::string& reported_name) {
  if (!is_amd_gpu(handle)) return reported_name;
  const std::string product = trim(query_value<std::string>(handle, CL_DEVICE_BOARD_NAME_AMD));
  // Several integrated GPUs have the same product name, so the instruction set is kept.
  return product.empty() ? reported_name
                         : fmt::format("{} ({})", product, split(reported_name, ":").front());
}

std::string query_uuid(const cl::Device& handle) {
  if (!has_extension(handle, "cl_khr_device_uuid")) return "";
  std::array<cl_uchar, CL_UUID_SIZE_KHR> bytes{};
  handle.getInfo(CL_DEVICE_UUID_KHR, &bytes);
  std::string uuid = fmt::format("{:02x}", fmt::join(bytes, ""));
  for (const size_t offset : {8, 13, 18, 23}) uuid.insert(offset, "-");
  return uuid;
}

std::string query_pci_address(const cl::Device& handle) {
  if (has_extension(handle, "cl_khr_pci_bus_info")) {
    const auto address =
        query_value<cl_device_pci_bus_info_khr>(handle, CL_DEVICE_PCI_BUS_INFO_KHR);
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", address.pci_domain, address.pci_bus,
                       address.pci_device, address.pci_function);
  }
  if (!is_amd_gpu(handle)) return "";
  // The PCIe form of cl_device_topology_amd, which not every release of the headers declares.
  struct PcieTopology {
    cl_uint type;
    std::array<cl_uchar, 17> unused;
    cl_uchar bus, device, function;
  };
  constexpr cl_uint pcie_type = 1;
  const auto address = query_value<PcieTopology>(handle, CL_DEVICE_TOPOLOGY_AMD);
  if (address.type != pcie_type) return "";
  return fmt::format("{:02x}:{:02x}.{:x}", address.bus, address.device, address.function);
}

std::string query_sub_group_language(const cl::Device& handle) {
  if (has_extension(handle, "cl_intel_subgroups")) return base_language;
  if (handle.getInfo<CL_DEVICE_VERSION>().starts_with("OpenCL 3.")) {
    // An array of versions with their names, which the headers for OpenCL 1.2 do not declare.
    constexpr cl_device_info opencl_c_features = 0x106F;
    const auto features = query_value<std::vector<char>>(handle, opencl_c_features);
    if (contains({features.data(), features.size()}, "__opencl_c_subgroups")) return "CL3.0";
  }
  const bool has_opencl_c_2 =
      handle.getInfo<CL_DEVICE_OPENCL_C_VERSION>().starts_with("OpenCL C 2.");
  return has_opencl_c_2 && has_extension(handle, "cl_khr_subgroups") ? "CL2.0" : "";
}

Device query_device(const cl::Platform& platform, const cl::Device& handle, size_t index) {
  Device device;
  device.handle = handle;
  device.index = index;
  device.type = handle.getInfo<CL_DEVICE_TYPE>();
  device.identity = query_identity(platform, handle);
  device.name = query_product_name(handle, device.identity.name);
  device.driver = trim(handle.getInfo<CL_DRIVER_VERSION>());
  device.uuid = query_uuid(handle);
  device.pci_address = query_pci_address(handle);
  device.uses_host_memory = device.identity.is_cpu;
  device.is_integrated =
      !device.identity.is_cpu && handle.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_TRUE;
  device.has_int64_atomics = has_extension(handle, "cl_khr_int64_base_atomics");
  device.sub_group_language = query_sub_group_language(handle);

  const size_t vector_width = handle.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE>();
  device.has_fp64 = vector_width != 0;
  device.native_vector_width = std::bit_floor(std::clamp<size_t>(vector_width, 1, 8));
  device.reported = {
      .compute_unit_count = handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
      .max_work_group_size = std::min(handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                      handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)),
      .local_memory_size = handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()};
  device.global_memory_size = handle.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  device.max_buffer_size = handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  device.apply_architecture_table();
  return device;
}

/// Addresses without a domain can coincide, and then identify no device.
void clear_ambiguous_addresses(std::vector<Device>& devices) {
  const std::vector<Device> originals = devices;
  for (Device& device : devices) {
    const auto has_same_address = [&](const Device& other) {
      return other.identity.platform == device.identity.platform &&
             other.pci_address == device.pci_address;
    };
    if (device.uuid.empty() && std::ranges::count_if(originals, has_same_address) > 1)
      device.pci_address.clear();
  }
}

}  // namespace

std::vector<Device> find_devices() {
  configure_driver_environment();
  const ScopedThreadBinding thread_binding;
  std::vector<Device> devices;
  call_with_error_context("listing", "the devices", [&] {
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) == CL_PLATFORM_NOT_FOUND_KHR || count == 0) {
      throw Error(ExitStatus::no_device,
                  "no OpenCL platform is installed; install your GPU's OpenCL driver, or PoCL for "
                  "the CPU (Debian and Ubuntu: pocl-opencl-icd)");
    }
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    for (const cl::Platform& platform : platforms) {
      // Older releases of opencl.hpp throw for a platform without devices.
      if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) ==
          CL_DEVICE_NOT_FOUND) {
        continue;
      }
      std::vector<cl::Device> handles;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &handles);
      for (const cl::Device& handle : handles) {
        devices.push_back(query_device(platform, handle, devices.size()));
      }
    }
  });
  if (devices.empty()) {
    throw Error(ExitStatus::no_device,
                "no OpenCL platform offers a device; check the driver, and for PoCL that "
                "XDG_CACHE_HOME or the home directory can be written");
  }
  clear_ambiguous_addresses(devices);
  return devices;
}

}  // namespace npb::clu
