// What users rely on in BT-MZ, SP-MZ and LU-MZ: NASA's classes, input files, reports and parts, and
// the checks of the kernels by Clang and Oclgrind.

#include "tests/support/multi_zone.hpp"

#include "common/support/file.hpp"

namespace npb::test {
namespace {

FOR_EACH_MULTI_ZONE_BENCHMARK(MultiZone);

/// NASA's tolerance of 1e-8 would accept single precision.
void expect_zone_class_verified(const std::string& command) {
  SCOPED_TRACE(command);
  const Json report = run_and_parse_report(command);
  EXPECT_EQ(report["verification"]["status"], "successful");
  EXPECT_GE(report["verification"]["checks"].size(), 10);
  for (const Json& check : report["verification"]["checks"])
    expect_close(check["value"], check["reference"], 1e-10);
}

TEST_P(MultiZone, ClassSVerifiesInTheCpuVariant) {
  expect_zone_class_verified(make_command("S --variant cpu --repeat 2"));
}

TEST_P(MultiZone, SlowClassSVerifiesInTheGpuVariant) {
  expect_zone_class_verified(make_command("S --variant gpu"));
}

TEST_P(MultiZone, SlowClassWVerifiesInBothVariants) {
  expect_zone_class_verified(make_command("W --variant cpu"));
  // On PoCL, the padding of the default width would take most of LU-MZ's time.
  expect_zone_class_verified(make_command(
      get_solver_name() == "lu"
          ? "W --variant gpu --set x_block_width=2 --set tile_depth=2 --set exchange_team_size=4"
          : "W --variant gpu"));
}

TEST_P(MultiZone, ProfileHasTheCostOfEveryKernel) {
  const Json report = run_and_parse_report(make_command("S --variant cpu --profile"));
  ASSERT_FALSE(report["kernels"].empty());
  double flops = 0;
  for (const Json& kernel : report["kernels"]) {
    EXPECT_GT(kernel["bytes"], 0) << kernel.dump();
    flops += kernel["flops"].get<double>();
  }
  EXPECT_GT(flops, 0);
}

TEST_P(MultiZone, RejectsIllegalZonesAndTooManyParts) {
  expect_error_exit(make_command("--problem grid=11x24x6"), 2, "at least 6 points a side");
  expect_error_exit(make_command("--problem zones=1x2 --problem zone_ratio=2"), 2,
                    "uneven zones need a count of at least 2");
  expect_error_exit(make_command("--problem zones=2x2 --parts 5"), 2, "use at most 4 parts");
}

TEST_P(MultiZone, InputFileSelectsTheClassValuesWithZero) {
  const TemporaryDirectory directory;
  const auto read_problem = [&](const std::string& steps, const std::string& dt,
                                const std::string& timer_line) {
    Options options;
    options.input_path = directory / "input.data";
    write_file(options.input_path,
               get_solver_name() == "lu"
                   ? fmt::format("c\nc\n1 0\nc\nc\n{}\nc\nc\n{}\nc\nc\n1.2\nc\nc\n5*1e-8\nc\nc\n{}",
                                 steps, dt, timer_line)
                   : fmt::format("{} steps\n{} dt\n{}", steps, dt, timer_line));
    return resolve_problem(get_descriptor(), options);
  };
  EXPECT_EQ(read_problem("0", "0.0d0", "1\n").class_name, "S");
  const Problem problem = read_problem("7", "2.5d-3", "");
  EXPECT_EQ(problem.class_name, "U");
  EXPECT_EQ(problem.parameters["iterations"], 7);
  EXPECT_EQ(problem.parameters["dt"], 0.0025);
  EXPECT_EQ(capture_error([&] { read_problem("-1", "0", ""); }).status(), ExitStatus::bad_input);
}

TEST_P(MultiZone, KernelsCompileWithoutWarnings) {
  const TemporaryDirectory directory;
  // The zones of SP-MZ and LU-MZ are equal in NASA's classes, and those of BT-MZ are not.
  const std::string other_zones = get_solver_name() == "bt" ? "1" : "2";
  for (const auto& [model, arguments] :
       {std::pair<clu::DeviceModel, std::string>{clu::DeviceModel::cpu_16_cores, "A"},
        {clu::DeviceModel::generic_gpu, "A --problem zone_ratio=" + other_zones}}) {
    const auto instance =
        create_instance(get_descriptor(), arguments, clu::make_model_device(model));
    for (const clu::Program& program : instance->context.get_programs()) {
      write_file(directory / "program.cl", program.get_source().text);
      const ProcessResult process = run_shell_command(
          "clang -x cl -cl-std=CL1.2 -target spir64 -fsyntax-only -Wall -Wextra -Wshadow -Wundef "
          "-Werror -Wno-unused-function " +
          shell_quote(directory / "program.cl"));
      EXPECT_EQ(process.status, 0) << process.err;
    }
  }
}

/// Runs the warm-up and one step of the two smallest zones that differ. Oclgrind exits with 0
/// whatever it finds, so its log must exist and be empty.
void expect_no_zone_findings(const std::string& executable, const std::string& gpu_arguments) {
  const TemporaryDirectory directory;
  const auto simulate = [&](const std::string& arguments) {
    SCOPED_TRACE(arguments);
    const Json report = run_and_parse_report(fmt::format(
        "oclgrind --num-threads 1 --data-races --check-api --compute-units 2 --max-wgsize 16 --log "
        "{} {} --problem grid=13x6x6 --problem zones=2x1 --problem iterations=1 {}",
        shell_quote(directory / "log"), executable, arguments));
    EXPECT_EQ(read_file(directory / "log"), "");
    return report["results"];
  };
  expect_same_results(simulate("--variant cpu --set lanes=2"),
                      simulate("--variant gpu --set x_block_width=2 " + gpu_arguments));
}

// BT-MZ differs from SP-MZ only in the pointwise functions, which the single-zone test covers.
TEST(SlowMultiZoneOclgrind, FindsNothingInSpMz) {
  expect_no_zone_findings("npb-sp-mz", "--set lines_per_group=4 --set chunk_length=4");
}

TEST(SlowMultiZoneOclgrind, FindsNothingInLuMz) {
  expect_no_zone_findings("npb-lu-mz", "--set tile_depth=2");
}

TEST(SlowMultiZoneParts, VerifyOnRanksAndOnThreads) {
  expect_zone_class_verified(make_launcher_prefix(2) + "npb-sp-mz S --variant cpu");
  expect_zone_class_verified("npb-lu-mz S --variant cpu --parts 2");
}

using MultiZoneTools = DirectoryTest;

TEST_F(MultiZoneTools, AcceptNamesWithAHyphen) {
  ASSERT_EQ(run("npb sweep --benchmarks sp-mz,LU-MZ --devices cpu --repeat 1 --out sweep").status,
            0);
  EXPECT_EQ(Json::parse(read("sweep/sp-mz.S.cpu.json"))["benchmark"], "SP-MZ");
  EXPECT_EQ(run("npb compare sweep sweep").status, 0);

  ASSERT_EQ(run("sp-mz.S.x cpu >link.log && npb run lu-mz S cpu >run.log").status, 0);
  EXPECT_TRUE(contains(read("link.log"), "   24x   24x  6") &&
              contains(read("link.log"), "zones=2x2"))
      << read("link.log");
  const std::string table = run("npb report --format csv link.log run.log").out;
  EXPECT_TRUE(contains(table, "SP-MZ,S,") && contains(table, "LU-MZ,S,")) << table;
}

}  // namespace
}  // namespace npb::test
