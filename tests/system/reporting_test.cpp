// npb report: --by, scaling, energy, LaTeX, SVG and the HTML page.

#include <unistd.h>

#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

class Reporting : public DirectoryTest {
 protected:
  /// Saves a report of 1000 million operations in the directory "runs", with `patch` applied.
  void save_run(double seconds, const std::string& patch = "{}") {
    Json report = Json::parse(R"({"schema_version": 1, "benchmark": "FT", "class": "S",
      "problem": {}, "devices": [{"name": "cpu0", "type": "cpu"}], "context": {"host": "a"},
      "verification": {"status": "successful"}})");
    report["seconds"] = seconds;
    report["samples"] = {0.99 * seconds, seconds, 1.01 * seconds};
    report["mops"] = 1000 / seconds;
    report.merge_patch(Json::parse(patch));
    write(fmt::format("runs/{}.json", report_count_++), report.dump());
  }

  std::string run_report(const std::string& arguments) {
    const ProcessResult process = run("npb report runs " + arguments);
    EXPECT_EQ(process.status, 0) << arguments << process.err;
    return process.out;
  }

  Json run_json_report(const std::string& arguments) {
    return Json::parse(run_report("--format json " + arguments));
  }

  /// The figure's text, as an XML parser reads it.
  std::string read_figure_text(const std::string& arguments) {
    run_report("--output figure.svg " + arguments);
    const ProcessResult process = run("xmllint --nonet --xpath 'string(/*)' figure.svg");
    EXPECT_EQ(process.status, 0) << arguments << process.err;
    return process.out;
  }

  void expect_bad_input(const std::string& arguments, const std::string& expected_text) {
    expect_error_exit(in_directory("npb report runs " + arguments), 2, expected_text);
  }

 private:
  size_t report_count_ = 0;
};

TEST_F(Reporting, ByDeviceGivesRatiosAndNamesWhatFollows) {
  save_run(2, R"({"tuning": {"tile": 1}})");
  save_run(0.5, R"({"devices": [{"name": "gpu0", "type": "gpu", "driver": "580"}],
                    "context": {"host": "b"}, "tuning": {"tile": 8}})");
  const Json report = run_json_report("--by device");
  ASSERT_EQ(report["runs"].size(), 1);
  EXPECT_EQ(report["runs"][0]["seconds.cpu0"], 2);
  EXPECT_EQ(report["runs"][0]["ratio.gpu0"], 0.25);
  EXPECT_EQ(report["columns"][1]["host"], "b");
  EXPECT_TRUE(contains(run_report("--by device"), "also differ in: type, driver, host, tuning."));
  EXPECT_EQ(run_json_report("--by device --baseline gpu0")["runs"][0]["ratio.cpu0"], 4);
  EXPECT_EQ(run_json_report("--by tuning.tile --metric mops")["runs"][0]["mops.8"], 2000);
  EXPECT_TRUE(contains(read_figure_text("--by device"), "gpu0: 0.25"));
}

std::string make_peer_log(const std::string& benchmark, double seconds,
                          const std::string& verification = "SUCCESSFUL") {
  return fmt::format(
      " {} Benchmark Completed.\n Class = S\n Time in seconds = {:.6f}\n Verification = {}\n",
      benchmark, seconds, verification);
}

TEST_F(Reporting, PeersGiveSpeedupsOverTheFastestValidOne) {
  save_run(2);
  save_run(1, R"({"benchmark": "MG"})");
  save_run(1, R"({"benchmark": "EP"})");
  write("runs/first/ft.txt",
        make_peer_log("FT", 3) + make_peer_log("FT", 4) + make_peer_log("FT", 9));
  write("runs/first/mg.txt", make_peer_log("MG", 9));
  write("runs/second/all.txt", make_peer_log("FT", 5) + make_peer_log("MG", 8));
  write("runs/wrong/ft.txt", make_peer_log("FT", 1, "UNSUCCESSFUL"));
  const Json report = run_json_report("--peers");
  ASSERT_EQ(report["speedups"].size(), 1);
  const Json& row = report["speedups"][0];
  EXPECT_EQ(row["FT"], 2);
  EXPECT_EQ(row["MG"], 8);
  EXPECT_FALSE(row.contains("EP"));
  EXPECT_DOUBLE_EQ(row["geometric_mean"], 4);
  EXPECT_EQ(report["seconds"][0]["EP"], 1);
  EXPECT_EQ(report["peers"][0]["peer_file"], "runs/first/ft.txt");
  EXPECT_EQ(report["peers"][0]["peer_count"], 2);
  EXPECT_TRUE(contains(run_report("--peers"), "runs/wrong/ft.txt is left out: unsuccessful."));
  EXPECT_TRUE(contains(read_figure_text("--peers"), "runs/second/all.txt"));
  EXPECT_TRUE(contains(run_report("--peers --format html"), "id='speedups-table'"));
}

TEST_F(Reporting, PeersHaveOneRowForTheDefaultPathAndOneForThePortablePath) {
  for (const int vendor_features : {0, 1}) {
    for (const auto& [benchmark, tunable] : {std::pair{"FT", "radix"}, {"MG", "tile_x"}}) {
      save_run(
          2 - vendor_features,
          fmt::format(R"({{"benchmark": "{}", "tuning": {{"vendor_features": {}, "{}": {}}}}})",
                      benchmark, vendor_features, tunable, 8 + vendor_features));
    }
  }
  write("runs/peer/all.txt", make_peer_log("FT", 4) + make_peer_log("MG", 16));
  const Json rows = run_json_report("--peers")["speedups"];
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["series"], "cpu0, tuning.vendor_features 0");
  EXPECT_DOUBLE_EQ(rows[0]["geometric_mean"], 4);
  EXPECT_DOUBLE_EQ(rows[1]["geometric_mean"], 8);
}

TEST_F(Reporting, PeersApplyToTheNearestRunsOnly) {
  save_run(2);
  expect_bad_input("--peers", "--peers needs a valid run");
  save_run(1, R"({"devices": [{"name": "gpu0", "type": "gpu"}]})");
  ASSERT_EQ(run("cd runs && mkdir cpu gpu && mv 0.json cpu && mv 1.json gpu").status, 0);
  write("runs/cpu/peers/first/ft.txt", make_peer_log("FT", 6));
  Json rows = run_json_report("--peers")["speedups"];
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["series"], "cpu0");
  EXPECT_EQ(rows[0]["FT"], 3);
  write("runs/common/ft.txt", make_peer_log("FT", 7));
  rows = run_json_report("--peers")["speedups"];
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0]["FT"], 3);
  EXPECT_EQ(rows[1]["FT"], 7);
}

TEST_F(Reporting, ByHostMatchesDevicesByIndex) {
  for (const char* host : {"a", "b"}) {
    for (const int index : {0, 1}) {
      save_run(1, fmt::format(R"({{"context": {{"host": "{0}"}}, "devices":
          [{{"name": "gpu0", "type": "gpu", "index": {1}, "uuid": "{0}{1}"}}]}})",
                              host, index));
    }
  }
  save_run(1, R"({"class": "W", "verification": {"status": "unsuccessful"}})");
  const Json runs = run_json_report("--by host")["runs"];
  ASSERT_EQ(runs.size(), 3);
  EXPECT_EQ(runs[1]["device_id"], "1");
  EXPECT_EQ(runs[1]["ratio.b"], 1);
  EXPECT_EQ(runs[2]["seconds.a"], "failed");
  EXPECT_TRUE(contains(read_figure_text("--by host"), "Not shown: 1 failed run."));
}

TEST_F(Reporting, HistoryIsInTheOrderOfTimeAndNamesAStep) {
  size_t day = 0;
  for (const auto& [commit, seconds] :
       {std::pair{"f3", 1.0}, {"0a", 1.02}, {"c7", 1.275}, {"5e", 1.275}}) {
    save_run(seconds, fmt::format(R"({{"tags": {{"commit": "{}"}},
        "context": {{"timestamp": "2026-01-0{}T00:00:00.000Z"}}}})",
                                  commit, ++day));
  }
  EXPECT_TRUE(contains(run_report("--by tag.commit --format csv"),
                       "seconds.f3,ratio.f3,seconds.0a,ratio.0a,seconds.c7,ratio.c7,seconds.5e"));
  const Json steps = run_json_report("--by tag.commit")["steps"];
  ASSERT_EQ(steps.size(), 1);
  EXPECT_EQ(steps[0]["before"], "0a");
  EXPECT_TRUE(contains(read_figure_text("--by tag.commit"), "time +25% at c7"));
}

TEST_F(Reporting, ScalingAppearsByDefault) {
  save_run(8, R"({"processes": 1, "parts": 1})");
  EXPECT_FALSE(run_json_report("").contains("scaling"));
  save_run(2.5, R"({"processes": 4, "parts": 4, "split": [{"host": "a"}, {"host": "b"}],
      "devices": [{"name": "cpu0", "type": "cpu"}, {"name": "cpu1", "type": "cpu"}]})");
  const Json point = run_json_report("")["scaling"][1];
  EXPECT_DOUBLE_EQ(point["speedup"], 3.2);
  EXPECT_DOUBLE_EQ(point["efficiency_percent"], 80);
  EXPECT_TRUE(contains(run_report("--table scaling --format csv"), "speedup,efficiency_percent"));
  EXPECT_TRUE(contains(read_figure_text(""), "speedup 3.20, efficiency 80%"));
  EXPECT_TRUE(contains(run_report("--format html"), "speedup 3.20, efficiency 80%"));
}

TEST_F(Reporting, EnergyColumnsAppearWithEnergy) {
  save_run(2);
  EXPECT_FALSE(contains(run_report(""), "Joules"));
  expect_bad_input("--by host --metric joules", "no run has a value for --metric joules");
  save_run(2, R"({"context": {"host": "b"}, "energy": {"joules": 250, "mean_watts": 125}})");
  const Json runs = run_json_report("")["runs"];
  EXPECT_TRUE(runs[0].at("joules").is_null());
  EXPECT_EQ(runs[1]["mean_watts"], 125);
  EXPECT_DOUBLE_EQ(runs[1]["mop_per_joule"], 4);
}

TEST_F(Reporting, RooflinePlacesKernelsUnderThePeak) {
  save_run(1, R"({"kernels": [{"name": "fft", "seconds": 0.5, "bytes": 2e9, "flops": 8e9}],
      "devices": [{"name": "gpu0", "type": "gpu",
                   "roof": {"copy_gb_per_second": 2500, "fp64_gflops": 30000}}]})");
  const std::string text = read_figure_text("--figure roofline");
  EXPECT_TRUE(contains(text, "fft: 4 FLOP/byte, 16 GFLOP/s")) << text;
  EXPECT_TRUE(contains(text, "30,000 GFLOP/s")) << text;
}

TEST_F(Reporting, BadChoicesListTheValidOnes) {
  save_run(1, R"({"tags": {"commit": "f3"}})");
  expect_bad_input("--by node", "driver, host, device_id");
  expect_bad_input("--by tag.comit", "tag.commit");
  expect_bad_input("--by host --baseline b", "choose one of a");
  expect_bad_input("--baseline a", "--by");
  expect_bad_input("--format pdf", "latex");
  expect_bad_input("--table scaling", "choose one of runs");
  expect_bad_input("--format svg --figure pie", "roofline");
  expect_bad_input("--format svg --figure roofline", "--profile");
  expect_bad_input("--figure rate", "--format svg");
}

TEST_F(Reporting, NamesStayTextInEveryFigureAndInLatex) {
  const Json name = "<b>&\x01\xEF\xBF\xBF\\x_'";
  for (const int parts : {1, 2}) {
    for (const char* class_name : {"S", "W"}) {
      save_run(1e-4 / parts, fmt::format(R"({{"parts": {1}, "class": "{2}", "tags": {{"t": {0}}},
          "devices": [{{"name": {0}, "type": {0}}}], "context": {{"host": {0}}},
          "energy": {{"joules": 1, "mean_watts": 1}},
          "kernels": [{{"name": {0}, "seconds": 1, "bytes": 1, "flops": 1}}]}})",
                                         name.dump(), parts, class_name));
    }
  }
  for (const std::string figure : {"history --by tag.t", "ratio --by host", "scaling", "rate",
                                   "growth", "energy", "spread", "kernels", "roofline"}) {
    EXPECT_TRUE(contains(read_figure_text("--figure " + figure), "<b>&\uFFFD\uFFFD\\x_'"))
        << figure;
  }
  const std::string latex = run_report("--format latex");
  EXPECT_TRUE(contains(latex, R"(\textless{}b\textgreater{}\& {[U+FFFF]}\textbackslash{}x\_)"));
  EXPECT_TRUE(contains(latex, R"( & 10\,000\,000 & )")) << latex;
}

TEST_F(Reporting, PageNamesAnOutlierAmongManyHosts) {
  for (int node = 0; node < 30; ++node)
    save_run(node == 17 ? 0.15 : 0.1, fmt::format(R"({{"context": {{"host": "node{}"}}}})", node));
  const std::string page = run_report("--format html");
  for (const char* expected_text : {"30 runs of 1 benchmark on 30 hosts", "cpu0, any host",
                                    "+50.0%", ">host node17</text>", ">10,000</td>"})
    EXPECT_TRUE(contains(page, expected_text)) << expected_text;
}

TEST_F(Reporting, SlowPageSortsAndFiltersInChromium) {
  // The rates are 100, 200, ... 15,000, whose order as text differs from that as numbers.
  for (int node = 1; node <= 150; ++node) {
    save_run(10.0 / node, fmt::format(R"({{"context": {{"host": "node{}"}},
        "tags": {{"note": "</script><img src=x>"}}}})",
                                      node));
  }
  write("page.html", run_report("--format html") + "<script>" +
                         read_file(NPB_SOURCE_DIR "/tests/system/report_page_driver.js").value() +
                         "</script>");
  // Chromium refuses to start its sandbox as root.
  const ProcessResult process = run(fmt::format(
      "chromium --headless {} --disable-gpu --disable-quic --no-first-run --disable-sync "
      "--disable-background-networking --disable-component-update "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --dump-dom page.html",
      geteuid() == 0 ? "--no-sandbox" : ""));
  ASSERT_EQ(process.status, 0) << process.err;
  for (const char* expected_text :
       {"load: 100 rows, node1 node2 node3;", "sort Mop/s ascending: 100 rows, node1 node2 node3;",
        "sort Mop/s descending: 100 rows, node150 node149 node148;",
        "sort Host ascending: 100 rows, node1 node2 node3;",
        "filter 'NODE12 ft': 11 rows, node12 node120 node121;", "filter '=node12': 1 rows, node12;",
        "show all: 150 rows,", "injected elements: 0;"})
    EXPECT_TRUE(contains(process.out, expected_text)) << expected_text;
}

}  // namespace
}  // namespace npb::test
