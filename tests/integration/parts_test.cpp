// Runs that are split into parts.

#include <random>

#include "common/core/runner.hpp"
#include "common/support/file.hpp"
#include "common/support/strings.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

class Parts : public testing::TestWithParam<BenchmarkTestCase> {
 protected:
  static std::string get_command() { return GetParam().descriptor->get_executable_name(); }

  static void expect_parts_to_match(const std::string& command, size_t part_count,
                                    const Json& expected_results) {
    SCOPED_TRACE(command);
    const Json report = run_and_parse_report(command);
    EXPECT_EQ(report["verification"]["status"], "successful");
    EXPECT_EQ(report["parts"], part_count);
    EXPECT_EQ(report["split"].size(), part_count);
    expect_same_results(report["results"], expected_results);
  }
};

INSTANTIATE_TEST_SUITE_P(, Parts, testing::ValuesIn(list_test_cases("Parts")),
                         [](const auto& test) { return test.param.descriptor->name; });

TEST_P(Parts, MatchOnePartOnThreads) {
  const Json expected = run_and_parse_report(get_command())["results"];
  expect_parts_to_match(get_command() + " --parts 3 --repeat 2", 3, expected);
}

TEST_P(Parts, MatchOnePartUnderMpi) {
  const Json expected = run_and_parse_report(get_command())["results"];
  expect_parts_to_match(make_launcher_prefix(3) + get_command(), 3, expected);
}

using SlowParts = Parts;
INSTANTIATE_FOR_EACH_BENCHMARK(SlowParts);

// The tests under Oclgrind have two parts.
TEST_P(SlowParts, MatchOnePartInFourParts) {
  const Json expected = run_and_parse_report(get_command())["results"];
  expect_parts_to_match(get_command() + " --parts 4 --repeat 2", 4, expected);
  expect_parts_to_match(make_launcher_prefix(4) + get_command(), 4, expected);
}

TEST_P(SlowParts, MayDifferInWeightAndVariant) {
  const BenchmarkDescriptor& descriptor = *GetParam().descriptor;
  const clu::Device default_device = get_default_device();
  Report split;
  comm::run_on_threads(3, [&](comm::Transport& transport) {
    clu::Device device = default_device;
    // So that messages are staged even without a GPU.
    if (transport.get_rank() != 1) device.uses_host_memory = false;
    const Options options = parse_arguments(
        descriptor, GetParam().uneven_split_arguments +
                        (transport.get_rank() == 1 ? " --variant cpu" : " --variant gpu"));
    RunSettings settings = options.job.run;
    settings.transfer_sizes = {.chunk_size = 1000, .min_overlapped_size = 500};
    const Report report = run_benchmark(descriptor, resolve_problem(descriptor, options), device,
                                        settings, Progress("", false), {transport, {3, 1, 2}, 8});
    if (transport.get_rank() == 0) split = report;
  });
  EXPECT_EQ(split.status, VerificationStatus::not_performed);
  expect_same_results(split.verification.results,
                      run_and_parse_report(get_command() + " --variant cpu " +
                                           GetParam().uneven_split_arguments)["results"]);
}

TEST_P(Parts, EachNeedAProportionalFractionOfTheMemory) {
  clu::Device device = get_default_device();
  device.global_memory_size = device.max_buffer_size = pow2(50);
  const BenchmarkDescriptor& descriptor = *GetParam().descriptor;
  const Options options = parse_arguments(descriptor, "E");
  const Problem problem = resolve_problem(descriptor, options);
  const size_t single_part_size =
      BenchmarkInstance(descriptor, problem, device, options.job.run).context.get_allocated_size();
  for (const size_t part_count : {4, 32}) {
    comm::run_on_threads(part_count, [&](comm::Transport& transport) {
      const BenchmarkInstance instance(descriptor, problem, device, options.job.run,
                                       {transport, std::vector<double>(part_count, 1), 8});
      EXPECT_LE(instance.context.get_allocated_size(), 3 * single_part_size / part_count + pow2(20))
          << part_count;
    });
  }
}

TEST(Split, CoversEverythingInUnitsAndByWeight) {
  std::mt19937 random(6);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<double> weights(2 + random() % 5);
    for (double& weight : weights) weight = static_cast<double>(1 + random() % 100);
    const size_t unit = 1 + random() % 4;
    const size_t total = unit * (2 * weights.size() + random() % 1000);
    comm::run_on_threads(weights.size(), [&](comm::Transport& transport) {
      const std::vector<IndexRange> slabs =
          comm::Part(transport, weights, 1).decomposition.split("n", total, unit, 2);
      const size_t rank = transport.get_rank();
      EXPECT_EQ(slabs[rank].first, rank == 0 ? 0 : slabs[rank - 1].end());
      EXPECT_EQ(slabs.back().end(), total);
      EXPECT_EQ(slabs[rank].count % unit, 0);
      EXPECT_GE(slabs[rank].count, 2 * unit);
      const double fraction = weights[rank] / std::reduce(weights.begin(), weights.end());
      EXPECT_LE(
          std::abs(static_cast<double>(slabs[rank].count) - fraction * static_cast<double>(total)),
          2 * unit * weights.size());
    });
  }
}

TEST(Split, ExchangesKeysWhenRankTablesWouldBeLarger) {
  for (const char* problem :
       {"--problem log2_key_range=15 --variant cpu",
        "--problem log2_keys=7 --problem log2_key_range=12 --variant gpu --set rank_bits=64"}) {
    const std::string command = std::string("npb-is ") + problem;
    EXPECT_EQ(run_and_parse_report(command + " --weights 1,3,2")["results"],
              run_and_parse_report(command)["results"]);
  }
}

TEST(Split, UsesAllDevicesOrThoseChosen) {
  const std::string command = "POCL_DEVICES='pthread pthread' npb-mg S ";
  for (const char* devices : {"all", "--device 1,0"}) {
    const Json report = run_and_parse_report(command + devices);
    EXPECT_EQ(report["verification"]["status"], "successful");
    EXPECT_GE(report["devices"].size(), 2);
  }
  EXPECT_EQ(
      run_and_parse_report(make_launcher_prefix(2) + "env " + command + "cpu")["devices"].size(),
      2);
  expect_error_exit(command + "0,1 --parts 1", 2, "devices unused");
}

TEST(Split, RejectsWhatCannotBeSplit) {
  expect_error_exit("npb-sp S --parts 6", 2, "use at most 5");
  expect_error_exit(make_launcher_prefix(3) + "npb-lu --problem grid=7x7x7", 2, "use at most 2");
  expect_error_exit("npb-ft --problem ny=2 --parts 3", 2, "use at most 2");
  expect_error_exit("npb-ep --parts 3 --weights 1,2", 2, "2 values for 3 parts");
  expect_error_exit("oclgrind npb-ep --parts 2", 3, "use mpirun");
  expect_error_exit("npb-ep --weights 1,0", 2, "positive");
  expect_error_exit("npb-ep --parts 2 --tune", 2, "one part");
  expect_error_exit(make_launcher_prefix(2) + "npb-ep --parts 3", 2, "leave --parts out");
}

TEST(Split, EndsWhenOnePartFails) {
  const TemporaryDirectory directory;
  write_file(directory / "surface.cl",
             "#if INTERIOR_Z < 5\n#error only here\n#endif\nkernel void surface_integral() {}");
  const std::string command =
      "timeout 100 npb-lu --weights 2,1 --kernel-dir " + shell_quote(directory.path());
  expect_error_exit(command + " --parts 2", 5, "only here");
  expect_error_exit(make_launcher_prefix(2) + command, 5, "only here");
}

TEST(Split, EndsWithoutAReportWhenARankIsKilled) {
  const TemporaryDirectory directory;
  const std::string rank = "npb-ep --repeat 1000000 --json " + shell_quote(directory / "report");
  const ProcessResult process = run_shell_command(fmt::format(
      "timeout 60 {} {} : -np 1 timeout -s KILL 4 {}", make_launcher_prefix(1), rank, rank));
  EXPECT_NE(process.status, 0);
  EXPECT_NE(process.status, 124) << "it hung";
  EXPECT_FALSE(std::filesystem::exists(directory / "report"));
}

}  // namespace
}  // namespace npb::test
