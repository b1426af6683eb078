// The GPUs that are not present: Mesa's Rusticl on llvmpipe, the offline compilers for AMD and
// Intel, and those vendors' launch configurations on the default device.

#include <regex>

#include "common/core/runner.hpp"
#include "common/support/file.hpp"
#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

class SlowVendors : public testing::TestWithParam<const BenchmarkDescriptor*> {
 protected:
  static const BenchmarkDescriptor& get_descriptor() { return *GetParam(); }
};

INSTANTIATE_TEST_SUITE_P(, SlowVendors, testing::ValuesIn(get_registry()), [](const auto& test) {
  std::string name = test.param->name;
  std::ranges::replace(name, '-', '_');
  return name;
});

/// The first group of each match of `pattern`.
std::vector<size_t> find_numbers(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  std::vector<size_t> numbers;
  for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
    numbers.push_back(std::stoul((*match)[1]));
  return numbers;
}

/// Runs `command` on each class C program of a model device, and passes its output to `check`. The
/// shell variables $source and $options have the program's file and options.
void compile_offline(const BenchmarkDescriptor& descriptor, clu::DeviceModel model,
                     const std::string& command,
                     const std::function<void(const std::string&)>& check) {
  const TemporaryDirectory directory;
  const auto instance = create_instance(descriptor, "C", clu::make_model_device(model));
  for (const clu::Program& program : instance->context.get_programs()) {
    const clu::ProgramSource& source = program.get_source();
    SCOPED_TRACE(source.path);
    write_file(directory / "program.cl", source.text);
    const ProcessResult process = run_shell_command(
        fmt::format("cd {}; source=program.cl options={}; {}", shell_quote(directory.path()),
                    shell_quote(source.options), command));
    ASSERT_EQ(process.status, 0) << process.out << process.err;
    check(process.out + process.err);
  }
}

TEST_P(SlowVendors, VerifiesOnRusticl) {
  // With four lanes in place of eight, llvmpipe compiles BT in less than half the time.
  const std::string command =
      (get_descriptor().name.starts_with("BT") ? "LP_NATIVE_VECTOR_WIDTH=128 " : "") +
      find_vendor_tool("with-rusticl") + ' ' + get_descriptor().get_executable_name();
  const std::string index =
      trim(run_shell_command(command + " --list-devices | awk '/rusticl/ { print $1 }'").out);
  const Json report = run_and_parse_report(command + " S " + index);
  EXPECT_EQ(report["devices"][0]["platform"], "rusticl");
  EXPECT_EQ(report["variant"], "gpu");
  EXPECT_EQ(report["tuning"]["sub_groups"], 1);
  EXPECT_EQ(report["verification"]["status"], "successful");
}

TEST_P(SlowVendors, CompilesForGfx90aWithoutScratchMemory) {
  compile_offline(
      get_descriptor(), clu::DeviceModel::mi250x,
      find_vendor_tool("amdgpu-clang") + " -O3 -mcpu=gfx90a $options -S -o - $source | grep '^; '",
      [](const std::string& output) {
        const std::vector<size_t> sizes = find_numbers(output, "ScratchSize: (\\d+)");
        ASSERT_FALSE(sizes.empty());
        EXPECT_EQ(std::ranges::max(sizes), 0);
      });
}

TEST_P(SlowVendors, CompilesForXeHpcWithoutSpills) {
  compile_offline(
      get_descriptor(), clu::DeviceModel::max_1550,
      find_vendor_tool("ocloc") + " compile -device pvc -options \"$options\" -file $source",
      [](const std::string& output) { EXPECT_FALSE(contains(output, "spill")) << output; });
}

/// Small problems whose lines, tiles and buckets need several of each of class C's blocks.
const std::map<std::string, std::string> small_problems{
    {"EP", "--problem log2_pairs=20"},
    {"IS", "--problem log2_keys=20 --problem log2_key_range=16 --problem iterations=2"},
    {"FT", "--problem nx=16 --problem ny=512 --problem nz=16 --problem iterations=2"},
    {"CG", "--problem n=5003 --problem iterations=2"},
    {"MG", "--problem n=64 --problem iterations=2"},
    {"SP", "--problem grid=21x93x19 --problem iterations=2"},
    {"BT", "--problem grid=21x13x11 --problem iterations=2"},
    {"LU", "--problem grid=37x11x21 --problem iterations=2"},
    {"UA", "--problem iterations=7"},
    {"SP-MZ", "--problem grid=43x37x9 --problem zones=2x3 --problem iterations=2"},
    {"BT-MZ", "--problem grid=43x37x9 --problem zones=2x3 --problem iterations=2"},
    {"LU-MZ", "--problem grid=43x37x9 --problem zones=2x3 --problem iterations=2"}};

TEST_P(SlowVendors, ClassCConfigurationsGiveTheRightResults) {
  const std::string& arguments = small_problems.at(get_descriptor().name);
  const Json expected =
      run_on_device(get_descriptor(), arguments, get_default_device()).verification.results;
  for (const clu::DeviceModel model : {clu::DeviceModel::mi250x, clu::DeviceModel::max_1550}) {
    // The limits and the architecture are the model's, and the compiler is the default device's.
    const clu::Device present = get_default_device();
    clu::Device device = clu::make_model_device(model);
    SCOPED_TRACE(device.name);
    const auto class_c = create_instance(get_descriptor(), "C", device);
    device.handle = present.handle;
    device.quirks = present.quirks;
    device.uses_host_memory = present.uses_host_memory;
    device.sub_group_language = present.sub_group_language;
    device.architecture.instruction_set = clu::InstructionSet::generic;

    Options options = parse_arguments(get_descriptor(), arguments);
    for (const Tunable& tunable : class_c->tuning.get_tunables())
      options.job.run.tuned_values[tunable.get_name()] = tunable.value;
    const Report report = run_benchmark(
        get_descriptor(), resolve_problem(get_descriptor(), options), device, options.job.run);
    EXPECT_NE(report.status, VerificationStatus::unsuccessful);
    expect_same_results(report.verification.results, expected);
  }
}

TEST_P(SlowVendors, LeavesNoWavefrontHalfEmptyOnCdna) {
  const auto instance =
      create_instance(get_descriptor(), "C", clu::make_model_device(clu::DeviceModel::mi250x));
  for (const clu::Program& program : instance->context.get_programs()) {
    const clu::ProgramSource& source = program.get_source();
    EXPECT_GT((program.get_specification().work_group.size - 1) % 64, 32) << source.path;
    // In a line solver, only the work-items that have a system take part in the sweeps.
    for (const size_t line_count : find_numbers(source.text, "#define LINES_PER_GROUP (\\d+)")) {
      const size_t solver_count =
          line_count * find_numbers(source.text, "#define SIDE_COUNT (\\d+)").at(0) *
          find_numbers(source.text, "#define SYSTEMS_PER_LINE (\\d+)").at(0);
      EXPECT_GT((solver_count - 1) % 64, 32) << source.path;
    }
  }
}

TEST(SlowOcloc, ReportsAPlantedSpill) {
  const TemporaryDirectory directory;
  write_file(directory / "program.cl", R"(
    __attribute__((intel_reqd_sub_group_size(16))) kernel void spill(global double* x) {
      double values[100];
      _Pragma("unroll") for (int i = 0; i < 100; ++i) values[i] = x[get_global_id(0) + 4096 * i];
      barrier(CLK_GLOBAL_MEM_FENCE);
      _Pragma("unroll") for (int i = 0; i < 100; ++i) x[get_global_id(0) + 4096 * i] = values[99 - i];
    })");
  const ProcessResult process =
      run_shell_command(fmt::format("cd {}; {} compile -device pvc -file program.cl 2>&1",
                                    shell_quote(directory.path()), find_vendor_tool("ocloc")));
  EXPECT_TRUE(contains(process.out, "spilled")) << process.out;
}

TEST(SlowRusticl, NamesTheSettingThatEnablesDoublePrecision) {
  const ProcessResult process = run_shell_command(
      "RUSTICL_FEATURES= " + find_vendor_tool("with-rusticl") + " npb-ep --list-devices");
  EXPECT_TRUE(contains(process.out, "no fp64 unless you set RUSTICL_FEATURES=fp64")) << process.out;
}

}  // namespace
}  // namespace npb::test
