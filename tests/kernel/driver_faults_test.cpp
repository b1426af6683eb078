// The quirk table must have every fault that kernels/driver_faults.cl shows on a device.

#include "common/clu/discovery.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

double run_fault_kernel(const clu::Device& device, const std::string& name,
                        const std::vector<double>& inputs) {
  clu::Context context(device, clu::Sources(NPB_SOURCE_DIR), false);
  const auto x = context.declare_buffer<double>("x", 5);
  const clu::Kernel kernel =
      context.declare_program("tests/kernel/kernels/driver_faults.cl", {1}, {})
          .declare_kernel(name, 1);
  context.build();
  context.allocate();
  x.write(inputs);
  kernel(x);
  return x.read().back();
}

TEST(DriverFaults, AreExactlyThoseOfTheQuirkTable) {
  for (const clu::Device& device : clu::find_devices()) {
    if (!device.has_fp64) continue;
    std::cout << device.name << '\n';
    EXPECT_EQ(
        run_fault_kernel(device, "fused_multiply_add", {1 + 0x1p-30, 1 - 0x1p-30, -1}) == -0x1p-60,
        device.quirks.has_fused_multiply_add);
    EXPECT_EQ(run_fault_kernel(device, "copied_struct", {1, 10, 100, 1000}) == 101,
              device.quirks.keeps_stores_to_copied_structs);
  }
}

TEST(DriverFaults, SlowAreExactlyThoseOfTheQuirkTableOnRusticl) {
  const ProcessResult process = run_shell_command(
      fmt::format("{} {} --gtest_filter=DriverFaults.Are*", find_vendor_tool("with-rusticl"),
                  shell_quote(std::filesystem::read_symlink("/proc/self/exe"))));
  EXPECT_TRUE(process.status == 0 && contains(process.out, "llvmpipe")) << process.out;
}

}  // namespace
}  // namespace npb::test
