// What is particular to npb-ua: its rules for a problem, its input file, its rate and its profile.

#include <regex>

#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using UaExecutable = DirectoryTest;

TEST_F(UaExecutable, RefusesToBeSplit) {
  expect_error_exit("npb-ua --parts 2", 2,
                    "UA runs on one device and cannot be split into 2 parts");
  expect_error_exit("npb-ua --weights 1,2,1", 2, "cannot be split into 3 parts");
  const ProcessResult process = run(make_launcher_prefix(2) + "npb-ua");
  EXPECT_EQ(process.status, 2);
  EXPECT_TRUE(contains(process.err, "cannot be split into 2 parts")) << process.err;
}

TEST_F(UaExecutable, NamesTheRuleThatAProblemViolates) {
  // The source leaves the cube between the steps 80 and 85.
  expect_error_exit("npb-ua --problem iterations=86", 2, "must touch the cube at every adaptation");
  EXPECT_EQ(run("npb-ua --problem iterations=85 --list-tunables").status, 0);
  for (const std::string radius : {"0", "1e-300", "0.001"})
    expect_error_exit("npb-ua --problem source_radius=" + radius, 2, "must heat a node in step 1");
  expect_error_exit("npb-ua --problem adapt_interval=0", 2, "adapt_interval must be an integer");
  expect_error_exit("npb-ua --problem refinement_levels=20", 4, "indices of 32 bits");
}

TEST_F(UaExecutable, ReadsTheInputFileAndCountsTheElementsOfEachStep) {
  write("inputua.data", "5  interval\n11 steps\n3\n0.4d-1  radius\n");
  const Json report = run_and_parse_report(in_directory("npb-ua S cpu --input inputua.data"));
  EXPECT_EQ(report["class"], "U");
  EXPECT_EQ(report["verification"]["status"], "not performed");
  EXPECT_EQ(report["problem"]["cg_iterations"], 3);
  EXPECT_EQ(report["results"]["elements"], 246);
  // A step that ends with an adaptation counts the new mesh.
  expect_close(1e6 * report["mops"].get<double>() * report["seconds"].get<double>(),
               125 * (3 + 1) * (4 * 141 + 5 * 134 + 2 * 246), 1e-12);
}

TEST_F(UaExecutable, PrintsTheResultBlockAndProfilesEveryKernel) {
  const ProcessResult process = run("ua.S.x cpu --profile --json report.json");
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_TRUE(std::regex_search(process.out, std::regex(R"(Size += +4\n Iterations += +50\n)")));
  EXPECT_TRUE(contains(process.out, " coll. point advanced\n"));
  const Json report = Json::parse(read("report.json"));
  expect_close(1e6 * report["mops"].get<double>() * report["seconds"].get<double>(),
               125 * 11 * 9080, 1e-12);
  EXPECT_EQ(report["kernels"].size(), 13);
  for (const Json& kernel : report["kernels"]) {
    const bool only_numbers = kernel["name"] == "number_unknowns";
    EXPECT_GT(kernel["bytes"], 0) << kernel["name"];
    EXPECT_EQ(kernel["flops"] == 0, only_numbers) << kernel["name"];
    // Every adaptation is timed.
    if (only_numbers) {
      EXPECT_EQ(kernel["launches"], 9);
    }
  }
}

}  // namespace
}  // namespace npb::test
