// npb compare, npb report and npb devices.

#include <regex>

#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// A report as the first release wrote it, which every later one must read.
Json load_stored_report() {
  return Json::parse(read_file(NPB_SOURCE_DIR "/tests/stored/report-1.json").value());
}

class Tools : public DirectoryTest {
 protected:
  /// Saves FT class S on a CPU, with these samples and the patch applied.
  void save_report(const std::string& name, const std::vector<double>& samples,
                   const std::string& patch = "{}") {
    Json report = load_stored_report();
    report["samples"] = samples;
    report.merge_patch(Json::parse(patch));
    write(name, report.dump());
  }

  std::string make_npb_command(const std::string& arguments) {
    return in_directory("npb " + arguments);
  }

  Json run_comparison(const std::string& arguments, int status) {
    const ProcessResult process =
        run_shell_command(make_npb_command("compare --format json " + arguments));
    EXPECT_EQ(process.status, status) << arguments << process.err;
    return Json::parse(process.out);
  }

  std::string run_and_list_verdicts(const std::string& arguments, int status) {
    const Json comparison = run_comparison(arguments, status);
    std::string text;
    for (const Json& run : comparison["runs"]) text += run["verdict"].get<std::string>() + ';';
    return text;
  }

  static constexpr const char* on_gpu =
      R"({"devices": [{"name": "G", "type": "gpu", "platform": "P", "driver": "1"}]})";
};

TEST_F(Tools, DeriveVerdictsFromTheSamples) {
  save_report("base.json", {1, 1.01, 0.99});
  save_report("same.json", {1.03, 1.04, 1.02});
  save_report("slower.json", {1.1, 1.11, 1.09});
  save_report("noisy.json", {1.1, 1.4, 0.9});
  EXPECT_EQ(run_and_list_verdicts("base.json same.json", 0), "same;");
  EXPECT_EQ(run_and_list_verdicts("base.json same.json --threshold 2", 1), "slower;");
  EXPECT_EQ(run_and_list_verdicts("base.json slower.json", 1), "slower;");
  EXPECT_EQ(run_and_list_verdicts("slower.json base.json", 0), "faster;");
  EXPECT_EQ(run_and_list_verdicts("base.json noisy.json", 6), "too noisy;");
}

TEST_F(Tools, FailWhatIsWrongOrMissingAndNeverPairOtherProblems) {
  save_report("base/a.json", {1});
  save_report("wrong/a.json", {1}, R"({"verification": {"status": "unsuccessful"}, "mops": null})");
  save_report("other/a.json", {1}, R"({"class": "W"})");
  for (const auto& [side, name] :
       {std::pair{"crashed", "ft.S.cpu.failed"}, {"hung", "failure-1.txt"}})
    write(fmt::format("{}/{}", side, name),
          read_file(fmt::format(NPB_SOURCE_DIR "/tests/stored/{}", name)).value());
  EXPECT_EQ(run_and_list_verdicts("base hung", 1), "unverified;");
  EXPECT_EQ(run_and_list_verdicts("base wrong", 1), "unverified;");
  EXPECT_EQ(run_and_list_verdicts("base crashed", 1), "unverified;");
  EXPECT_EQ(run_and_list_verdicts("base other", 1), "missing;new;");

  for (const int nx : {8, 16}) {
    save_report(
        fmt::format("u{}.json", nx), {1},
        fmt::format(
            R"({{"class": "U", "problem": {{"nx": {}}}, "verification": {{"status": "not performed"}}}})",
            nx));
  }
  EXPECT_EQ(run_and_list_verdicts("u8.json u8.json", 0), "same;");
  EXPECT_EQ(run_and_list_verdicts("u8.json u16.json", 1), "missing;new;");
}

TEST_F(Tools, CompareCpuWithGpuButLikeWithLikeWhereTheyCan) {
  save_report("both/cpu.json", {8});
  save_report("both/gpu.json", {1}, on_gpu);
  save_report("gpu/gpu.json", {2}, on_gpu);
  const Json across = run_comparison("both/cpu.json gpu", 0);
  EXPECT_DOUBLE_EQ(across["geometric_mean"], 4);
  EXPECT_EQ(across["differences"][0]["what"], "device");
  EXPECT_EQ(across["differences"][0]["new"], "G");
  EXPECT_EQ(across["kernels"].size(), load_stored_report()["kernels"].size());
  EXPECT_EQ(run_and_list_verdicts("both both", 0), "same;same;");
  EXPECT_EQ(run_and_list_verdicts("both gpu", 1), "missing;slower;");
}

TEST_F(Tools, ComputeALogsTimeFromItsRate) {
  const std::string block =
      "chatter\r\n IS Benchmark Completed\r\n class_npb       =  S\r\n Time in seconds =  0.00\r\n"
      " Mop/s total     =  327.68\r\n Verification    =  SUCCESSFUL\r\n";
  write("peer/is.S.out", block);
  write("peer/notes.txt", "nothing to see");
  EXPECT_DOUBLE_EQ(run_comparison("peer peer", 0)["runs"][0]["base_seconds"], 0.002);
  write("failed.txt", std::regex_replace(block, std::regex("SUCC"), "UNSUCC"));
  EXPECT_EQ(run_and_list_verdicts("peer failed.txt", 1), "unverified;");
  ASSERT_EQ(run_shell_command("npb-is >" + shell_quote(directory / "ours")).status, 0);
  EXPECT_EQ(run_comparison("peer ours --threshold 1e9", 0)["runs"].size(), 1);
}

TEST_F(Tools, ReadAReportHoweverItWasSaved) {
  write("clean.json", load_stored_report().dump());
  ParsedJson sorted = load_stored_report();
  sorted["note"] = {{"of", "a user [[["}};
  write("saved.JSON",
        "\xEF\xBB\xBF" + std::regex_replace(sorted.dump(1, '\t'), std::regex("\n"), "\r\n"));
  for (const std::string format : {"table", "json", "csv", "markdown", "html"}) {
    const std::string clean =
        run_shell_command(make_npb_command("report clean.json --format " + format)).out;
    EXPECT_TRUE(contains(clean, "successful")) << format;
    EXPECT_EQ(run_shell_command(make_npb_command("report saved.JSON --format " + format)).out,
              clean);
  }
}

TEST_F(Tools, NameAnInvalidFile) {
  write("cut.json", load_stored_report().dump().substr(0, 300));
  write("foreign.json", R"({"name": "package"})");
  write("notes", "words");
  write("deep.json", std::string(65, '[') + std::string(65, ']'));
  write("huge.json", "");
  std::filesystem::resize_file(directory / "huge.json", pow2(26) + 1);
  save_report("newer.json", {1}, R"({"schema_version": 2})");
  save_report("negative.json", {-1});
  std::filesystem::create_directory(directory / "empty");
  for (const auto& [name, expected_text] :
       std::map<std::string, std::string>{{"cut.json", "cut.json is not valid JSON"},
                                          {"foreign.json", "foreign.json is not a report"},
                                          {"notes", "notes is neither"},
                                          {"deep.json", "deeper than 64"},
                                          {"huge.json", "larger than 64 MiB"},
                                          {"newer.json", "newer.json has schema_version 2"},
                                          {"negative.json", "negative.json is not a valid report"},
                                          {"empty", "no report in empty"},
                                          {"absent", "'absent'"}}) {
    expect_error_exit(make_npb_command("report " + name), 2, expected_text);
  }
  save_report("good.json", {1});
  expect_error_exit(make_npb_command("report good.json --output good.json"), 2, "also an input");
}

TEST_F(Tools, SkipOtherFilesInADirectoryWithANote) {
  ASSERT_EQ(
      run("mkdir d; npb-is --json d/report --trace d/trace.json >d/job.out; mkfifo d/pipe; "
          "npb report d --output d/table.json; printf '\\377\\376a\\0' >d/note.txt; ln -s . d/loop")
          .status,
      0);
  const ProcessResult process = run("npb report d d/report --format json");
  EXPECT_EQ(process.err,
            "Skipped 4 files: d/note.txt (not ASCII or UTF-8 text), d/pipe (not a regular file), "
            "d/table.json (no NPB output), d/trace.json (a trace).\n");
  const Json runs = Json::parse(process.out)["runs"];
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0]["samples"], 1);
  run("head -c 300 d/report >d/truncated");
  expect_error_exit(make_npb_command("report d"), 2, "d/truncated");
}

TEST_F(Tools, FindOurOwnKilledRunInALog) {
  ASSERT_EQ(run("mkdir d; npb-is >d/job.log; cp d/job.log base; touch d/job.failed; npb-is "
                "--repeat 1000000 >killed & "
                "until [ -s killed ]; do sleep 0.05; done; kill -9 $!; cat killed >>d/job.log")
                .status,
            0);
  EXPECT_EQ(run_and_list_verdicts("base d", 1), "same;unverified;");
}

TEST_F(Tools, PoolTheReportsOfOneHostAndCountACopyOnce) {
  ASSERT_EQ(run("mkdir a b; npb-is --json a/1; npb-is --json - >>b/2; npb-is --json - >>b/2; cp "
                "a/1 b/copy")
                .status,
            0);
  const Json runs = Json::parse(run("npb report a b --format json").out)["runs"];
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0]["samples"], 3);
}

TEST_F(Tools, CompareAReportOfTheFirstReleaseWithACurrentOne) {
  save_report("old.json", {1});
  ASSERT_EQ(run("npb-ft S cpu --profile --tag a=b --json new.json").status, 0);
  EXPECT_EQ(run_and_list_verdicts("old.json new.json --threshold 1e9", 0), "same;");
}

TEST_F(Tools, ListKernelsThatOnlyOneSideHas) {
  save_report("a.json", {1}, R"({"kernels": [{"name": "old", "seconds": 1}]})");
  save_report("b.json", {1}, R"({"kernels": [{"name": "fused", "seconds": 2}]})");
  const Json kernels = run_comparison("a.json b.json", 0)["kernels"];
  ASSERT_EQ(kernels.size(), 2);
  EXPECT_TRUE(kernels[0]["kernel"] == "fused" && kernels[0]["base_seconds"].is_null());
  EXPECT_TRUE(kernels[1]["kernel"] == "old" && kernels[1]["new_seconds"].is_null());
}

TEST_F(Tools, KeepNamesAsText) {
  save_report(
      "a.json", {1, 2},
      R"({"devices": [{"name": "=1+1,\"<script>|", "type": "<b>", "platform": "", "driver": "\u001b[2J"}]})");
  EXPECT_TRUE(contains(run_shell_command(make_npb_command("report a.json --format csv")).out,
                       R"(,"'=1+1,""<script>|",)"));
  EXPECT_TRUE(contains(run_shell_command(make_npb_command("report a.json --format markdown")).out,
                       R"(\<script\>\|)"));
  EXPECT_FALSE(contains(run_shell_command(make_npb_command("report a.json")).out, "\033"));
  ASSERT_EQ(run_shell_command(make_npb_command("report a.json --output page.html")).status, 0);
  const std::string page = read_file(directory / "page.html").value();
  EXPECT_TRUE(contains(page, "&#60;script&#62;"));
  EXPECT_FALSE(contains(page, "<script>|") || contains(page, "<b>") || contains(page, "http"));
}

TEST_F(Tools, ListDevicesAndRateProfilesAgainstThePeak) {
  const Json listing = Json::parse(run_shell_command("npb devices --measure --format json").out);
  const size_t index = get_default_device().index;
  EXPECT_EQ(listing["devices"][index]["name"], get_default_device().name);
  EXPECT_NE(listing["largest_classes"][index]["ft"], "F");
  EXPECT_EQ(listing["largest_classes"][index]["ep"], "F");

  const Json report = run_and_parse_report("npb-ft --profile");
  const Json& roof = report["devices"][0]["roof"];
  const Json& kernel = report["kernels"][0];
  const double gflops = 1e-9 * kernel["flops"].get<double>() / kernel["seconds"].get<double>();
  EXPECT_NEAR(
      kernel["share_of_roof"],
      std::max(kernel["gb_per_second"].get<double>() / roof["copy_gb_per_second"].get<double>(),
               gflops / roof["fp64_gflops"].get<double>()),
      1e-12);
}

}  // namespace
}  // namespace npb::test
