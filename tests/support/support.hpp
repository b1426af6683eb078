#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "common/cli/options.hpp"
#include "common/clu/model_devices.hpp"
#include "common/core/instance.hpp"
#include "common/support/strings.hpp"

namespace npb::test {

/// A directory, with a space in its name, that is deleted with the object.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

struct ProcessResult {
  int status;
  std::string out;
  std::string err;
};

/// Runs a shell command with the suite's executables on the PATH: those beside the tests, or in
/// NPB_TESTED_BIN.
ProcessResult run_shell_command(const std::string& command);

/// The quoted path of a command that scripts/setup-vendor-tools.sh provides.
std::string find_vendor_tool(const std::string& name);

/// The start of a command that runs `rank_count` ranks: under Open MPI, or NPB_MPI_LAUNCHER if set.
std::string make_launcher_prefix(size_t rank_count);

/// A fixture whose commands and files are in a temporary directory.
class DirectoryTest : public testing::Test {
 protected:
  [[nodiscard]] std::string in_directory(const std::string& command) const;
  ProcessResult run(const std::string& command);
  /// Empty if the file does not exist.
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Also creates the file's directories.
  void write(const std::string& name, const std::string& contents);

  TemporaryDirectory directory;
};

/// The JSON report of a command that must succeed.
Json run_and_parse_report(const std::string& command);

/// Expects the command to end with `status`, no output, and a message that contains
/// `expected_text`.
void expect_error_exit(const std::string& command, int status, const std::string& expected_text);

bool matches_report_schema(const ParsedJson& report);

/// Expects a report to follow config/report.schema.json; run_and_parse_report() does this.
void expect_valid(const Json& report);

/// Part of tests/checkpoints/NAME.json.
Json load_checkpoints(const std::string& name, const std::string& key);

/// Expects numbers, or lists of them, to agree to `tolerance` times the largest expected one.
void expect_close(const Json& actual, const Json& expected, double tolerance);

/// Expects two runs of a problem to agree to rounding.
void expect_same_results(const Json& actual, const Json& expected);

/// The device that the executables take by default.
clu::Device get_default_device();

/// Parses blank-separated `arguments`.
Options parse_arguments(const BenchmarkDescriptor& descriptor, const std::string& arguments);

/// An instance for such arguments.
std::unique_ptr<BenchmarkInstance> create_instance(
    const BenchmarkDescriptor& descriptor, const std::string& arguments,
    const clu::Device& device = get_default_device());

/// Likewise, built, allocated and reset.
std::unique_ptr<BenchmarkInstance> create_initialized_instance(
    const BenchmarkDescriptor& descriptor, const std::string& arguments);

/// Runs such arguments in this process, on a device whose limits the test may have changed.
Report run_on_device(const BenchmarkDescriptor& descriptor, const std::string& arguments,
                     const clu::Device& device);

template <class Call>
Error capture_error(Call call) {
  try {
    call();
  } catch (const Error& error) {
    return error;
  }
  return {ExitStatus::success, "no error"};
}

/// Owns the arguments of a launch configuration function.
class LaunchFixture {
 public:
  /// `arguments` is a command line, of which the problem, --variant, --set and --weights apply.
  LaunchFixture(const BenchmarkDescriptor& descriptor, const std::string& arguments,
                clu::Device device, size_t part_index = 0);

  [[nodiscard]] LaunchInputs get_inputs() {
    return {problem_, device_, decomposition_, variant_, tuning_};
  }

 private:
  Problem problem_;
  clu::Device device_;
  comm::Decomposition decomposition_;
  Variant variant_;
  Tuning tuning_;
};

/// NPB's generator, one step at a time.
class Generator {
 public:
  explicit Generator(uint64_t seed) : state_(seed) {}
  double next() {
    state_ = state_ * 1220703125 % (uint64_t{1} << 46);
    return std::ldexp(static_cast<double>(state_), -46);
  }

 private:
  uint64_t state_;
};

/// For tests that run once for each variant.
class VariantTest : public testing::TestWithParam<std::string> {
 protected:
  static std::string variant() { return " --variant " + GetParam(); }
};

// NOLINTBEGIN(bugprone-macro-parentheses): Suite is a name
#define FOR_EACH_VARIANT(Suite)                                    \
  using Suite = VariantTest;                                       \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "gpu"), \
                           [](const auto& test) { return test.param; })

// NOLINTEND(bugprone-macro-parentheses)

}  // namespace npb::test
