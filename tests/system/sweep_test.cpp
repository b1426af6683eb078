// npb sweep, through npb-sweep.

#include "common/support/statistics.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

class Sweep : public DirectoryTest {
 protected:
  /// The sweep runs the executables in its own directory, where a test can replace them.
  void SetUp() override {
    ASSERT_EQ(run("mkdir bin; bin=$(dirname \"$(command -v npb)\"); cp \"$bin\"/npb "
                  "\"$bin\"/npb-sweep bin; "
                  "ln -s \"$bin\"/npb-?? \"$bin\"/npb-*-mz bin")
                  .status,
              0);
  }

  static std::string make_command(const std::string& arguments) {
    return "bin/npb-sweep --benchmarks is --devices cpu --repeat 3 --out out " + arguments;
  }
  ProcessResult run_sweep(const std::string& arguments = "") {
    return run(make_command(arguments));
  }

  void replace_executable(const std::string& name, const std::string& script) {
    std::filesystem::remove(directory / ("bin/" + name));
    write("bin/" + name, "#!/bin/sh\n" + script + '\n');
    std::filesystem::permissions(directory / ("bin/" + name), std::filesystem::perms::owner_all);
  }

  void patch_report(const std::string& name, const std::string& pointer, const Json& value) {
    Json report = Json::parse(read(name));
    report[Json::json_pointer(pointer)] = value;
    write(name, report.dump());
  }

  std::string list_files(const std::string& name = "out") {
    return run("echo $(ls -A " + name + ')').out;
  }
};

TEST_F(Sweep, KeepsTheTraceOfEveryRun) {
  std::filesystem::create_directory(directory / "traces");
  const std::string two_runs =
      "bin/npb-sweep --benchmarks ep,is --devices cpu --repeat 1 --overwrite -- ";
  ASSERT_EQ(run(two_runs + "--trace traces/a.json").status, 0);
  ASSERT_EQ(run(two_runs + "--trace=traces/b").status, 0);
  ASSERT_EQ(run_sweep("-- --trace traces/single.json").status, 0);
  EXPECT_EQ(list_files("traces"),
            "a.ep.S.cpu.json a.is.S.cpu.json b.ep.S.cpu b.is.S.cpu single.json\n");
  EXPECT_TRUE(contains(read("traces/a.ep.S.cpu.json"), "generate_gaussian_pairs"));
  expect_error_exit(in_directory(make_command("--overwrite -- --trace ./out/is.S.cpu.json")), 2,
                    "the name of a run's file");
}

TEST_F(Sweep, RunsSeveralProcessesByDefaultAndReportsOneRun) {
  ASSERT_EQ(run("bin/npb-sweep --benchmarks is --out out -- --tag a=b").status, 0);
  const Json report = Json::parse(read("out/is.S.cpu.json"));
  expect_valid(report);
  const std::vector<size_t> counts = report["samples_per_process"];
  EXPECT_GE(counts.size(), 7);
  EXPECT_EQ(report["samples"].size(), std::reduce(counts.begin(), counts.end()));
  EXPECT_EQ(report["seconds"], compute_median(report["samples"]));
  EXPECT_NEAR(report["mops"].get<double>() * report["seconds"].get<double>(), 0.65536, 1e-12);
  const Json runs = Json::parse(run("npb report out/is.S.cpu.* --format json").out)["runs"];
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0]["samples"], report["samples"].size());
  EXPECT_EQ(runs[0]["tag.a"], "b");
}

TEST_F(Sweep, TestsEachDeviceAndNoticesOneThatHasVanished) {
  const std::string two_devices = "POCL_DEVICES='pthread pthread' ";
  ASSERT_EQ(run(two_devices + make_command("--devices each")).status, 0);
  EXPECT_EQ(list_files(), "is.S.0.json is.S.0.log is.S.1.json is.S.1.log\n");
  const ProcessResult fleet = run("npb compare --fleet out --threshold 1e9 --format json");
  EXPECT_EQ(fleet.status, 0) << fleet.err;
  EXPECT_EQ(Json::parse(fleet.out)["fleet"].size(), 2);

  expect_error_exit(in_directory(make_command("--devices each")), 2,
                    "cannot resume with out/is.S.1.json");
  EXPECT_EQ(run_sweep("--devices each --overwrite").status, 0);
  EXPECT_EQ(list_files(), ".stale is.S.0.json is.S.0.log\n");
}

TEST_F(Sweep, RunsConcurrentDevicesTogetherAndStopsOnlyTheOneThatHangs) {
  // Device 0 goes on only once device 1 has started, and that hangs.
  replace_executable("npb-is",
                     "touch started.$2; [ $2 = 1 ] && exec sleep 100\n"
                     "until [ -e started.1 ]; do sleep 0.05; done; exec npb-is \"$@\"");
  run("npb-is S cpu");
  EXPECT_EQ(run("POCL_DEVICES='pthread pthread' " +
                make_command("--devices each --concurrent --timeout 5"))
                .status,
            1);
  EXPECT_EQ(list_files(), "is.S.0.json is.S.0.log is.S.1.failed is.S.1.log\n");
  expect_error_exit(in_directory(make_command("--devices cpu,0 --concurrent")), 2,
                    "would share device 0");
}

TEST_F(Sweep, SlowRunsAScalingStudyThroughALauncher) {
  std::string launcher = make_launcher_prefix(1);
  launcher.replace(launcher.rfind('1'), 1, "{ranks}");
  const std::string arguments = "--benchmarks mg --ranks 1,2,3 --launcher " +
                                shell_quote(launcher) +
                                " -- --problem n=4 --tag 'text=$(touch injected)'";
  const ProcessResult process = run_sweep(arguments);
  ASSERT_EQ(process.status, 0) << process.err;
  EXPECT_TRUE(contains(process.out, "Skipped MG S cpu, 3 ranks: cannot split")) << process.out;
  EXPECT_EQ(list_files(),
            "mg.S.cpu.np1.json mg.S.cpu.np1.log mg.S.cpu.np2.json mg.S.cpu.np2.log\n");
  const Json report = Json::parse(read("out/mg.S.cpu.np2.json"));
  expect_valid(report);
  EXPECT_EQ(report["processes"], 2);
  EXPECT_EQ(report["tags"]["text"], "$(touch injected)");
  EXPECT_TRUE(contains(run_sweep(arguments).err, "2 ranks: not performed (kept from before)"));
}

TEST_F(Sweep, FailsARunThatItsLauncherDidNotSplit) {
  EXPECT_EQ(run_sweep("--launcher 'env RANKS={ranks}' --ranks 2").status, 1);
  EXPECT_TRUE(read("out/is.S.cpu.np2.failed")
                  .starts_with("not launched: the run had 1 MPI ranks and not 2"));
  expect_error_exit(in_directory(make_command("--launcher absent-launcher")), 5,
                    "through 'absent-launcher' failed");
}

TEST_F(Sweep, SkipsWhatCannotRunAndFailsIfNothingDid) {
  const ProcessResult process =
      run_sweep("--benchmarks is,ft --classes s,F --devices cpu,accelerator --out 'a b'");
  EXPECT_EQ(process.status, 0) << process.err;
  for (const char* text :
       {"IS F cpu: unknown class", "FT F cpu: the problem needs", "FT S accelerator: there is no"})
    EXPECT_TRUE(contains(process.out, std::string("Skipped ") + text)) << process.out;
  EXPECT_EQ(Json::parse(read("a b/ft.S.cpu.json"))["samples"].size(), 3);
  EXPECT_EQ(run_sweep("--devices accelerator").status, 1);
}

TEST_F(Sweep, RejectsBadArgumentsBeforeAnyRun) {
  for (const auto& [arguments, expected_text] : std::map<std::string, std::string>{
           {"--benchmarks xx", "unknown benchmark 'xx'; use ep is"},
           {"--classes Z", "unknown class 'Z'"},
           {"--ranks 2", "require each other"},
           {"--launcher 'mpirun -np {ranks}'", "require each other"},
           {"--launcher {ranks} --ranks 0", "positive integers"},
           {"--launcher srun --devices each", "excludes"},
           {"--classes ''", "needs a value"},
           {"--devices ../x", "unknown device"},
           {"--repeat 0", "--repeat must be"},
           {"--timeout -1", "--timeout"},
           {"--benchmarks is,ep -- --problem iterations=3", "unknown problem key 'iterations'"},
           {"-- --json other", "--json"}}) {
    expect_error_exit(in_directory(make_command(arguments)), 2, expected_text);
  }
  EXPECT_FALSE(std::filesystem::exists(directory / "out"));
}

TEST_F(Sweep, RecordsFailuresAndGoesOn) {
  replace_executable("npb-bt", "kill -SEGV $$");
  replace_executable("npb-sp", "sleep 100");
  replace_executable("npb-ep", "exec npb-ep \"$@\" --kernel-dir broken");
  run("mkdir broken; sed 's/M_LN2/0.6931/' " +
      shell_quote(NPB_SOURCE_DIR "/common/kernels/elementary.clh") + " >broken/elementary.clh");
  EXPECT_EQ(run_sweep("--benchmarks sp --timeout 0.2").status, 1);
  const ProcessResult process = run_sweep("--benchmarks sp,ep,bt,is");
  EXPECT_EQ(process.status, 1);
  EXPECT_TRUE(read("out/sp.S.cpu.failed").starts_with("hung: stopped after 0.2 s\n"));
  EXPECT_TRUE(read("out/bt.S.cpu.failed").starts_with("crashed: signal 11"));
  EXPECT_TRUE(contains(read("out/ep.S.cpu.log"), "UNSUCCESSFUL"));
  EXPECT_TRUE(contains(read("out/is.S.cpu.json"), "\"successful\""));
  EXPECT_TRUE(contains(process.out, "FAILED EP S cpu")) << process.out;
  EXPECT_TRUE(contains(run("npb compare out out").out, "FAILED: 1 same, 3 unverified"));
}

TEST_F(Sweep, FailsARunWhoseProcessesDisagree) {
  replace_executable(
      "npb-ep", "echo >>count; exec npb-ep \"$@\" --problem log2_pairs=$((8 + $(wc -l <count)))");
  EXPECT_EQ(run_sweep("--benchmarks ep --repeat auto").status, 1);
  EXPECT_TRUE(read("out/ep.S.cpu.failed").starts_with("inconsistent: accepted_pairs is "));
}

TEST_F(Sweep, ResumesAfterAnInterruptionAndOverwritesOnlyWhenAsked) {
  replace_executable("npb-ep", ": >started; exec sleep 100");
  const std::string command = make_command("--benchmarks is,ep");
  const ProcessResult interrupted =
      run(command + " & while [ ! -e started ]; do sleep 0.05; done; " + command +
          "; kill $!; wait $!");
  EXPECT_EQ(interrupted.status, 130);
  EXPECT_TRUE(contains(interrupted.err, "another sweep is writing to 'out'")) << interrupted.err;
  EXPECT_EQ(list_files(), "is.S.cpu.json is.S.cpu.log\n");

  replace_executable("npb-ep", "exec npb-ep \"$@\"");
  const std::string first = read("out/is.S.cpu.json");
  EXPECT_TRUE(contains(run(command).err,
                       "IS S cpu: successful (kept from before)\n[2/2] EP S cpu: successful\n"));
  EXPECT_EQ(read("out/is.S.cpu.json"), first);
  EXPECT_EQ(run(command + " --overwrite").status, 0);
  EXPECT_NE(read("out/is.S.cpu.json"), first);
}

TEST_F(Sweep, KeepsAnInterruptedBurnInUntilItHasBeenRepeated) {
  // The first line of progress shows that the burn-in has started.
  replace_executable("npb-is",
                     "trap 'wait $child; exit' TERM\n"
                     "npb-is S cpu --json /dev/fd/3 --duration 20 2>progress & child=$!\n"
                     "until [ -s progress ]; do sleep 0.05; done; kill $PPID; wait");
  const std::string command =
      "bin/npb-sweep --benchmarks is --devices cpu --out out -- --duration 0.2";
  EXPECT_EQ(run(command).status, 130);
  EXPECT_EQ(Json::parse(read("out/is.S.cpu.json"))["interrupted"], true);

  replace_executable("npb-is", "exec npb-is \"$@\"");
  EXPECT_EQ(run(command).err, "[1/1] IS S cpu: successful\n");
  EXPECT_FALSE(Json::parse(read("out/is.S.cpu.json")).contains("interrupted"));
}

TEST_F(Sweep, NeitherReusesNorDestroysARunFromOtherConditions) {
  ASSERT_EQ(run_sweep().status, 0);
  const std::string name = "out/is.S.cpu.json";
  const std::string original = read(name);
  const auto expect_conflict = [&](const std::string& command, const std::string& difference) {
    const std::string before = read(name);
    expect_error_exit(in_directory(command), 2, "cannot resume with " + name + ": " + difference);
    EXPECT_EQ(read(name), before);
    write(name, original);
  };
  expect_conflict(make_command("--repeat 4"), "its --repeat");
  expect_conflict(make_command("-- --variant gpu"), "its list of options");
  expect_conflict("mkdir none; env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=none " + make_command(""),
                  "its device");
  for (const auto& [pointer, difference] :
       std::map<std::string, std::string>{{"/context/host", "its host is \"other\""},
                                          {"/version", "its version"},
                                          {"/devices/0/driver", "its driver"},
                                          {"/devices/0/uuid", "its list of devices"},
                                          {"/samples", "it is corrupt"}}) {
    patch_report(name, pointer, "other");
    expect_conflict(make_command(""), difference);
  }
}

TEST_F(Sweep, LeavesNothingStaleWithOverwrite) {
  ASSERT_EQ(run_sweep("--benchmarks is,ep,mg,ft").status, 0);
  run("cp -r out base; cp out/is.S.cpu.json out/is.S.accelerator.json; echo mine >out/notes.log");
  patch_report("out/is.S.accelerator.json", "/devices/0/type", "accelerator");
  patch_report("out/mg.S.cpu.json", "/devices/0/driver", "old");
  replace_executable("npb-ep", "exit 4");
  const ProcessResult process =
      run("bin/npb-sweep --benchmarks is,ep --repeat 3 --out out --overwrite");
  EXPECT_EQ(process.status, 0) << process.err;
  EXPECT_EQ(list_files("out | grep -v gpu"),
            ".stale ft.S.cpu.json ft.S.cpu.log is.S.cpu.json is.S.cpu.log notes.log\n");
  EXPECT_EQ(list_files("out/.stale"),
            "ep.S.cpu.json ep.S.cpu.log is.S.accelerator.json mg.S.cpu.json mg.S.cpu.log\n");
  EXPECT_TRUE(contains(run("npb compare base out --threshold 1e9").out, "2 missing"));
}

TEST_F(Sweep, DoesNotResumeWithWhatAnInterruptedOverwriteWasToReplace) {
  ASSERT_EQ(run_sweep().status, 0);
  const std::string old_report = read("out/is.S.cpu.json");
  replace_executable("npb-is", "kill $PPID; exec sleep 100");
  EXPECT_EQ(run_sweep("--overwrite").status, 130);
  replace_executable("npb-is", "exec npb-is \"$@\"");
  EXPECT_EQ(run_sweep().err, "[1/1] IS S cpu: successful\n");
  EXPECT_EQ(read("out/.stale/is.S.cpu.json"), old_report);
}

TEST_F(Sweep, DoesNotResumeAfterAKernelWasEdited) {
  run("mkdir kernels; cp " + shell_quote(NPB_SOURCE_DIR "/common/kernels/fill.cl") + " kernels");
  ASSERT_EQ(run_sweep("-- --kernel-dir kernels").status, 0);
  expect_error_exit(
      in_directory("echo >>kernels/fill.cl; " + make_command("-- --kernel-dir kernels")), 2,
      "--kernel-dir sources");
}

TEST_F(Sweep, TreatsTheTimerFlagAsTheProfileOption) {
  ASSERT_EQ(run_sweep("-- --profile").status, 0);
  EXPECT_TRUE(contains(run("NPB_TIMER_FLAG=1 " + make_command("")).err, "kept from before"));
  expect_error_exit(in_directory(make_command("")), 2, "list of options");
}

TEST_F(Sweep, KeepsTheOldReportWhenItCannotWriteTheNewOne) {
  ASSERT_EQ(run_sweep().status, 0);
  const std::string report = read("out/is.S.cpu.json");
  // The limit, 2 KiB, is lifted again for the benchmark.
  replace_executable("npb-is", "ulimit -S -f unlimited; exec npb-is \"$@\"");
  for (const char* arguments : {"--overwrite", "--overwrite --repeat 4"}) {
    expect_error_exit(in_directory("ulimit -S -f 4; " + make_command(arguments)), 5,
                      "cannot write");
    EXPECT_EQ(read("out/is.S.cpu.json"), report);
    EXPECT_EQ(list_files(), "is.S.cpu.json is.S.cpu.log\n");
  }
}

TEST_F(Sweep, SkipsABenchmarkThatCannotBeSplit) {
  const ProcessResult process = run_sweep("--benchmarks ua,is -- --parts 3");
  EXPECT_EQ(process.status, 0) << process.err;
  EXPECT_TRUE(contains(process.out, "Skipped UA S cpu: UA runs on one device")) << process.out;
  EXPECT_EQ(list_files(), "is.S.cpu.json is.S.cpu.log\n");
}

TEST_F(Sweep, RejectsAnMpiLauncher) {
  expect_error_exit(in_directory(make_launcher_prefix(2) + make_command("")), 2, "--launcher");
  EXPECT_FALSE(std::filesystem::exists(directory / "out"));
  EXPECT_EQ(run("SLURM_STEP_NUM_TASKS=2 " + make_command("-- --parts 1")).status, 0);
}

}  // namespace
}  // namespace npb::test
