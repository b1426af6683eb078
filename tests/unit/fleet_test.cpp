// --fleet, --common and the JUnit format.

#include "common/report/fleet.hpp"

#include <random>

#include "common/report/documents.hpp"
#include "common/report/junit.hpp"
#include "tests/support/support.hpp"
#include "tests/unit/records.hpp"

namespace npb::test {
namespace {

/// "host/device=verdict" for each row of the matrix that has not passed.
std::string list_fleet_findings(const std::vector<Record>& records) {
  const std::vector<Run> runs = pool_records(records, get_catalog());
  const Comparison comparison = compare_fleet(runs, 0.05, get_catalog());
  std::vector<std::string> findings;
  for (const std::vector<Json>& row : make_fleet_matrix(comparison, get_catalog()).rows) {
    const auto get_text = [&](size_t column) { return row.at(column).get<std::string>(); };
    if (row[4] != "passed")
      findings.push_back(fmt::format("{}/{}={}", get_text(0), get_text(2), get_text(4)));
  }
  return fmt::format("{}", fmt::join(findings, " "));
}

std::string list_fleet_findings(const std::string& descriptions) {
  return list_fleet_findings(make_records(descriptions));
}

TEST(Fleet, ComparesEachDeviceWithTheMedianOfItsPeers) {
  EXPECT_EQ(list_fleet_findings("host=a, host=b seconds=1.01, host=c seconds=0.5"),
            "a/0=slower b/0=slower");
  EXPECT_EQ(list_fleet_findings("host=a, host=b seconds=1.01, host=c seconds=0.5, host=d"), "");
  EXPECT_EQ(list_fleet_findings("host=a, host=b seconds=5"), "b/0=slower");
  EXPECT_EQ(
      list_fleet_findings("device_id=0, device_id=1, device_id=2 seconds=2, device_id=3 seconds=2"),
      "h/2=slower h/3=slower");
}

TEST(Fleet, SeparatesModelsAndConfigurationsButNotDriversOrTags) {
  EXPECT_EQ(
      list_fleet_findings(
          "host=a device=x, host=b device=x, host=c device=y seconds=3, host=d device=y seconds=3"),
      "");
  EXPECT_EQ(
      list_fleet_findings(
          "host=a parts=1 seconds=2, host=a parts=2, host=b parts=1 seconds=2, host=b parts=2"),
      "");
  EXPECT_EQ(
      list_fleet_findings("host=a, host=b, host=c driver=old tag.rack=3 compute_units=4 seconds=2"),
      "c/0=slower");
  EXPECT_EQ(list_fleet_findings("device_id=1, device_id=2, type=cpu seconds=50"), "h/0=no peers");
  EXPECT_THROW(list_fleet_findings("benchmark=EP, benchmark=FT"), Error);
}

TEST(Fleet, NamesWrongResultsAndFailedRuns) {
  EXPECT_EQ(list_fleet_findings("host=a result=2, host=b, host=c"), "a/0=unverified");
  EXPECT_EQ(list_fleet_findings("host=a, host=b, host=c status=hung"), "c/0=unverified");
}

TEST(Fleet, GivesEachDeviceOneVoteOnTheResults) {
  EXPECT_EQ(list_fleet_findings("host=a result=2 seconds=1.001, host=a result=2 seconds=1.002, "
                                "host=a result=2 tag.retry=1, host=b, host=c"),
            "a/0=unverified");
}

TEST(Fleet, TrustsNoResultAfterATie) {
  EXPECT_EQ(list_fleet_findings("host=a result=2, host=b"), "a/0=unverified b/0=unverified");
  EXPECT_EQ(list_fleet_findings("host=a result=2, host=b, host=c result=2, host=d"),
            "a/0=unverified b/0=unverified c/0=unverified d/0=unverified");
}

TEST(Fleet, NamesMissingRunsAndDevices) {
  EXPECT_EQ(list_fleet_findings("host=a, host=a benchmark=FT, host=b, host=b benchmark=FT, host=c"),
            "c/0=missing");
  EXPECT_EQ(list_fleet_findings("host=a, host=a device_id=1, host=b, host=b device_id=1, host=c"),
            "c/=missing");
  EXPECT_EQ(
      list_fleet_findings("host=a, host=b, host=a type=cpu, host=b type=cpu, host=c type=cpu"),
      "c/=missing");
}

TEST(Fleet, FindsExactlyTheSlowedDevicesInAnyOrder) {
  std::mt19937 random(18);
  for (int trial = 0; trial < 50; ++trial) {
    const size_t host_count = 5 + random() % 20;
    const size_t slow_host = random() % host_count;
    const size_t slow_device = random() % 4;
    std::vector<Record> records;
    for (size_t index = 0; index < 2 * 4 * host_count; ++index) {
      const size_t host = index / 8;
      const size_t device = index / 2 % 4;
      const double factor = host == slow_host && device == slow_device && index % 2 == 0 ? 1.3 : 1;
      records.push_back(
          make_record(fmt::format("host=n{} device_id={} benchmark={} seconds={}", host, device,
                                  index % 2 == 0 ? "EP" : "FT",
                                  factor * std::uniform_real_distribution(1.0, 1.02)(random))));
    }
    std::ranges::shuffle(records, random);
    EXPECT_EQ(list_fleet_findings(records), fmt::format("n{}/{}=slower", slow_host, slow_device));
  }
}

class TwoSides {
 public:
  TwoSides(const std::string& base, const std::string& candidate)
      : base_(pool_records(make_records(base), get_catalog())),
        candidate_(pool_records(make_records(candidate), get_catalog())) {}

  [[nodiscard]] Comparison compare() const {
    return compare_runs(base_, candidate_, 0.05, get_catalog());
  }

 private:
  std::vector<Run> base_, candidate_;
};

TEST(CommonRuns, OmitOneSidedRunsButNeverAFailureOfTheCandidate) {
  const auto get_status = [](const std::string& base, const std::string& candidate) {
    const TwoSides sides(base, candidate);
    Comparison comparison = sides.compare();
    keep_common_runs(comparison);
    return comparison.get_exit_status();
  };
  EXPECT_EQ(get_status("benchmark=EP, benchmark=FT", "benchmark=EP, benchmark=CG"),
            ExitStatus::success);
  EXPECT_EQ(get_status("benchmark=EP, benchmark=FT", "benchmark=EP seconds=2"),
            ExitStatus::verification_failed);
  EXPECT_EQ(get_status("benchmark=EP", "benchmark=EP, benchmark=CG status=hung"),
            ExitStatus::verification_failed);
  EXPECT_THROW(get_status("benchmark=EP", "benchmark=FT"), Error);
}

TEST(Junit, HasAStableEscapedNameAndAFailureForEachRunThatDoesNotPass) {
  const TwoSides sides(
      "driver=1 tag.n=<a>, driver=1 tag.n=\"b, driver=1 benchmark=FT tag.n=<a>",
      "driver=2 tag.n=<a>, driver=2 tag.n=\"b seconds=2, driver=2 benchmark=FT tag.n=<a>");
  const Comparison comparison = sides.compare();
  const std::string xml =
      format_junit(comparison, make_comparison_document(comparison).tables.front());
  for (const std::string& text : std::vector<std::string>{
           R"(tests="3" failures="1")", R"(name="FT.S gpu" time)",
           "name=\"EP.S gpu tag.n=" + escape_html("<a>") + "\" time",
           escape_html("\"b") + R"(" time="2.020000"><failure type="slower")"}) {
    EXPECT_TRUE(contains(xml, text)) << text << '\n' << xml;
  }
}

}  // namespace
}  // namespace npb::test
