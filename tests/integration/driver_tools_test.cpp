// --check-against, --dump-kernels, --build-options and --build-log.

#include "tests/support/suite.hpp"

namespace npb::test {
namespace {

using SlowCheckAgainst = BenchmarkVariantTest;
INSTANTIATE_FOR_EACH_BENCHMARK_VARIANT(SlowCheckAgainst);

TEST_P(SlowCheckAgainst, AcceptsACorrectDeviceAndNamesAPlantedFault) {
  const Json report = run_and_parse_report(get_command() + "S --check-against cpu");
  EXPECT_GT(report["checked_against"]["launches"], 4);
  EXPECT_EQ(report["verification"]["status"], "successful");

  const TemporaryDirectory directory;
  const Mutation& mutation = get_test_case().mutation;
  mutation.write_source(directory.path());
  const ProcessResult process = run_shell_command(
      get_command() + "S --check-against cpu --kernel-dir " + shell_quote(directory.path()));
  EXPECT_EQ(process.status, 1);
  EXPECT_EQ(process.out, "");
  // EP's first launch is the warm-up, which generates nothing.
  const int launch = report["benchmark"] == "EP" ? 2 : 1;
  EXPECT_TRUE(contains(process.err, fmt::format(" differs in its launch {},", launch)))
      << process.err;
  if (report["variant"] == "cpu") return;
  EXPECT_TRUE(contains(process.err, "the kernel " + mutation.kernel + " of") &&
              contains(process.err, "the buffer '" + mutation.buffer + "'"))
      << process.err;
}

using DriverTools = DirectoryTest;

TEST_F(DriverTools, CheckAgainstNamesALaterLaunch) {
  Mutation{"CG/kernels/vectors.clh", "beta * p[", "(step == 2 ? 1.000001 : 1) * beta * p["}
      .write_source(directory.path());
  const ProcessResult process = run("npb-cg --variant gpu --check-against cpu --kernel-dir .");
  EXPECT_EQ(process.status, 1);
  EXPECT_TRUE(
      contains(
          process.err,
          "the kernel update_search_direction of CG/kernels/vectors.cl differs in its launch 3,") &&
      contains(process.err, "'vector p'"))
      << process.err;
}

TEST_F(DriverTools, RejectInvalidCombinations) {
  expect_error_exit("npb-ep --check-against 99", 3, "there is no device 99");
  expect_error_exit("npb-ep --check-against 0,0", 2, "takes one device");
  expect_error_exit("npb-ep --check-against fast", 2, "unknown device 'fast'");
  expect_error_exit("npb-ep --check-against cpu --parts 2", 2, "works on one part");
  expect_error_exit("npb-ep --tune --build-options -w", 2, "excludes");
  expect_error_exit("npb-ep --build-options --no-such-option", 2,
                    "rejects --build-options '--no-such-option'");
  expect_error_exit("npb-ep --dump-kernels /dev/null/kernels", 5, "cannot create the directory");
}

TEST_F(DriverTools, DumpHasTheExactProgramsAndServesAsAKernelDirectory) {
  ASSERT_EQ(
      run("npb-ep --variant gpu --build-options '-DFIRST=1  -DSECOND' --dump-kernels dump").status,
      0);
  const auto instance = create_instance(ep::get_descriptor(), "--variant gpu");
  const clu::ProgramSource& source = instance->context.get_programs().back().get_source();
  EXPECT_EQ(run("cat dump/programs/*/2-ep.cl").out, source.text);
  EXPECT_EQ(run("cat dump/programs/*/2-ep.options").out, source.options + " -DFIRST=1 -DSECOND\n");

  EXPECT_EQ(run("npb-ep --variant gpu --kernel-dir dump").status, 0);
  run("sed -i s/M_LN2/0.6931/ dump/common/kernels/elementary.clh");
  EXPECT_EQ(run("npb-ep --variant gpu --kernel-dir dump").status, 1);
}

TEST_F(DriverTools, DumpNeverOverwritesAnEditedSource) {
  ASSERT_EQ(run("npb-ep --dump-kernels dump && npb-ep --dump-kernels dump --parts 2").status, 0);
  // The two parts share their programs.
  EXPECT_EQ(run("ls dump/programs | wc -l").out, "2\n");
  const std::string edited = read("dump/EP/kernels/ep.cl") + "\n";
  write("dump/EP/kernels/ep.cl", edited);
  expect_error_exit(in_directory("npb-ep --dump-kernels dump"), 2,
                    "would overwrite dump/EP/kernels/ep.cl");
  EXPECT_EQ(run("npb-ep --dump-kernels dump --kernel-dir dump").status, 0);
  EXPECT_EQ(read("dump/EP/kernels/ep.cl"), edited);
}

TEST_F(DriverTools, DumpPrecedesAFailingBuild) {
  EXPECT_EQ(run("npb-ep --build-options -Dpartial_sum=+ --dump-kernels dump").status, 5);
  EXPECT_TRUE(contains(run("cat dump/programs/*/2-ep.cl").out, "generate_gaussian_pairs"));
}

TEST_F(DriverTools, BuildLogShowsWarningsAndKeepsTheJsonClean) {
  write("fill.cl",
        "#warning planted\n" + std::string(get_embedded_files().at("common/kernels/fill.cl")));
  EXPECT_FALSE(contains(run("npb-ep --kernel-dir .").err, "planted"));
  const ProcessResult process = run("npb-ep --kernel-dir . --build-log --json -");
  expect_valid(Json::parse(process.out));
  EXPECT_TRUE(contains(process.err, "Build log of EP/kernels/ep.cl") &&
              contains(process.err, "planted"))
      << process.err;
}

TEST_F(DriverTools, ReportsRecordBuildOptionsAndAreNotPooledAcrossThem) {
  ASSERT_EQ(run("npb-ep --json plain.json && npb-ep --build-options -cl-mad-enable --json mad.json "
                ">mad.log")
                .status,
            0);
  EXPECT_EQ(Json::parse(read("mad.json"))["build_options"], "-cl-mad-enable");
  for (const std::string file : {"mad.json", "mad.log"}) {
    const std::string table = run("npb report --format csv plain.json " + file).out;
    EXPECT_TRUE(contains(table, "build_options") && contains(table, "-cl-mad-enable")) << table;
  }
}

}  // namespace
}  // namespace npb::test
