#include "common/clu/selection.hpp"

#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using Indices = std::vector<size_t>;

class Selection : public testing::Test {
 protected:
  clu::Device& add_device(cl_device_type type, const std::string& platform = "",
                          const std::string& pci_address = "") {
    clu::Device& device = devices.emplace_back();
    device.index = devices.size() - 1;
    device.type = type;
    device.has_fp64 = true;
    device.name = fmt::format("fake {}", device.index);
    device.uses_host_memory = type == CL_DEVICE_TYPE_CPU;
    device.identity = {.platform = platform, .is_cpu = device.uses_host_memory};
    device.pci_address = pci_address;
    device.apply_architecture_table();
    return device;
  }

  [[nodiscard]] Indices select(const std::string& request, bool select_all_matches = false) const {
    Indices indices;
    for (const clu::Device& device :
         clu::DeviceRequest(request).select(devices, select_all_matches))
      indices.push_back(device.index);
    return indices;
  }

  std::vector<clu::Device> devices;
};

TEST_F(Selection, PrefersTheFirstGpuWithDoublePrecision) {
  add_device(CL_DEVICE_TYPE_CPU);
  add_device(CL_DEVICE_TYPE_GPU).has_fp64 = false;
  EXPECT_EQ(select(""), Indices{0});
  add_device(CL_DEVICE_TYPE_GPU);
  add_device(CL_DEVICE_TYPE_GPU);
  EXPECT_EQ(select(""), Indices{2});
  EXPECT_EQ(select("GPU"), Indices{2});
  EXPECT_EQ(select("", true), (Indices{2, 3}));
  EXPECT_EQ(select("CL_DEVICE_TYPE_CPU"), Indices{0});
  EXPECT_EQ(select("3, 0"), (Indices{3, 0}));
  EXPECT_EQ(select("all"), (Indices{0, 2, 3}));
}

TEST_F(Selection, ListsTheDevicesAndNeverSubstitutesOne) {
  add_device(CL_DEVICE_TYPE_CPU);
  add_device(CL_DEVICE_TYPE_GPU).has_fp64 = false;
  for (const char* request : {"gpu", "1", "2", "0,1", "accelerator"}) {
    const Error error = capture_error([&] { std::ignore = select(request); });
    EXPECT_EQ(error.status(), ExitStatus::no_device) << request;
    EXPECT_TRUE(contains(error.what(), "fake 0") && contains(error.what(), "no fp64"))
        << error.what();
  }
}

TEST_F(Selection, PrefersADiscreteGpuToAnIntegratedOne) {
  add_device(CL_DEVICE_TYPE_CPU);
  add_device(CL_DEVICE_TYPE_GPU, "Intel").is_integrated = true;
  EXPECT_EQ(select(""), Indices{1});
  add_device(CL_DEVICE_TYPE_GPU, "rusticl");
  EXPECT_EQ(select(""), Indices{2});
  EXPECT_EQ(select("gpu", true), Indices{2});
  EXPECT_EQ(select("all"), (Indices{0, 1, 2}));
}

TEST_F(Selection, CountsHardwareOnceAndPrefersItsVendorsDriver) {
  add_device(CL_DEVICE_TYPE_CPU, "rusticl");
  add_device(CL_DEVICE_TYPE_GPU, "rusticl", "0000:c1:00.0");
  add_device(CL_DEVICE_TYPE_GPU, "rusticl", "0000:c2:00.0");
  add_device(CL_DEVICE_TYPE_GPU, "AMD Accelerated Parallel Processing", "c1:00.0");
  add_device(CL_DEVICE_TYPE_GPU, "Portable Computing Language").uuid = "same";
  add_device(CL_DEVICE_TYPE_GPU, "NVIDIA CUDA").uuid = "same";
  add_device(CL_DEVICE_TYPE_CPU, "Portable Computing Language");
  EXPECT_EQ(select("all"), (Indices{2, 3, 5, 6}));
  EXPECT_EQ(select("gpu", true), (Indices{2, 3, 5}));
  EXPECT_EQ(select(""), Indices{3});
  EXPECT_EQ(select("cpu"), Indices{6});
  EXPECT_EQ(select("1,3"), (Indices{1, 3}));
}

TEST_F(Selection, NamesTheSettingThatEnablesDoublePrecision) {
  const std::string intel = "Intel(R) OpenCL Graphics";
  const std::vector<std::tuple<std::string, unsigned, std::string>> cases{
      {"rusticl", 0, "RUSTICL_FEATURES=fp64)"},
      {intel, 0x56a0, "NEO_FP64_EMULATION=1)"},
      {intel, 0x9a49, "OverrideDefaultFP64Settings=1 IGC_EnableDPEmulation=1)"},
      {"Clover", 0, "no fp64)"}};
  for (const auto& [platform, device_id, expected_text] : cases) {
    devices.clear();
    add_device(CL_DEVICE_TYPE_GPU, platform).has_fp64 = false;
    devices[0].identity.model_number = device_id;
    const Error error = capture_error([&] { std::ignore = select("gpu"); });
    EXPECT_TRUE(contains(error.what(), expected_text)) << error.what();
  }
}

}  // namespace
}  // namespace npb::test
