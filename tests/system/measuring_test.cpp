// The burn-in, the energy and the kernel costs, as the executables report them.

#include <regex>
#include <thread>

#include "common/support/embedded.hpp"
#include "common/support/file.hpp"
#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

using Measuring = DirectoryTest;

TEST_F(Measuring, BurnInReportsItsSeriesAndBoundedSamples) {
  const ProcessResult process =
      run("npb-ep --problem log2_pairs=4 --duration 1.5 --profile --json report.json");
  ASSERT_EQ(process.status, 0) << process.err;
  const Json report = Json::parse(read("report.json"));
  expect_valid(report);
  const Json& burn_in = report["burn_in"];
  EXPECT_GE(burn_in["elapsed_seconds"], 1.5);
  size_t repeat_count = 0;
  for (const Json& point : burn_in["series"]) repeat_count += point["repeats"].get<size_t>();
  EXPECT_EQ(burn_in["repeats"], repeat_count);
  EXPECT_LE(report["samples"].size(), BurnIn::max_sample_count);
  EXPECT_EQ(report["kernels"][0]["launches"], 1);
  EXPECT_FALSE(report.contains("interrupted"));
  EXPECT_TRUE(contains(process.out, fmt::format("{} runs in", repeat_count))) << process.out;
  EXPECT_LE(std::ranges::count(process.err, '\n'), 1) << process.err;
}

TEST_F(Measuring, BurnInStopsAtTheFirstWrongRepeat) {
  // The counts are not reset between repeats, so this kernel's results grow with each.
  write("ep.cl", std::regex_replace(std::string(get_embedded_files().at("EP/kernels/ep.cl")),
                                    std::regex(R"(total_counts\[quantity\] =)"),
                                    "total_counts[quantity] +="));
  const ProcessResult process =
      run("npb-ep --problem log2_pairs=9 --kernel-dir . --duration 500 --json -");
  EXPECT_EQ(process.status, 1);
  EXPECT_EQ(Json::parse(process.out)["burn_in"]["repeats"], 2);
}

TEST_F(Measuring, SignalKeepsTheMeasurementsAndFailsAComparison) {
  for (const auto& [signal, part_count] : {std::pair{"INT", 1}, std::pair{"TERM", 3}}) {
    // The first line of progress shows that the burn-in has started.
    const ProcessResult process = run(fmt::format(
        "{{ rm -f progress; npb-is --parts {} --duration 10 --json run.json >run.log 2>progress & "
        "while kill -0 $! && ! grep -qs burn-in progress; do sleep 0.05; done; kill -{} $!; wait "
        "$!; }}",
        part_count, signal));
    EXPECT_EQ(process.status, 130) << read("progress");
    const Json report = Json::parse(read("run.json"));
    expect_valid(report);
    EXPECT_EQ(report["interrupted"], true);
    EXPECT_EQ(report["verification"]["status"], "successful");
  }
  ASSERT_EQ(run("npb-is --parts 3 --json base.json").status, 0);
  for (const std::string path : {"run.json", "run.log"}) {
    const ProcessResult comparison = run("npb compare --threshold 1e9 base.json " + path);
    EXPECT_EQ(comparison.status, 1);
    EXPECT_TRUE(contains(comparison.out, "interrupted")) << comparison.out;
  }
}

TEST_F(Measuring, RanksShareThePowercapCountersOfTheirHost) {
  constexpr double package_watts = 100;
  constexpr int64_t range_microjoules = 40'000'000;
  const std::array<std::string, 2> zones{"class/powercap/intel-rapl:0/",
                                         "class/powercap/intel-rapl:1/"};
  for (size_t index = 0; index < zones.size(); ++index) {
    write(zones.at(index) + "name", fmt::format("package-{}\n", index));
    write(zones.at(index) + "max_energy_range_uj", std::to_string(range_microjoules));
    write(zones.at(index) + "energy_uj", "0");
  }
  const std::jthread counter([&](const std::stop_token& stop) {
    const auto start_time = std::chrono::steady_clock::now();
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_time;
      const auto microjoules = static_cast<int64_t>(1e6 * package_watts * time.count());
      for (const std::string& zone : zones)
        write_file(directory / (zone + "energy_uj"),
                   std::to_string(microjoules % range_microjoules));
    }
  });
  const auto run_with_sensors = [&](const std::string& command) {
    return run_and_parse_report(in_directory("NPB_SYSFS_ROOT=. " + command));
  };
  const Json report = run_with_sensors(make_launcher_prefix(2) + " npb-is S cpu --duration 1");
  ASSERT_TRUE(report.contains("energy"));
  const double watts = report["energy"]["mean_watts"];
  // A lost or a repeated counter would change the sum by at least 50%.
  EXPECT_NEAR(watts, 2 * package_watts, 0.5 * package_watts);
  EXPECT_DOUBLE_EQ(report["energy"]["joules"], watts * report["seconds"].get<double>());
  EXPECT_EQ(report["energy"]["source"], "powercap");
  EXPECT_EQ(report["telemetry"].size(), 2);
  EXPECT_FALSE(run_with_sensors("npb-is S cpu --duration 0.01").contains("energy"));
  EXPECT_FALSE(run_with_sensors("NPB_TELEMETRY=0 npb-is S cpu --duration 1").contains("energy"));
}

TEST_F(Measuring, SlowBenchmarksTolerateARunWithoutAReset) {
  for (const BenchmarkDescriptor* descriptor : get_registry()) {
    const auto instance = create_initialized_instance(*descriptor, "S");
    instance->benchmark->run();
    instance->benchmark->run();
    instance->benchmark->reset();
    instance->benchmark->run();
    const std::vector<Check> checks = instance->benchmark->verify().checks;
    EXPECT_TRUE(!checks.empty() && std::ranges::all_of(checks, &Check::passed)) << descriptor->name;
  }
}

TEST_F(Measuring, SlowKernelCostsAreCompleteAndIndependentOfVariantAndParts) {
  const auto sum_flops = [](const std::string& benchmark, const char* options) {
    const Json report =
        run_and_parse_report(fmt::format("npb-{} S --profile {}", benchmark, options));
    double flops = 0;
    for (const Json& kernel : report["kernels"]) {
      const std::string name = kernel["name"];
      EXPECT_TRUE(kernel["bytes"] > 0 || name == "fill") << name;
      const bool only_moves_data = benchmark == "is" || name == "fill" || contains(name, "pack");
      EXPECT_EQ(kernel["flops"] == 0, only_moves_data) << name;
      flops += kernel["flops"].get<double>();
    }
    return flops;
  };
  for (const char* benchmark : {"ep", "is", "ft", "cg", "mg", "sp", "bt", "lu"}) {
    const double flops = sum_flops(benchmark, "--variant cpu");
    EXPECT_NEAR(sum_flops(benchmark, "--variant gpu"), flops, 0.1 * flops) << benchmark;
    // The profile is that of the first part.
    EXPECT_NEAR(2 * sum_flops(benchmark, "--variant cpu --parts 2"), flops, 0.1 * flops)
        << benchmark;
  }
}

}  // namespace
}  // namespace npb::test
