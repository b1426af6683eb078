// Adverse environments, in which a run must either verify or exit with a clear error.

#include "common/clu/driver_environment.hpp"
#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

void expect_verified(const std::string& command) {
  EXPECT_EQ(run_and_parse_report(command)["verification"]["status"], "successful") << command;
}

TEST(Faults, SlowVerifiesWithSmallAndMaximumStackLimit) {
  for (const char* limit : {"1024", "$(ulimit -Hs)"}) {
    for (const char* command : {"npb-bt --variant gpu", "npb-ft --variant gpu", "npb-lu"})
      expect_verified(fmt::format("ulimit -s {}; {}", limit, command));
  }
}

TEST(Faults, ARunUsesOnlyTheCoresThatItIsBoundTo) {
  const std::string first_core =
      "$(awk -F '[^0-9]+' '/Cpus_allowed_list/ { print $2 }' /proc/self/status)";
  EXPECT_EQ(run_and_parse_report("taskset -c " + first_core +
                                 " npb-ep S cpu")["devices"][0]["compute_units"],
            1);
}

TEST(Faults, PoclBindsAThreadToEachCore) {
  const clu::Device device = get_default_device();
  if (device.identity.platform != "Portable Computing Language" ||
      std::getenv("POCL_MAX_PTHREAD_COUNT") != nullptr)
    GTEST_SKIP() << "the device is not PoCL's, or is restricted to some of the cores";
  const ProcessResult process = run_shell_command(fmt::format(R"sh(
env -u POCL_AFFINITY npb-ep S cpu --duration 20 >/dev/null &
count_bound_cores() {{ cat /proc/$!/task/*/status | grep -xP 'Cpus_allowed_list:\s+\d+' | sort -u | wc -l; }}
while kill -0 $! && [ "$(count_bound_cores)" -lt {} ]; do sleep 0.1; done
count_bound_cores; kill -KILL $!)sh",
                                                              device.compute_unit_count));
  EXPECT_EQ(std::stoul(process.out), device.compute_unit_count);
}

TEST(Faults, ChildProcessesDoNotInheritTheThreadBinding) {
  unsetenv("POCL_AFFINITY");
  { const clu::ScopedThreadBinding binding; }
  EXPECT_EQ(run_shell_command("printenv POCL_AFFINITY").out, "");
  setenv("POCL_AFFINITY", "0", 1);
}

TEST(Faults, EightProcessesShareAColdCache) {
  const TemporaryDirectory directory;
  const ProcessResult process = run_shell_command(
      fmt::format("seq 8 | XDG_CACHE_HOME={} xargs -P 8 -I n npb-ep S cpu | grep -c ' SUCCESSFUL'",
                  shell_quote(directory.path())));
  EXPECT_EQ(process.out, "8\n") << process.err;
}

TEST(Faults, NamesACorruptDriverCache) {
  const TemporaryDirectory directory;
  const std::string command =
      fmt::format("XDG_CACHE_HOME={} npb-ep S cpu", shell_quote(directory.path()));
  expect_verified(command);
  run_shell_command(fmt::format("find {} -name '*.so' -exec truncate -s 100 {{}} +",
                                shell_quote(directory.path())));
  expect_error_exit(command, 5, "kernel cache");
}

TEST(Faults, PrintsTheResultWhenTheDiskIsFull) {
  const ProcessResult process = run_shell_command("npb-ep --json /dev/full");
  EXPECT_EQ(process.status, 5);
  EXPECT_TRUE(contains(process.out, " SUCCESSFUL"));
  EXPECT_TRUE(contains(process.err, "No space left"));
  expect_error_exit("npb-ep >/dev/full", 5, "standard output");
}

TEST(Faults, AnInterruptedRunOrSearchChangesNoFile) {
  // Each condition shows that the output paths have been probed and the work has begun.
  for (const auto& [arguments, has_started] : std::map<std::string, std::string>{
           {"--repeat 1000000", "-s ../output"}, {"D --tune", "-d npb-opencl/tuning"}}) {
    const TemporaryDirectory directory;
    const ProcessResult process = run_shell_command(
        fmt::format("cd {} && mkdir work && cd work && echo old >report || exit; "
                    "XDG_CONFIG_HOME=$PWD npb-ep {} --json report --trace trace >../output & "
                    "until [ {} ] || ! kill -0 $!; do sleep 0.05; done; sleep 0.5; kill $!; wait "
                    "$!; echo $?; find . -type f; cat report",
                    shell_quote(directory.path()), arguments, has_started));
    EXPECT_EQ(process.out, "143\n./report\nold\n") << arguments;
  }
}

}  // namespace
}  // namespace npb::test
