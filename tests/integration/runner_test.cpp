// Provenance, --repeat auto, --reference, and what a report says about the work that was done.

#include <regex>

#include "common/support/embedded.hpp"
#include "common/support/system_info.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using Runner = DirectoryTest;

TEST_F(Runner, RecordsTheContextAndTagsWithoutTheUser) {
  const Json report = run_and_parse_report(
      in_directory("XDG_CACHE_HOME=${XDG_CACHE_HOME:-$HOME/.cache} HOME=$PWD SECRET=hunter2 "
                   "\"$(command -v npb-is)\" "
                   "--trace \"$PWD/trace\" --tag commit=abc --tag 'flags=-O3 -march=native'"));
  EXPECT_EQ(report["tags"], (Json{{"commit", "abc"}, {"flags", "-O3 -march=native"}}));
  const Json& context = report["context"];
  EXPECT_EQ(context["host"], get_host_name());
  EXPECT_EQ(context["command_line"],
            "npb-is --trace ~/trace --tag commit=abc --tag 'flags=-O3 -march=native' --json -");
  EXPECT_TRUE(std::regex_match(context["timestamp"].get<std::string>(),
                               std::regex(R"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)")));
  EXPECT_TRUE(context["os"].get<std::string>().starts_with("Linux "));
  EXPECT_TRUE(contains(context["mpi"].get<std::string>(), "MPI"));
  EXPECT_FALSE(contains(report.dump(), "hunter2"));
  for (const char* tags :
       {"--tag a", "--tag =1", "--tag a=", "--tag a=1 --tag a=2", "--tag 'a=1\n2'"})
    expect_error_exit(std::string("npb-is ") + tags, 2, "--tag");
}

TEST_F(Runner, RepeatsAutomaticallyWithinItsLimits) {
  const size_t sample_count =
      run_and_parse_report("npb-is --repeat auto --repeat-budget 1e6 --parts 2")["samples"].size();
  EXPECT_TRUE(10 <= sample_count && sample_count <= 100) << sample_count;
  EXPECT_EQ(run_and_parse_report("npb-is --repeat auto --repeat-budget 0")["samples"].size(), 3);
  expect_error_exit("npb-is --repeat 3 --repeat-budget 1", 2, "requires --repeat auto");
}

TEST_F(Runner, VerifiesClassUAgainstAReference) {
  const std::string command = "npb-ep --problem log2_pairs=12";
  ASSERT_EQ(run(command + " --json good.json").status, 0);
  const Json report =
      run_and_parse_report(in_directory(command + " --variant gpu --reference good.json"));
  EXPECT_EQ(report["verification"]["status"], "successful");
  EXPECT_EQ(report["verification"]["checks"].size(), 13);

  write("broken/elementary.clh",
        std::regex_replace(std::string(get_embedded_files().at("common/kernels/elementary.clh")),
                           std::regex("M_LN2"), "0.6931"));
  const ProcessResult wrong =
      run(command + " --kernel-dir broken --reference good.json --json bad.json");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_TRUE(contains(wrong.out, "Wrong sum_abs_x against the reference report")) << wrong.out;
  expect_error_exit(in_directory(command + " --reference bad.json"), 2, "no valid results");
  expect_error_exit(in_directory("npb-ep --problem log2_pairs=13 --reference good.json"), 2,
                    "a report of EP class U (log2_pairs=12), not of EP class U (log2_pairs=13)");
  expect_error_exit(in_directory("npb-is --reference good.json"), 2, "not of IS class S");
}

TEST_F(Runner, NamesTheResultsThatAnOldReferenceLacks) {
  const ProcessResult process =
      run("npb-ep --problem log2_pairs=23 --reference " +
          shell_quote(NPB_SOURCE_DIR "/tests/cases/class-u-results/base/ep.json"));
  EXPECT_EQ(process.status, 0);
  EXPECT_TRUE(contains(process.err, "has no value for sum_abs_x, sum_abs_y")) << process.err;
}

TEST_F(Runner, SlowAcceptsResidualsThatHaveConvergedToRoundingNoise) {
  for (const std::string command :
       {"npb-mg --problem n=8 --problem iterations=200",
        "npb-cg --problem n=1013 --problem iterations=2", "npb-sp --problem iterations=3000"}) {
    const ProcessResult process =
        run(fmt::format("{0} --variant cpu --json a.json && {0} --variant gpu --parts 2 "
                        "--reference a.json --json b.json && "
                        "npb compare a.json b.json --threshold 1e9",
                        command));
    EXPECT_EQ(process.status, 0) << process.out << process.err;
  }
}

TEST_F(Runner, FailsClassUWhenRepeatsDisagree) {
  // The counts are not reset between repeats, so this kernel's results grow with each.
  write("ep.cl", std::regex_replace(std::string(get_embedded_files().at("EP/kernels/ep.cl")),
                                    std::regex(R"(total_counts\[quantity\] =)"),
                                    "total_counts[quantity] +="));
  const ProcessResult process = run("npb-ep --problem log2_pairs=9 --kernel-dir . --repeat 2");
  EXPECT_EQ(process.status, 1);
  EXPECT_TRUE(contains(process.out, "against the first repeat")) << process.out;
}

TEST_F(Runner, RatesLuByTheIterationsThatItCompleted) {
  const Json early =
      run_and_parse_report("npb-lu --problem iterations=5000 --problem norm_interval=250");
  const Json full = run_and_parse_report("npb-lu --problem iterations=250");
  EXPECT_EQ(early["iterations"], 250);
  EXPECT_EQ(early["converged_early"], true);
  EXPECT_FALSE(full.contains("converged_early"));
  EXPECT_DOUBLE_EQ(early["mops"].get<double>() * early["seconds"].get<double>(),
                   full["mops"].get<double>() * full["seconds"].get<double>());
}

TEST_F(Runner, NeedsNoMoreMemoryForMoreIterations) {
  const auto measure_peak_kibibytes = [&](size_t iteration_count, const char* option) {
    const ProcessResult process =
        run(fmt::format("env time -f %M npb-cg S cpu --set persistent_kernel=0 --problem n=100 "
                        "--problem iterations={} {}",
                        iteration_count, option));
    EXPECT_EQ(process.status, 0) << process.err;
    return std::stod(process.err);
  };
  for (const char* option : {"", "--profile"}) {
    // This also compiles the kernels, which takes memory of its own.
    measure_peak_kibibytes(4000, option);
    const double short_run = measure_peak_kibibytes(100, option);
    EXPECT_LT(measure_peak_kibibytes(4000, option), short_run + 16384) << option;
  }
}

}  // namespace
}  // namespace npb::test
