#include "tests/support/support.hpp"

#include <sys/wait.h>

#include <regex>

#include "common/cli/options.hpp"
#include "common/clu/selection.hpp"
#include "common/support/file.hpp"
#include "common/support/strings.hpp"
#include "common/support/system_info.hpp"

namespace npb::test {

namespace fs = std::filesystem;

TemporaryDirectory::TemporaryDirectory() {
  std::string name = fs::temp_directory_path() / "npb test XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

ProcessResult run_shell_command(const std::string& command) {
  const TemporaryDirectory directory;
  const char* tested = std::getenv("NPB_TESTED_BIN");
  const int status =
      std::system(fmt::format("PATH={}:$PATH; ({}) >{} 2>{}",
                              shell_quote(tested != nullptr ? tested : NPB_BIN_DIR), command,
                              shell_quote(directory / "out"), shell_quote(directory / "err"))
                      .c_str());
  return {WEXITSTATUS(status), read_file(directory / "out").value(),
          read_file(directory / "err").value()};
}

std::string find_vendor_tool(const std::string& name) {
  const fs::path path = fs::path(NPB_SOURCE_DIR) / "build-vendor-tools/bin" / name;
  if (!fs::exists(path)) throw std::runtime_error("run scripts/setup-vendor-tools.sh for " + name);
  return shell_quote(path);
}

std::string make_launcher_prefix(size_t rank_count) {
  const std::string launcher = get_environment_variable("NPB_MPI_LAUNCHER");
  return fmt::format(
      "{} -np {} ",
      launcher.empty() ? "mpirun --allow-run-as-root --oversubscribe --bind-to none" : launcher,
      rank_count);
}

std::string DirectoryTest::in_directory(const std::string& command) const {
  return fmt::format("cd {} || exit; {}", shell_quote(directory.path()), command);
}

ProcessResult DirectoryTest::run(const std::string& command) {
  return run_shell_command(in_directory(command));
}

std::string DirectoryTest::read(const std::string& name) const {
  return read_file(directory / name).value_or("");
}

void DirectoryTest::write(const std::string& name, const std::string& contents) {
  fs::create_directories((directory / name).parent_path());
  write_file(directory / name, contents);
}

Json run_and_parse_report(const std::string& command) {
  const ProcessResult process = run_shell_command(command + " --json -");
  if (process.status != 0) {
    throw std::runtime_error(
        fmt::format("{} ended with {}: {}", command, process.status, process.err));
  }
  Json report = Json::parse(process.out);
  expect_valid(report);
  return report;
}

void expect_error_exit(const std::string& command, int status, const std::string& expected_text) {
  const ProcessResult process = run_shell_command(command);
  EXPECT_EQ(process.status, status) << command;
  EXPECT_EQ(process.out, "") << command;
  EXPECT_NE(process.err.find(expected_text), std::string::npos) << command << '\n' << process.err;
}

Json load_checkpoints(const std::string& name, const std::string& key) {
  const auto path = fs::path(NPB_SOURCE_DIR) / "tests/checkpoints" / (name + ".json");
  return Json::parse(read_file(path).value()).at(key);
}

void expect_close(const Json& actual, const Json& expected, double tolerance) {
  const Json values = actual.flatten();
  const Json references = expected.flatten();
  ASSERT_EQ(values.size(), references.size());
  double largest = 0;
  for (const double reference : references) largest = std::max(largest, std::abs(reference));
  for (const auto& entry : references.items()) {
    EXPECT_NEAR(values.at(entry.key()), entry.value(), tolerance * largest) << entry.key();
  }
}

void expect_same_results(const Json& actual, const Json& expected) {
  for (const auto& result : expected.items()) {
    // CG's is rounding noise.
    if (expected.contains("zeta") && result.key() == "residual_norm") continue;
    if (result.value().is_number_integer()) {
      EXPECT_EQ(actual.at(result.key()), result.value());
    }
    expect_close(actual.at(result.key()), result.value(), 1e-11);
  }
}

clu::Device get_default_device() {
  return clu::DeviceRequest("").select(clu::find_devices()).front();
}

Options parse_arguments(const BenchmarkDescriptor& descriptor, const std::string& arguments) {
  const std::vector<std::string> tokens = split(arguments, " ");
  std::vector<const char*> argv{"test"};
  for (const std::string& token : tokens) {
    if (!token.empty()) argv.push_back(token.c_str());
  }
  return parse_options(descriptor, static_cast<int>(argv.size()), argv.data()).value();
}

std::unique_ptr<BenchmarkInstance> create_instance(const BenchmarkDescriptor& descriptor,
                                                   const std::string& arguments,
                                                   const clu::Device& device) {
  const Options options = parse_arguments(descriptor, arguments);
  return std::make_unique<BenchmarkInstance>(descriptor, resolve_problem(descriptor, options),
                                             device, options.job.run);
}

std::unique_ptr<BenchmarkInstance> create_initialized_instance(
    const BenchmarkDescriptor& descriptor, const std::string& arguments) {
  auto instance = create_instance(descriptor, arguments);
  instance->context.build();
  instance->context.allocate();
  instance->benchmark->reset();
  return instance;
}

Report run_on_device(const BenchmarkDescriptor& descriptor, const std::string& arguments,
                     const clu::Device& device) {
  const Options options = parse_arguments(descriptor, arguments);
  return run_parts(descriptor, resolve_problem(descriptor, options), {device}, options.job,
                   nullptr);
}

LaunchFixture::LaunchFixture(const BenchmarkDescriptor& descriptor, const std::string& arguments,
                             clu::Device device, size_t part_index)
    : device_(std::move(device)) {
  const Options options = parse_arguments(descriptor, arguments);
  problem_ = resolve_problem(descriptor, options);
  if (!options.job.weights.empty())
    decomposition_ =
        comm::Decomposition(options.job.weights, part_index, device_.get_concurrency());
  variant_ = options.job.run.resolve_variant(device_);
  tuning_ = Tuning(options.job.run.tuning_overrides);
}

}  // namespace npb::test

int main(int argc, char** argv) {
  // The user's own settings must neither affect the tests nor be changed by them.
  const npb::test::TemporaryDirectory configuration;
  setenv("XDG_CONFIG_HOME", configuration.path().c_str(), 1);
  unsetenv("OPENCL_DEVICE_TYPE");
  // Tests run concurrently, and bound threads of several processes would compile on one core.
  setenv("POCL_AFFINITY", "0", 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
