// UA under Oclgrind and with other tunables than the defaults. UA's kernels are slow to compile and
// to simulate, so these few configurations replace the tests that other benchmarks share.

#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// Oclgrind exits with 0 whatever it finds, so its log must exist and be empty.
void expect_no_ua_findings(const std::string& arguments, const std::string& tunables) {
  const TemporaryDirectory directory;
  // The smallest mesh with hanging nodes. The first adaptation refines one more cell.
  const std::string command =
      "npb-ua --problem refinement_levels=2 --problem source_radius=0.07 " + arguments;
  const Json simulated = run_and_parse_report(fmt::format(
      "oclgrind --num-threads 1 --data-races --check-api --compute-units 2 --log {} {} {}",
      shell_quote(directory / "log"), command, tunables));
  EXPECT_EQ(read_file(directory / "log"), "");
  expect_same_results(simulated["results"], run_and_parse_report(command)["results"]);
}

TEST(SlowUaOclgrind, FindsNothingInTheGpuVariant) {
  // Each of the work-groups processes several batches of two elements.
  expect_no_ua_findings(
      "--variant gpu --problem iterations=2 --problem adapt_interval=1 --problem cg_iterations=2",
      "--set element_work_group_size=64 --set vector_work_group_size=16 "
      "--set convection_groups_per_compute_unit=1 --set diffusion_groups_per_compute_unit=1");
}

TEST(SlowUaOclgrind, FindsNothingInTheCpuVariant) {
  expect_no_ua_findings("--variant cpu --problem iterations=1 --problem cg_iterations=1",
                        "--set lanes=8");
}

TEST(SlowUaTunables, LeaveTheResultsUnchanged) {
  const std::string command = "npb-ua W --problem iterations=7 --problem cg_iterations=3 ";
  const Json expected = run_and_parse_report(command)["results"];
  // With 16 work-items, some have two columns of an element.
  for (const std::string tunables :
       {"--variant gpu --set element_work_group_size=16 --set prefetch=0 "
        "--set diffusion_groups_per_compute_unit=16 --set vector_groups_per_compute_unit=1",
        "--variant cpu --set groups_per_core=8"}) {
    SCOPED_TRACE(tunables);
    expect_same_results(run_and_parse_report(command + tunables)["results"], expected);
  }
}

}  // namespace
}  // namespace npb::test
