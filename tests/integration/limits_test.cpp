// Devices with small buffers, watchdogs or no forward progress.

#include "tests/support/suite.hpp"

namespace npb::test {
namespace {

/// The default device, with buffers of one byte less than `max_buffer_size`, as on Mesa's Rusticl.
clu::Device limit_buffers(size_t max_buffer_size) {
  clu::Device device = get_default_device();
  device.max_buffer_size = max_buffer_size - 1;
  return device;
}

TEST(BufferLimit, SlowArraysAreSegmentedInTheGpuVariant) {
  const std::vector<std::pair<const BenchmarkDescriptor*, size_t>> cases{
      {&is::get_descriptor(), pow2(17)},
      {&ft::get_descriptor(), pow2(22)},
      {&cg::get_descriptor(), pow2(18)},
      {&mg::get_descriptor(), pow2(15)}};
  for (const auto& [descriptor, max_buffer_size] : cases) {
    const Report report =
        run_on_device(*descriptor, "S --variant gpu", limit_buffers(max_buffer_size));
    EXPECT_EQ(report.status, VerificationStatus::successful) << descriptor->name;
    EXPECT_TRUE(report.parts.empty()) << descriptor->name;
  }
}

TEST(BufferLimit, LargeClassesNeedOnePartAndNoMoreMemory) {
  const std::vector<std::tuple<const BenchmarkDescriptor*, std::string, size_t>> cases{
      {&ft::get_descriptor(), "C", pow2(31)},
      {&is::get_descriptor(), "D", pow2(32)},
      {&cg::get_descriptor(), "D", pow2(32)},
      {&mg::get_descriptor(), "D", pow2(32)}};
  for (const auto& [descriptor, class_name, max_buffer_size] : cases) {
    clu::Device device = clu::make_model_device(clu::DeviceModel::arc_a770);
    device.global_memory_size =
        create_instance(*descriptor, class_name, device)->context.get_allocated_size();
    device.max_buffer_size = max_buffer_size - 1;
    EXPECT_NO_THROW(create_instance(*descriptor, class_name, device)) << descriptor->name;
  }
}

TEST(BufferLimit, OtherProblemsAreSplitUnlessThePartsAreGiven) {
  for (const auto& [descriptor, max_buffer_size] :
       {std::pair{&ft::get_descriptor(), pow2(22)}, {&lu::get_descriptor(), size_t{150000}}}) {
    clu::Device device = limit_buffers(max_buffer_size);
    const std::string arguments = "S --variant cpu --set lanes=4";
    const Report report = run_on_device(*descriptor, arguments, device);
    EXPECT_EQ(report.status, VerificationStatus::successful);
    EXPECT_EQ(report.parts.size(), 2);

    const auto get_error = [&, &benchmark = *descriptor](const std::string& options) {
      return capture_error([&] { run_on_device(benchmark, arguments + options, device); });
    };
    EXPECT_TRUE(contains(get_error(" --parts 1").what(), "available for one"));
    device.max_buffer_size = 1000;
    EXPECT_EQ(get_error("").status(), ExitStatus::too_large);
  }
}

TEST(Watchdog, EpGivesTheSameResultsInSeveralLaunches) {
  clu::Device device = get_default_device();
  device.type = CL_DEVICE_TYPE_GPU;
  device.compute_unit_count = 1;
  const Report report = run_on_device(ep::get_descriptor(), "S --profile --repeat 2", device);
  EXPECT_EQ(report.status, VerificationStatus::successful);
  EXPECT_EQ(report.kernels.at("generate_gaussian_pairs").launch_count, 2 * 4);
  EXPECT_EQ(run_on_device(ep::get_descriptor(), "S --weights 4,1", device).status,
            VerificationStatus::successful);
}

/// Makes the waits of the persistent kernels fail, as on a device without forward progress.
class SpinTimeout : public DirectoryTest {
 protected:
  void SetUp() override {
    Mutation{"common/kernels/spin_wait.clh", ">= MAX_POLL_COUNT", ">= 5000"}.write_source(
        directory.path());
    Mutation{"LU/kernels/tile_exchange.clh", "if (channel->has_consumer &&",
             "if (!IS_PERSISTENT && channel->has_consumer &&"}
        .write_source(directory.path());
    // Only the persistent form has a launch with all 9 tiles.
    Mutation{"LU/kernels/lu_cpu.cl", "sweep_tile(buffers, progress,",
             "if (launch.tile_count < 9 || index > 0) sweep_tile(buffers, progress,"}
        .write_source(directory.path());
  }

  void expect_fallback(const std::string& command) {
    const ProcessResult process = run(command + " --kernel-dir . --json report.json");
    ASSERT_EQ(process.status, 0) << process.err;
    EXPECT_TRUE(contains(process.err, "starts again with persistent_kernel=0")) << process.err;
    EXPECT_EQ(Json::parse(read("report.json"))["tuning"]["persistent_kernel"], 0);
  }
};

TEST_F(SpinTimeout, MakesTheGpuVariantFallBackToSeveralLaunches) {
  expect_fallback("npb-lu S --variant gpu --set vendor_features=0");
  expect_error_exit(in_directory("npb-lu S --kernel-dir . --variant gpu --set vendor_features=0 "
                                 "--set persistent_kernel=1"),
                    5, "timed out");
}

TEST_F(SpinTimeout, MakesCgAndMgFallBackToSeveralLaunches) {
  // No task after the first phase can be claimed.
  Mutation{"common/kernels/phases.clh", "if (load_acquire(state) == unclaimed &&",
           "if (unclaimed < 2 && load_acquire(state) == unclaimed &&"}
      .write_source(directory.path());
  // --kernel-dir must also have a source of the second attempt.
  Mutation{"CG/kernels/vectors.cl", "", ""}.write_source(directory.path());
  Mutation{"MG/kernels/mg_cpu.cl", "", ""}.write_source(directory.path());
  expect_fallback("npb-cg S cpu");
  expect_fallback("npb-mg S cpu");
}

TEST_F(SpinTimeout, SlowMakesTheCpuVariantFallBack) {
  expect_fallback("npb-lu S --variant cpu --set lanes=4");
}

TEST_F(SpinTimeout, SlowMakesAllPartsFallBackTogether) {
  expect_fallback("npb-lu S --variant gpu --weights 4,1 --set tile_depth=4");
}

TEST(ManyCoreSchedules, SlowGiveTheResultsOfFewCores) {
  clu::Device device = clu::DeviceRequest("cpu").select(clu::find_devices()).front();
  const clu::Device few_cores = device;
  device.compute_unit_count = 128;
  // SP's planes are shared, and LU's tiles have stages.
  for (const BenchmarkDescriptor* descriptor : {&sp::get_descriptor(), &lu::get_descriptor()}) {
    const std::string arguments = "--problem grid=71x67x13 --problem iterations=2";
    const Report report = run_on_device(*descriptor, arguments + " --profile", device);
    expect_same_results(report.verification.results,
                        run_on_device(*descriptor, arguments, few_cores).verification.results);
    if (descriptor->name == "SP") {
      EXPECT_EQ(report.kernels.at("compute_rhs_and_solve_xy").launch_count, 2 * 3);
    } else {
      EXPECT_NE(make_tuning_json(report.tuning).at("steps_per_stage"), 0);
    }
  }
}

}  // namespace
}  // namespace npb::test
