// How scripts/setup.sh chooses between apt and conda. The PATH has only mocks, which log their
// arguments, and the few utilities that the script needs.

#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

class SetupScript : public DirectoryTest {
 protected:
  void SetUp() override {
    for (const char* name : {"scripts/setup.sh", "environment.yml"})
      write(name, read_file(std::filesystem::path(NPB_SOURCE_DIR) / name).value());
    ASSERT_EQ(run("mkdir bin; for name in bash dirname cmp cp env grep mkdir mv nproc; do "
                  "ln -s \"$(command -v $name)\" bin; done")
                  .status,
              0);
    write_script("id", "echo 1000");
    add_mock("cmake", "echo \"CXX=${CXX##*/data/}\" >>\"$HOME/log\"");
  }

  void write_script(const std::string& name, const std::string& body) {
    write("bin/" + name, "#!/bin/sh\n" + body + '\n');
    std::filesystem::permissions(directory / ("bin/" + name), std::filesystem::perms::owner_all);
  }

  void add_mock(const std::string& name, const std::string& body = "") {
    write_script(name, fmt::format("echo \"{} $*\" >>\"$HOME/log\"\n{}", name, body));
  }

  void add_conda_mock(const std::string& name, int status = 0) {
    add_mock(name, fmt::format("mkdir -p \"$4/conda-meta\"; exit {}", status));
  }

  void add_apt_mock(bool has_all_packages) {
    add_mock("apt-get");
    write_script("dpkg-query",
                 has_all_packages ? "echo installed" : "[ \"$4\" = libfmt-dev ] || echo installed");
  }

  ProcessResult run_setup(const std::string& variables = "", const std::string& packages = "") {
    return run(fmt::format(
        ": >log; env -i HOME=\"$PWD\" PATH=\"$PWD/bin\" XDG_DATA_HOME=\"$PWD/data\" {} bash -euc "
        "'source scripts/setup.sh; install_packages {}; build_preset release' </dev/null",
        variables, packages));
  }

  /// "apt", the name of a conda tool, or "nothing".
  std::string get_installer(const std::string& variables = "", const std::string& packages = "") {
    const ProcessResult process = run_setup(variables, packages);
    EXPECT_EQ(process.status, 0) << process.err;
    for (const std::string& line : tokenize(read("log"), "\n")) {
      if (contains(line, "apt-get install")) return "apt";
      if (contains(line, " env create ")) return line.substr(0, line.find(' '));
    }
    return "nothing";
  }
};

TEST_F(SetupScript, InstallsNothingIfAptHasEveryPackage) {
  add_apt_mock(true);
  add_conda_mock("micromamba");
  EXPECT_EQ(get_installer(), "nothing");
}

TEST_F(SetupScript, PrefersAptAsRootAndWithPasswordlessSudo) {
  add_apt_mock(false);
  add_conda_mock("micromamba");
  add_mock("sudo");
  EXPECT_EQ(get_installer(), "apt");
  add_mock("sudo", "exit 1");
  write_script("id", "echo 0");
  EXPECT_EQ(get_installer(), "apt");
  EXPECT_TRUE(contains(read("log"), "--no-install-recommends libfmt-dev\n")) << read("log");
}

TEST_F(SetupScript, AsksForAPasswordOnlyWithoutACondaTool) {
  add_apt_mock(false);
  add_mock("sudo", "[ \"$1\" != -n ]");
  EXPECT_EQ(get_installer(), "apt");
  add_conda_mock("conda");
  EXPECT_EQ(get_installer(), "conda");
}

TEST_F(SetupScript, UsesTheFirstCondaToolWithoutApt) {
  add_conda_mock("hooked");
  EXPECT_EQ(get_installer("CONDA_EXE=\"$PWD/bin/hooked\""), "hooked");
  for (const char* tool : {"conda", "mamba", "micromamba"}) {
    std::filesystem::remove_all(directory / "data");
    add_conda_mock(tool);
    EXPECT_EQ(get_installer(), tool);
    EXPECT_TRUE(contains(read("log"), "CXX=npb-opencl/conda/bin/g++\n")) << read("log");
  }
}

TEST_F(SetupScript, UpdatesTheEnvironmentOnlyAfterAFailureOrAChange) {
  add_conda_mock("micromamba", 1);
  EXPECT_EQ(run_setup().status, 1);
  EXPECT_FALSE(contains(read("log"), "cmake"));
  add_conda_mock("micromamba");
  const auto is_updated = [&] {
    EXPECT_EQ(run_setup().status, 0);
    return contains(read("log"), "micromamba env update ");
  };
  EXPECT_TRUE(is_updated());
  EXPECT_FALSE(is_updated());
  write("environment.yml", read("environment.yml") + "  - ninja\n");
  EXPECT_TRUE(is_updated());
}

TEST_F(SetupScript, DiscardsOnlyTheCacheOfAnotherCompiler) {
  add_conda_mock("micromamba");
  for (const bool is_same_compiler : {false, true}) {
    write("build/CMakeCache.txt",
          fmt::format("CMAKE_CXX_COMPILER:FILEPATH={}/bin/g++\n",
                      is_same_compiler ? (directory / "data/npb-opencl/conda").string() : "/usr"));
    EXPECT_EQ(run_setup().status, 0);
    EXPECT_EQ(contains(read("log"), "--fresh"), !is_same_compiler);
  }
}

TEST_F(SetupScript, RegistersTheEnvironmentsPoclOnlyIfTheSystemHasNone) {
  add_conda_mock("micromamba");
  const std::string vendors = "data/npb-opencl/conda/etc/OpenCL/vendors/";
  write(vendors + "pocl.icd", "environment");
  for (const bool has_system_pocl : {false, true, true, false}) {
    write(vendors + "ocl-icd-system/driver.icd", has_system_pocl ? "libpocl.so.2" : "libgpu.so.1");
    EXPECT_EQ(run_setup().status, 0);
    EXPECT_EQ(read(vendors + "pocl.icd"), has_system_pocl ? "" : "environment");
  }
}

TEST_F(SetupScript, NamesWhatIsMissingIfItCannotInstall) {
  const ProcessResult without_apt = run_setup();
  EXPECT_EQ(without_apt.status, 0);
  EXPECT_TRUE(contains(without_apt.err, "equivalents of: g++ cmake")) << without_apt.err;

  add_apt_mock(false);
  const ProcessResult without_root = run_setup();
  EXPECT_EQ(without_root.status, 1);
  EXPECT_TRUE(contains(without_root.err, "apt-get install libfmt-dev\n")) << without_root.err;

  // The environment has no equivalent of a further Debian package.
  add_conda_mock("micromamba");
  EXPECT_EQ(run_setup("", "oclgrind").status, 1);
  EXPECT_EQ(get_installer(), "micromamba");
}

TEST_F(SetupScript, FollowsTheChoiceOfTheUser) {
  add_apt_mock(false);
  add_mock("sudo");
  EXPECT_TRUE(contains(run_setup("NPB_PACKAGE_MANAGER=conda").err, "None of micromamba"));
  add_conda_mock("mamba");
  EXPECT_EQ(get_installer("NPB_PACKAGE_MANAGER=none"), "nothing");
  EXPECT_EQ(get_installer("NPB_PACKAGE_MANAGER=conda"), "mamba");
  const ProcessResult process = run_setup("NPB_PACKAGE_MANAGER=yum");
  EXPECT_EQ(process.status, 2);
  EXPECT_TRUE(contains(process.err, "apt, conda or none, not 'yum'")) << process.err;
}

}  // namespace
}  // namespace npb::test
