// The time series of a burn-in, and how the reports carry it and the energy.

#include "common/core/burn_in.hpp"

#include <random>

#include "common/core/sample_subset.hpp"
#include "common/report/catalog.hpp"
#include "common/report/json_reader.hpp"
#include "common/report/log_reader.hpp"
#include "common/report/report_json.hpp"
#include "common/report/report_text.hpp"
#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

/// `get_run_seconds` maps the elapsed time to the time of the next repeat.
BurnIn simulate_burn_in(double seconds, const std::function<double(double)>& get_run_seconds) {
  BurnIn burn_in(seconds);
  for (double elapsed_seconds = 0; elapsed_seconds < seconds;) {
    const double run_seconds = get_run_seconds(elapsed_seconds);
    burn_in.add_repeat(run_seconds, elapsed_seconds += run_seconds);
  }
  return burn_in;
}

TEST(BurnInSeries, StaysSmallAndKeepsEveryRepeat) {
  const BurnIn burn_in =
      simulate_burn_in(3600, [](double time) { return time == 1000 ? 3 : 0x1p-6; });
  EXPECT_LE(burn_in.get_series().size(), BurnIn::max_point_count);
  EXPECT_GE(burn_in.get_series().size(), BurnIn::max_point_count / 2);
  EXPECT_EQ(burn_in.get_total().run_seconds.count, 3597 * 64 + 1);
  EXPECT_EQ(burn_in.get_total().run_seconds.max, 3);
  EXPECT_EQ(burn_in.get_total().end_seconds, 3600);
}

TEST(BurnInSeries, FlagsSustainedSlowdownsAndNotNoise) {
  std::mt19937 random(18);
  std::lognormal_distribution<double> noise(0, 0.05);
  for (size_t trial = 0; trial < 40; ++trial) {
    const double seconds = std::array{20.0, 100.0, 600.0, 3600.0}.at(trial % 4);
    const double start = seconds * std::uniform_real_distribution<double>(0.1, 0.7)(random);
    const auto find_slowdown = [&](double ratio, double slow_fraction) {
      return simulate_burn_in(seconds,
                              [&](double time) {
                                const bool is_slow =
                                    time >= start && time < start + slow_fraction * seconds;
                                return seconds / 2000 * noise(random) * (is_slow ? ratio : 1);
                              })
          .find_slowdown();
    };
    EXPECT_FALSE(find_slowdown(1, 1)) << trial;
    EXPECT_FALSE(find_slowdown(0.7, 1)) << trial;
    EXPECT_FALSE(find_slowdown(5, 0.02)) << trial;
    for (const double slow_fraction : {0.2, 1.0}) {
      const Slowdown slowdown = find_slowdown(1.25, slow_fraction).value_or(Slowdown{});
      EXPECT_NEAR(slowdown.ratio, 1.25, 0.08) << trial;
      EXPECT_NEAR(slowdown.start_seconds, start, 0.03 * seconds) << trial;
    }
  }
  EXPECT_FALSE(simulate_burn_in(1, [](double time) { return 0.01 + time; }).find_slowdown());
}

TEST(BurnInSamples, AreEvenlySpaced) {
  SampleSubset subset(4);
  for (int value = 0; value < 15; ++value) subset.add(value);
  EXPECT_EQ(subset.get_values(), (Samples{0, 4, 8, 12}));
  EXPECT_EQ(subset.get_total_count(), 15);
}

/// 10^9 operations in `seconds`.
Report make_measured_report(double seconds, double watts, const telemetry::DeviceState& state) {
  Report report;
  report.benchmark = "EP";
  report.problem.class_name = "S";
  report.problem.parameters = {{"log2_pairs", 24}};
  report.summary = {"33554432", 0, 1e9, "Random numbers generated"};
  report.status = VerificationStatus::successful;
  report.verification.results = {{"accepted_pairs", 1}};
  report.samples = {seconds};
  report.power = {watts, "nvml", false};
  telemetry::StateSummary summary;
  summary.add(state);
  Json sensor{{"host", "node1"}, {"source", "nvml"}, {"sensor", "1111"}, {"mean_watts", watts}};
  sensor.update(telemetry::make_state_json(summary));
  report.telemetry = {sensor};
  return report;
}

/// The records of the JSON form and of the text form.
std::array<Record, 2> read_both_forms(const Report& report) {
  const Json json = make_report_json(report, "npb-ep", {});
  expect_valid(json);
  return {parse_report(json),
          parse_log(format_report_text(report, json), "log", Catalog(get_registry())).at(0)};
}

TEST(MeasuredReport, CarriesTheEnergyAndTheOutcomeInBothForms) {
  Report report =
      make_measured_report(2, 250, {1980, 2619, 60, std::set<std::string>{"power cap"}});
  const std::string text = format_report_text(report, make_report_json(report, "", {}));
  for (const char* expected : {"500 J", "2.00\n", "1980 MHz", "100% of the time: power cap"})
    EXPECT_TRUE(contains(text, expected)) << text;
  report.burn_in = simulate_burn_in(60, [](double) { return 0.125; });
  for (const Record& record : read_both_forms(report)) {
    EXPECT_FALSE(record.has_failed());
    EXPECT_EQ(record.energy.value().joules, 500);
    EXPECT_EQ(record.energy.value().mean_watts, 250);
  }
  const auto expect_failure = [&](const std::string& status) {
    for (const Record& record : read_both_forms(report)) {
      EXPECT_TRUE(record.has_failed());
      EXPECT_EQ(record.status, status);
    }
  };
  report.is_interrupted = true;
  expect_failure("interrupted");
  report.burn_in = simulate_burn_in(60, [](double time) { return time < 30 ? 0.125 : 0.25; });
  expect_failure("slowed down by 100% from 30 s on");
  report.status = VerificationStatus::unsuccessful;
  report.power.reset();
  expect_failure("unsuccessful");
}

TEST(MeasuredReport, MergesTheEnergyAndTheTelemetryOfAllProcesses) {
  std::vector<Report> reports{
      make_measured_report(1, 200, {1000, {}, 90, std::set<std::string>{"power cap"}}),
      make_measured_report(2, 250, {2000, {}, 60, std::set<std::string>{}}),
      make_measured_report(3, 300, {1500, {}, 60, std::set<std::string>{}})};
  reports[1].power.reset();
  std::vector<Json> documents(reports.size());
  std::ranges::transform(reports, documents.begin(),
                         [](const Report& report) { return make_report_json(report, "", {}); });
  const Json merged = merge_reports(documents);
  expect_valid(merged);
  EXPECT_EQ(merged["energy"]["joules"], 500);
  EXPECT_EQ(merged["energy"]["mop_per_joule"], 2);
  ASSERT_EQ(merged["telemetry"].size(), 1);
  EXPECT_EQ(merged["telemetry"][0]["clock_mhz"]["mean"], 1500);
  EXPECT_EQ(merged["telemetry"][0]["temperature_celsius"]["max"], 90);
  EXPECT_EQ(merged["telemetry"][0]["throttle_reasons"], Json::array({"power cap"}));
}

}  // namespace
}  // namespace npb::test
