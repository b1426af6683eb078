// Oclgrind's checks for data races, out-of-bounds accesses and divergent barriers.

#include "common/support/file.hpp"
#include "tests/support/suite.hpp"

namespace npb::test {
namespace {

std::string make_oclgrind_prefix(const std::string& limits, const std::filesystem::path& log_path) {
  // With a second thread, a work-group would spend the time of the simulation in waiting for
  // another.
  return fmt::format("oclgrind --num-threads 1 --data-races --check-api {} --log {} ", limits,
                     shell_quote(log_path));
}

class SlowOclgrind : public BenchmarkVariantTest {
 protected:
  /// Optimized kernels run three times as fast. The defines avoid the intrinsic that the quirk
  /// table describes, but nothing avoids its fault with EP's vector comparisons.
  static std::string get_optimization_option() {
    if (get_test_case().descriptor->name == "EP") return "";
    return " --build-options '-Oz -Drestrict= -Dinline=__attribute__((always_inline))'";
  }
  /// Oclgrind exits with 0 whatever it finds, so each rank's log must exist and be empty. It cannot
  /// run parts on threads, so several parts are MPI ranks.
  static void expect_no_findings(const std::string& limits, size_t part_count) {
    const TemporaryDirectory directory;
    std::string command = get_command() + get_test_case().oclgrind_arguments;
    if (part_count > 1 && get_test_case().descriptor->name == "LU") {
      // The tests with one part cover the persistent form.
      command += " --set persistent_kernel=0";
      // A work-group of 16 must have room for a tile of two planes and for its exchangers.
      if (contains(command, "--variant gpu")) command += " --set x_block_width=4";
    }
    const std::string simulated_command = command + get_optimization_option();
    std::string launch = make_oclgrind_prefix(limits, directory / "0") + simulated_command;
    for (size_t rank = 1; rank < part_count; ++rank)
      launch += " --json - : -np 1 " +
                make_oclgrind_prefix(limits, directory / std::to_string(rank)) + simulated_command;
    const Json simulated =
        run_and_parse_report((part_count > 1 ? make_launcher_prefix(1) : "") + launch);
    EXPECT_EQ(simulated["parts"], part_count);
    for (size_t rank = 0; rank < part_count; ++rank)
      EXPECT_EQ(read_file(directory / std::to_string(rank)), "");
    // All of a benchmark's tests share the compiled programs of this run.
    const Json reference =
        run_and_parse_report(get_test_case().descriptor->get_executable_name() + " --variant cpu " +
                             get_test_case().oclgrind_arguments);
    expect_same_results(simulated["results"], reference["results"]);
  }
};

INSTANTIATE_FOR_EACH_BENCHMARK_VARIANT(SlowOclgrind);

TEST_P(SlowOclgrind, FindsNothing) { expect_no_findings("--compute-units 3 --max-wgsize 256", 1); }

TEST_P(SlowOclgrind, FindsNothingInTwoPartsOnSmallDevices) {
  expect_no_findings("--max-wgsize 16 --local-mem-size 16384", 2);
}

TEST(Oclgrind, ReportsAPlantedRace) {
  const TemporaryDirectory directory;
  std::string source = read_file(NPB_SOURCE_DIR "/common/kernels/reduce.clh").value();
  // The first barrier of the form without sub-groups.
  const std::string barrier = "barrier(CLK_LOCAL_MEM_FENCE);";
  write_file(directory / "reduce.clh",
             source.erase(source.find(barrier, source.find("#else")), barrier.size()));
  run_shell_command(make_oclgrind_prefix("", directory / "log") +
                    "npb-ep --variant gpu --problem log2_pairs=8 --kernel-dir " +
                    shell_quote(directory.path()));
  EXPECT_TRUE(contains(read_file(directory / "log").value_or(""), "data race"));
}

}  // namespace
}  // namespace npb::test
