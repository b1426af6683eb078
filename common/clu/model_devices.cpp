#include "common/clu/model_devices.hpp"

#include "common/support/arithmetic.hpp"

namespace npb::clu {

Device make_model_device(DeviceModel model) {
  struct Description {
    DeviceIdentity identity;
    ReportedLimits reported;
    size_t native_vector_width;
    const char* sub_group_language;
  };
  const std::string amd = "AMD Accelerated Parallel Processing";
  const std::string intel = "Intel(R) OpenCL Graphics";
  const std::string pocl = "Portable Computing Language";
  // In the order of DeviceModel.
  const std::array<Description, device_models.size()> table{{
      {{"NVIDIA CUDA", "H100", false, 90}, {132, 1024, 48 * pow2(10)}, 1, ""},
      {{amd, "gfx90a:sramecc+:xnack-"}, {110, 256, 64 * pow2(10)}, 1, "CL2.0"},
      {{amd, "gfx1100"}, {48, 256, 64 * pow2(10)}, 1, "CL2.0"},
      {{intel, "Max 1550", false, 0x0bd5, 8}, {512, 1024, 128 * pow2(10)}, 1, "CL1.2"},
      {{intel, "Arc A770", false, 0x56a0, 16}, {512, 1024, 64 * pow2(10)}, 1, "CL1.2"},
      {{"", "generic GPU"}, {60, 256, 64 * pow2(10)}, 1, ""},
      {{"", "minimal GPU"}, {3, 16, 16 * pow2(10)}, 1, ""},
      {{pocl, "16-core CPU", true}, {16, 4096, 512 * pow2(10)}, 4, ""},
      {{pocl, "128-core CPU", true}, {128, 4096, 1024 * pow2(10)}, 8, ""},
  }};
  const Description& description = table.at(static_cast<size_t>(model));
  Device device;
  device.identity = description.identity;
  device.name = device.identity.name;
  device.has_fp64 = true;
  device.has_int64_atomics = model != DeviceModel::minimal_gpu;
  device.uses_host_memory = device.identity.is_cpu;
  device.type = device.identity.is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  device.sub_group_language = description.sub_group_language;
  device.reported = description.reported;
  device.native_vector_width = description.native_vector_width;
  device.global_memory_size = device.max_buffer_size = pow2(50);
  device.apply_architecture_table();
  return device;
}

}  // namespace npb::clu
