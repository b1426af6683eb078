// What every benchmark must do, in both variants.

#include "tests/support/suite.hpp"

#include "common/clu/selection.hpp"
#include "common/core/runner.hpp"
#include "common/support/embedded.hpp"
#include "common/support/file.hpp"
#include "common/support/strings.hpp"
#include "common/support/system_info.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using Suite = BenchmarkVariantTest;
INSTANTIATE_FOR_EACH_BENCHMARK_VARIANT(Suite);

/// NASA's tolerance of 1e-8 would accept single precision.
void expect_verified_beyond_single_precision(const Json& report) {
  EXPECT_EQ(report["verification"]["status"], "successful");
  EXPECT_FALSE(report["verification"]["checks"].empty());
  for (const Json& check : report["verification"]["checks"])
    expect_close(check["value"], check["reference"], 1e-10);
}

TEST_P(Suite, ClassSVerifiesWithTwoRepeats) {
  const Json report = run_and_parse_report(get_command() + "S --repeat 2");
  expect_verified_beyond_single_precision(report);
  EXPECT_EQ(report["samples"].size(), 2);
}

TEST_P(Suite, SlowClassWVerifies) {
  if (is_emulating_gpu() && get_test_case().descriptor->parameters.front().key == "grid")
    GTEST_SKIP() << "SlowVendors runs these kernels on several tiles, without hundreds of steps";
  expect_verified_beyond_single_precision(run_and_parse_report(get_command() + "W"));
}

TEST_P(Suite, BrokenKernelFailsWithoutARate) {
  const TemporaryDirectory directory;
  get_test_case().mutation.write_source(directory.path());

  const ProcessResult process = run_shell_command(
      fmt::format("{} S --kernel-dir {} --json {}", get_command(), shell_quote(directory.path()),
                  shell_quote(directory / "report")));
  EXPECT_EQ(process.status, 1);
  EXPECT_NE(process.out.find(" UNSUCCESSFUL"), std::string::npos);
  EXPECT_EQ(process.out.find("Mop/s"), std::string::npos);
  const Json report = Json::parse(read_file(directory / "report").value());
  EXPECT_EQ(report["verification"]["status"], "unsuccessful");
  EXPECT_TRUE(report["mops"].is_null());
  expect_valid(report);
  EXPECT_EQ(report["replaced_kernels"], Json::array({get_test_case().mutation.path}));
}

TEST_P(Suite, SlowVerifiesWithoutVendorFeatures) {
  if (is_emulating_gpu()) GTEST_SKIP() << "the tests on Rusticl run this variant's portable path";
  const Json report = run_and_parse_report(get_command() + "S --set vendor_features=0");
  expect_verified_beyond_single_precision(report);
  EXPECT_EQ(report["tuning"]["vendor_features"], 0);
}

TEST_P(Suite, ClassCStaysWithinItsMemory) {
  clu::Device device = get_default_device();
  device.global_memory_size = device.max_buffer_size = pow2(40);
  const auto instance =
      create_instance(*get_test_case().descriptor, "C" + get_variant_option(), device);
  EXPECT_LE(instance->context.get_allocated_size(), 1.25 * get_test_case().spec_bytes + 0x1p26);
}

TEST_P(Suite, KernelsCompileWithoutWarnings) {
  const TemporaryDirectory directory;
  const BenchmarkDescriptor& descriptor = *get_test_case().descriptor;
  const Options options = parse_arguments(descriptor, "A" + get_variant_option());
  using Model = clu::DeviceModel;
  for (const auto& [part_count, model] :
       {std::pair{1, Model::cpu_16_cores}, {1, Model::h100}, {2, Model::generic_gpu}}) {
    const clu::Device device = clu::make_model_device(model);
    comm::Part part;
    if (!get_test_case().omitted_suites.contains("Parts"))
      part.decomposition = comm::Decomposition(std::vector<double>(part_count, 1), 0, 8);
    const BenchmarkInstance instance(descriptor, resolve_problem(descriptor, options), device,
                                     options.job.run, part);
    for (const clu::Program& program : instance.context.get_programs()) {
      write_file(directory / "program.cl", program.get_source().text);
      const ProcessResult process = run_shell_command(fmt::format(
          "clang -x cl -cl-std=CL1.2 -target {} -fsyntax-only -Wall -Wextra -Wshadow "
          "-Wundef -Werror -Wno-unused-function {}",
          device.architecture.instruction_set == clu::InstructionSet::ptx ? "nvptx64-nvidia-nvcl"
                                                                          : "spir64",
          shell_quote(directory / "program.cl")));
      EXPECT_EQ(process.status, 0) << process.err;
    }
  }
}

TEST(WorkGroupLimit, OfABuiltKernelLeadsToSmallerWorkGroups) {
  // PoCL reads its limit when it starts, so the test runs again in a process of its own.
  if (get_environment_variable("POCL_MAX_WORK_GROUP_SIZE").empty()) {
    const ProcessResult process =
        run_shell_command("POCL_MAX_WORK_GROUP_SIZE=32 " +
                          shell_quote(std::filesystem::read_symlink("/proc/self/exe")) +
                          " --gtest_filter=WorkGroupLimit.*");
    EXPECT_TRUE(process.status == 0 && contains(process.out, "PASSED  ] 1 test")) << process.out;
    return;
  }
  clu::Device device = clu::DeviceRequest("cpu").select(clu::find_devices()).front();
  device.max_work_group_size = 1024;
  const Options options = parse_arguments(ep::get_descriptor(), "S --variant gpu");
  const Report report =
      run_benchmark(ep::get_descriptor(), resolve_problem(ep::get_descriptor(), options), device,
                    options.job.run);
  EXPECT_EQ(report.status, VerificationStatus::successful);
  EXPECT_EQ(make_tuning_json(report.tuning)["work_group_size"], 32);
}

}  // namespace
}  // namespace npb::test
