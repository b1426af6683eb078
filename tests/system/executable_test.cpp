// The contract of docs/usage.md, through the executables.

#include <array>
#include <regex>

#include "common/support/embedded.hpp"
#include "common/support/file.hpp"
#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

TEST(Executable, PrintsNasasBlockOnceAndNothingToStandardError) {
  const ProcessResult process = run_shell_command("npb-ft s cpu");
  EXPECT_EQ(process.status, 0);
  EXPECT_EQ(process.err, "");
  const std::regex block(R"( FT Benchmark Completed\.
 Class           =                        S
 Size            =             64x  64x  64
 Iterations      =                        6
 Time in seconds = [ \d]{17}\.\d{6}
 Total processes =                        1
 Active processes=                        1
 Total threads   = [ \d]{24}
 Avail threads   = [ \d]{24}
 Mop/s total     = [ \d]{21}\.\d\d
 Mop/s/process   = [ \d]{21}\.\d\d
 Mop/s/thread    = [ \d]{21}\.\d\d
 Operation type  =           floating point
 Verification    =               SUCCESSFUL
 Version         =                    3\.4\.4
 Compile date    =              \d\d \w{3} \d{4}
)");
  EXPECT_EQ(std::distance(std::sregex_iterator(process.out.begin(), process.out.end(), block), {}),
            1)
      << process.out;
}

TEST(Executable, ReportsTheMedianAndNasasRate) {
  const Json report = run_and_parse_report("npb-is --class S --device cpu --repeat 3 --profile");
  for (const char* key :
       {"schema_version", "version", "benchmark", "class", "problem", "verification", "results",
        "devices", "parts", "variant", "tuning", "phases", "device_bytes"}) {
    EXPECT_TRUE(report.contains(key)) << key;
  }
  std::vector<double> samples = report["samples"];
  std::ranges::sort(samples);
  EXPECT_EQ(report["seconds"], samples.at(1));
  EXPECT_DOUBLE_EQ(report["mops"], 10 * 65536 / (1e6 * samples.at(1)));
  EXPECT_EQ(report["verification"]["checks"].size(), 51);
  EXPECT_EQ(report["devices"][0]["type"], "cpu");
  EXPECT_EQ(report["kernels"][0]["launches"], 10);
}

TEST(Executable, NamesAProblemForTheClassThatItMatches) {
  EXPECT_EQ(run_and_parse_report("npb-ep A --problem ' LOG2_PAIRS = 24'")["class"], "S");
  const Json report = run_and_parse_report("npb-ep --problem log2_pairs=11");
  EXPECT_EQ(report["class"], "U");
  EXPECT_EQ(report["problem"], (Json{{"log2_pairs", 11}}));
  EXPECT_EQ(report["verification"]["status"], "not performed");
}

TEST(Executable, RejectsInvalidArguments) {
  for (const auto& [command, expected_text] : std::vector<std::pair<std::string, std::string>>{
           {"npb-ft Z", "unknown class 'Z'; use one of S W A B C D E F"},
           {"npb-is F", "unknown class"},
           {"npb-ft S fpga", "unknown device 'fpga'"},
           {"npb-ft S ''", "empty"},
           {"OPENCL_DEVICE_TYPE=fpga npb-ft", "unknown device"},
           {"npb-ft --fast", "--fast"},
           {"npb-ft --repeat 0", "--repeat"},
           {"npb-ft --repeat -1", "--repeat"},
           {"npb-ft ''", "--class is empty"},
           {"npb-ft --class gpu", "'gpu' is a device, not a class"},
           {"npb-ft gpu cpu", "not expected: cpu"},
           {"npb-ft --duration 0", "positive, finite number of seconds, not '0'"},
           {"npb-ft --duration -1", "positive, finite"},
           {"npb-ft --duration nan", "positive, finite"},
           {"npb-ft --duration inf", "positive, finite"},
           {"npb-ft --duration 1h", "--duration"},
           {"npb-ft --duration 1 --repeat 2", "excludes"},
           {"npb-ft --duration 1 --tune", "excludes"},
           {"npb-ft --duration 1 --trace /dev/null", "excludes"},
           {"npb-ft --variant fpga", "--variant"},
           {"npb-ft --problem nx", "NAME=VALUE"},
           {"npb-ft --problem n=4", "use nx, ny, nz, iterations"},
           {"npb-ft --problem nx=48", "nx must be a power of two"},
           {"npb-ft --problem iterations=0", "from 1 to"},
           {"npb-ep --problem log2_pairs=2.5", "an integer"},
           {"npb-ep --problem log2_pairs=nan", "an integer"},
           {"npb-is --problem log2_keys=4", "less than half the number of keys"},
           {"npb-mg --problem n=48", "n must be a power of two"},
           {"npb-cg --problem n=5", "more nonzeros than rows"},
           {"npb-ft --set speed=11", "unknown tuning name 'speed'"},
           {"npb-ft --set radix=3", "use one of 4 8 16"},
           {"npb-ft --kernel-dir /nonexistent", "--kernel-dir"},
           {"npb-ft --kernel-dir " + shell_quote(NPB_BIN_DIR),
            "none of this run's kernel sources"}}) {
    expect_error_exit(command, 2, expected_text);
  }
}

TEST(Executable, TakesADeviceWithoutAClass) {
  for (const auto& [arguments, class_name, device] :
       std::vector<std::array<std::string, 3>>{{"gpu", "S", "gpu"},
                                               {"GPU --class B", "B", "GPU"},
                                               {"--class B gpu", "B", "gpu"},
                                               {"all C", "C", "all"},
                                               {"1", "S", "1"},
                                               {"0,2 --parts 2", "S", "0,2"}}) {
    const Options options = parse_arguments(*get_registry().front(), arguments);
    EXPECT_EQ(options.class_name, class_name) << arguments;
    EXPECT_EQ(options.device_request, device) << arguments;
  }
  EXPECT_EQ(run_and_parse_report("OPENCL_DEVICE_TYPE=accelerator is.W.x cpu")["class"], "W");
  expect_error_exit("npb run ft accelerator", 3, "no accelerator");
}

TEST(Executable, ParsesTheDuration) {
  const BenchmarkDescriptor& descriptor = *get_registry().front();
  EXPECT_EQ(parse_arguments(descriptor, "--duration 0.5").job.run.duration_seconds, 0.5);
  EXPECT_FALSE(parse_arguments(descriptor, "S").job.run.duration_seconds.has_value());
}

TEST(Executable, ProfilesForTheTimerFlagValuesOfNpb) {
  const auto is_profiled = [](const char* value) {
    setenv("NPB_TIMER_FLAG", value, 1);
    const Options options = parse_arguments(*get_registry().front(), "S");
    unsetenv("NPB_TIMER_FLAG");
    return options.job.run.enable_profiling;
  };
  for (const char* value : {"", "1", "9", "20", "on", "ON", "yes", "YES", "true", "TRUE"})
    EXPECT_TRUE(is_profiled(value)) << value;
  for (const char* value : {"0", "01", "-1", "off", "no", "false", "On"})
    EXPECT_FALSE(is_profiled(value)) << value;
  EXPECT_EQ(run_and_parse_report("NPB_TIMER_FLAG=1 npb-is cpu")["kernels"][0]["launches"], 10);
}

TEST(Executable, RejectsAnAbsentDevice) {
  const TemporaryDirectory no_drivers;
  expect_error_exit(
      "env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=" + shell_quote(no_drivers.path()) + " npb-ep", 3,
      "no OpenCL platform");
  expect_error_exit("npb-ep S 99", 3, get_default_device().name);
  expect_error_exit("OPENCL_DEVICE_TYPE=accelerator npb-ep", 3, "no accelerator");
}

TEST(Executable, RejectsAProblemThatDoesNotFit) {
  for (const char* command : {"npb-ft F", "npb-cg F", "npb-mg F", "npb-bt F"})
    expect_error_exit(command, 4, " available");
  expect_error_exit("ulimit -v 3000000; npb-ft C cpu", 4, " available");
}

TEST(Executable, RejectsAnUnwritableReportPathBeforeRunning) {
  expect_error_exit("npb-ep F --json /nonexistent/report.json", 5, "cannot write");
  expect_error_exit("npb-ep F --json /", 5, "cannot write");
}

TEST(Executable, ShowsTheLogOfAFailedBuildAndKeepsTheOldReport) {
  const TemporaryDirectory directory;
  write_file(directory / "ep.cl", "\nkernel void f() { undeclared_thing; }");
  write_file(directory / "report", "old");
  const std::string command =
      fmt::format("npb-ep --kernel-dir {} --json {}", shell_quote(directory.path()),
                  shell_quote(directory / "report"));
  expect_error_exit(command, 5, "CL_BUILD_PROGRAM_FAILURE");
  expect_error_exit(command, 5, "EP/kernels/ep.cl:2:");
  EXPECT_EQ(read_file(directory / "report"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory.path()), {}), 2);
}

TEST(Executable, FailsANaNEvenInClassU) {
  const TemporaryDirectory directory;
  write_file(
      directory / "elementary.clh",
      std::regex_replace(std::string(get_embedded_files().at("common/kernels/elementary.clh")),
                         std::regex("M_LN2"), "NAN"));
  const ProcessResult process = run_shell_command(
      "npb-ep --problem log2_pairs=9 --json - --kernel-dir " + shell_quote(directory.path()));
  EXPECT_EQ(process.status, 1);
  EXPECT_TRUE(Json::parse(process.out)["mops"].is_null());
}

TEST(Executable, WritesThroughLinksAndPipes) {
  const TemporaryDirectory directory;
  const ProcessResult process = run_shell_command(fmt::format(
      "cd {} && echo old >report && ln -s report link && npb-is --json link && test -L link && "
      "mkfifo pipe && {{ cat pipe >copy & npb-is --json pipe && wait; }} && test -p pipe",
      shell_quote(directory.path())));
  ASSERT_EQ(process.status, 0) << process.err;
  for (const char* name : {"report", "copy"}) {
    EXPECT_EQ(Json::parse(read_file(directory / name).value())["benchmark"], "IS");
  }
}

TEST(Executable, IsReachedThroughNpbRun) {
  EXPECT_EQ(run_and_parse_report("npb run IS W --repeat 2")["samples"].size(), 2);
  EXPECT_TRUE(contains(run_shell_command("npb run is --help").out, "npb-is C gpu"));
  EXPECT_TRUE(contains(run_shell_command("npb list").out, "\nis     SWABCDE   the ranking"));
  expect_error_exit("npb run xx", 2, "unknown benchmark 'xx'");
}

TEST(Executable, PrintsHelpVersionAndDevices) {
  EXPECT_NE(run_shell_command("npb-ft --help").out.find("npb-ft C gpu"), std::string::npos);
  EXPECT_EQ(run_shell_command("npb-ft --version").out,
            fmt::format("npb-ft {}\n", get_suite_version()));
  EXPECT_NE(run_shell_command("npb-ft --list-devices").out.find(get_default_device().name),
            std::string::npos);
}

}  // namespace
}  // namespace npb::test
