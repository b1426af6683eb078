// The installed suite, and the examples in docs/workflows.md.

#include <regex>

#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

class Workflow : public testing::Test {
 protected:
  /// Everything runs from a fresh install, with nothing of the build tree on the PATH.
  void SetUp() override {
    ASSERT_EQ(
        run_shell_command(fmt::format("cmake --install {}/.. --prefix {}", shell_quote(NPB_BIN_DIR),
                                      shell_quote(directory / "usr")))
            .status,
        0);
  }

  ProcessResult run(const std::string& script) {
    return run_shell_command(
        fmt::format("cd {} && PATH=\"$PWD/usr/bin:${{PATH#*:}}\" && set -e && {}\n",
                    shell_quote(directory.path()), script));
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    return read_file(directory / name).value_or("");
  }

  TemporaryDirectory directory;
};

TEST_F(Workflow, SlowExamplesOfTheManualRun) {
  const std::string page = read_file(NPB_SOURCE_DIR "/docs/workflows.md").value();
  const std::regex example("```sh\n([^`]*)```");
  std::string script;
  for (std::sregex_iterator match(page.begin(), page.end(), example), end; match != end; ++match)
    script += (*match)[1];
  // Scaled down to a shared machine without a GPU, where no timing can be relied on.
  for (const auto& [from, to] :
       {std::pair{"--classes \\S+", "--classes S --benchmarks ep,is --repeat-budget 0.3"},
        {"npb sweep.*--devices each", "POCL_DEVICES='pthread pthread' $&"},
        {"mpirun -np \\{ranks\\}' --ranks \\S+",
         "mpirun --allow-run-as-root --oversubscribe -np {ranks}' --ranks 1,2"},
        {"--duration \\d+", "--duration 0.2"},
        {"gpu", "cpu"},
        {" C ", " S "},
        {"--threshold \\d+", "--threshold 1e9"},
        {"--tune", "--tune --tune-budget 1"}}) {
    script = std::regex_replace(script, std::regex(from), to);
  }
  const ProcessResult process = run(script);
  EXPECT_EQ(process.status, 0) << process.err;
  EXPECT_TRUE(contains(process.out, "Passed: 2 same")) << process.out;
  EXPECT_TRUE(contains(read("figures.html"), "<h2>Time by kernel"));
  EXPECT_TRUE(contains(read("table.csv"), "\nIS,S,"));
  EXPECT_TRUE(contains(read("table.tex"), "\\begin{tabular}"));
  EXPECT_TRUE(contains(read("junit.xml"), "failures=\"0\""));
  EXPECT_TRUE(contains(read("history.svg"), "9c1e"));
  EXPECT_TRUE(contains(read("scaling.svg"), "Efficiency"));
  EXPECT_TRUE(contains(read("roofline.svg"), "generate_gaussian_pairs"));
  EXPECT_TRUE(Json::parse(read("burn-in/node001/is.S.1.json")).contains("burn_in"));
  EXPECT_EQ(Json::parse(read("trace.json"))["traceEvents"].back()["name"], "checksum");
}

TEST_F(Workflow, NasasNamesChooseTheClass) {
  EXPECT_EQ(run_and_parse_report("is.W.x")["class"], "W");
  EXPECT_EQ(Json::parse(run("usr/libexec/npb-opencl/is.W.x --json -").out)["class"], "W");
}

TEST_F(Workflow, InstallsManPagesCompletionsAndTheReframeTest) {
  for (const char* name :
       {"man/man1/npb.1", "man/man1/npb-ft.1", "man/man1/npb-sweep.1",
        "bash-completion/completions/npb-ft", "zsh/site-functions/_npb",
        "fish/vendor_completions.d/npb-sweep.fish", "npb-opencl/reframe/npb_opencl.py"})
    EXPECT_NE(read(std::string("usr/share/") + name), "") << name;
}

TEST_F(Workflow, PackageHasItsDependenciesItsCopyrightAndItsTrueSize) {
  const ProcessResult process =
      run("DPKG_DEB_COMPRESSOR_TYPE=none cpack -B . --config " + shell_quote(NPB_BIN_DIR) +
          "/../CPackConfig.cmake >&2; dpkg-deb -f *.deb Depends; dpkg-deb -c *.deb");
  for (const char* expected_text :
       {"libopencl1", "pocl-opencl-icd | opencl-icd", "./usr/bin/npb-sweep",
        "ft.B.x -> ../../bin/npb-ft", "./usr/share/doc/npb-opencl/copyright",
        "./usr/share/man/man1/npb-ft.1.gz", "./usr/share/zsh/vendor-completions/_npb"}) {
    EXPECT_TRUE(contains(process.out, expected_text))
        << expected_text << process.out << process.err;
  }
  const double archive_kibibytes =
      std::stod(run("dpkg-deb --fsys-tarfile *.deb | wc -c").out) / 1024;
  EXPECT_NEAR(std::stod(run("dpkg-deb -f *.deb Installed-Size").out), archive_kibibytes,
              0.05 * archive_kibibytes);
  EXPECT_TRUE(contains(run("dpkg-deb -x *.deb unpacked; unpacked/usr/bin/npb run is cpu").out,
                       " SUCCESSFUL"));
}

}  // namespace
}  // namespace npb::test
