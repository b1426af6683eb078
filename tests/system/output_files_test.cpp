// No option that writes a file loses data.

#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

using OutputFiles = DirectoryTest;

TEST_F(OutputFiles, AppendToARedirectedDescriptor) {
  ASSERT_EQ(run("npb-is --json is.json").status, 0);
  for (const auto& [command, expected_text] : std::map<std::string, std::string>{
           {"npb-is --json /dev/stdout >>log", "\"schema_version\""},
           {"npb-is --json log >>log", "\"schema_version\""},
           {"npb-is --json /dev/fd/7 7>>log", "\"schema_version\""},
           {"npb-is --trace /dev/stderr 2>>log", "\"traceEvents\""},
           {"npb report is.json --output /dev/stdout >>log", "Benchmark  Class"}}) {
    const ProcessResult process = run("echo earlier >log; " + command + "; echo later >>log");
    EXPECT_EQ(process.status, 0) << process.err;
    const std::string log = read("log");
    EXPECT_TRUE(log.starts_with("earlier\n") && contains(log, expected_text) &&
                log.ends_with("later\n"))
        << command << '\n'
        << log;
  }
}

TEST_F(OutputFiles, MustNotCollideWithEachOtherOrAnInput) {
  ASSERT_EQ(run("printf '1\\n0.1\\n6 6 6\\n' >in; ln -s in link; ln -s new dangling; mkdir runs; "
                "npb-is --json runs/is.json")
                .status,
            0);
  const std::string report = read("runs/is.json");
  for (const char* command :
       {"npb-sp --input in --json ./in", "npb-sp --input in --trace link",
        "npb-sp --json new --trace runs/../new", "npb-sp --json new --trace dangling",
        "npb-is --reference runs/is.json --json runs/is.json"}) {
    expect_error_exit(in_directory(command), 2, "name the same file");
  }
  expect_error_exit(in_directory("npb report runs --output runs/is.json"), 2, "also an input");
  expect_error_exit(in_directory("npb compare runs runs --output runs/is.json"), 2,
                    "also an input");
  EXPECT_EQ(read("in"), "1\n0.1\n6 6 6\n");
  EXPECT_EQ(read("runs/is.json"), report);
  EXPECT_EQ(run("npb-is --json /dev/null --trace /dev/null").status, 0);
}

TEST_F(OutputFiles, NeverReplaceAKernelSource) {
  ASSERT_EQ(
      run("npb-ep --dump-kernels kernels && ln -s kernels/common/kernels/simd.clh link").status, 0);
  const std::string source = read("kernels/EP/kernels/ep.cl");
  for (const std::string output : {"--json kernels/EP/kernels/ep.cl", "--trace link"}) {
    expect_error_exit(in_directory("npb-ep --kernel-dir kernels " + output), 2,
                      "would overwrite the kernel source");
  }
  EXPECT_EQ(read("kernels/EP/kernels/ep.cl"), source);
  EXPECT_EQ(run("npb-ep --kernel-dir kernels --json kernels/report.json").status, 0);
}

TEST_F(OutputFiles, KeepTheirModeAndTheirLinks) {
  EXPECT_EQ(
      run("umask 027; touch private shared; chmod 600 private; chmod 666 shared; ln -s new link; "
          "for f in private shared link; do npb-is --json $f >/dev/null; done; "
          "stat -c %a private shared new; readlink link")
          .out,
      "600\n666\n640\nnew\n");
}

TEST_F(OutputFiles, NeedAKnownFormat) {
  ASSERT_EQ(run("npb-is --json is.json").status, 0);
  expect_error_exit(in_directory("npb report is.json --output table.xyz"), 2,
                    "table (.txt), json (.json), csv (.csv), markdown (.md), html (.html)");
  expect_error_exit(in_directory("npb compare is.json is.json --output page.html"), 2,
                    "markdown (.md), junit (.xml), latex (.tex)\n");
  EXPECT_EQ(run("npb report is.json --output table.xyz --format csv; head -c 9 table.xyz").out,
            "benchmark");
}

TEST_F(OutputFiles, OfRunScriptKeepEveryReport) {
  // A copy of the script whose setup step does nothing.
  const ProcessResult process = run(fmt::format(
      "mkdir build; ln -s \"$(dirname \"$(command -v npb)\")\" build/bin; cp {} .; "
      "echo 'root=$PWD; install_packages() {{ :; }}; build_preset() {{ echo built; }}' >setup.sh; "
      "./run.sh --help >usage; ./run.sh S cpu --json all.json --trace t.json >table; "
      "npb report all.json --format csv | grep -c ,successful,; ls t.*.json | wc -l",
      shell_quote(NPB_SOURCE_DIR "/scripts/run.sh")));
  EXPECT_EQ(process.out, fmt::format("{0}\n{0}\n", get_registry().size())) << process.err;
  EXPECT_TRUE(read("usage").starts_with("Usage: run.sh"));
  // Only EP has this parameter.
  const ProcessResult partial = run("./run.sh --problem log2_pairs=7");
  EXPECT_EQ(partial.status, 0);
  EXPECT_TRUE(contains(partial.out, "NOT RUN"));
  EXPECT_EQ(run("./run.sh --unknown").status, 2);
}

}  // namespace
}  // namespace npb::test
