#include "common/core/tuner.hpp"

#include <thread>

#include "common/core/tuning_database.hpp"
#include "common/support/file.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// A benchmark with one tunable, whose time and result are given for each of its values.
std::optional<TunedValues> search_among_values(const std::vector<std::vector<double>>& samples,
                                               size_t wrong_value = 99, double seconds_left = 1) {
  const auto trial = [&](const TunedValues& values) {
    const size_t value = values.at("x");
    Report report;
    report.tuning = {{{"x", ""}, {0, 1, 2, 3}, 0, value}};
    report.samples = samples.at(value);
    report.verification.results = {{"sum", value == wrong_value ? 1.001 : 1.0}};
    return report;
  };
  return search_tuning_values(trial({{"x", 0}}), trial, {1e-8, {}}, [&] { return seconds_left; });
}

TEST(Search, ContinuesPastASlowerCandidate) {
  EXPECT_EQ(search_among_values({{3}, {4}, {2}, {1}}), (TunedValues{{"x", 3}}));
}

TEST(Search, DiscardsAWrongResult) {
  EXPECT_EQ(search_among_values({{3}, {4}, {2}, {1}}, 3), (TunedValues{{"x", 2}}));
}

TEST(Search, KeepsNothingWithinTheNoiseOrPastTheBudget) {
  EXPECT_EQ(search_among_values({{2, 3, 4}, {2, 2.5, 3}, {5}, {5}}), std::nullopt);
  EXPECT_EQ(search_among_values({{3}, {2}, {2}, {1}}, 99, 0), std::nullopt);
}

class TuningFile : public testing::Test {
 protected:
  TuningFile() { database.require_writable(); }
  ~TuningFile() override { std::filesystem::remove(database.get_path()); }

  TuningDatabase database{get_default_device()};
};

TEST_F(TuningFile, OfTheFirstReleaseComesBetweenSetAndTheDefault) {
  std::filesystem::copy(NPB_SOURCE_DIR "/tests/stored/tuning-1.json", database.get_path());
  EXPECT_EQ(run_and_parse_report("npb-ft --variant cpu --problem iterations=2")["tuning"]["radix"],
            4);
  EXPECT_EQ(run_and_parse_report("npb-ft --variant cpu --set radix=16")["tuning"]["radix"], 16);
  EXPECT_EQ(run_and_parse_report("npb-ft --variant cpu W")["tuning"]["radix"], 8);
}

TEST_F(TuningFile, KeepsConcurrentlySavedEntries) {
  const Problem problem = resolve_problem(ep::get_descriptor(), {});
  TuningDatabase(get_default_device())
      .save_tuned_values({"EP", Variant::gpu, problem}, {{"work_group_size", 32}});
  database.save_tuned_values({"EP", Variant::cpu, problem}, {{"lanes", 1}});
  database.save_tuned_values({"EP", Variant::cpu, problem}, {{"lanes", 2}});
  const TuningDatabase reread(get_default_device());
  EXPECT_EQ(reread.find_tuned_values({"EP", Variant::gpu, problem}),
            (TunedValues{{"work_group_size", 32}}));
  EXPECT_EQ(reread.find_tuned_values({"EP", Variant::cpu, problem}), (TunedValues{{"lanes", 2}}));
}

TEST_F(TuningFile, IsNamedAndUnchangedWhenCorrupt) {
  for (const char* text :
       {"{\"schema_version\": 1, \"entr", "{\"schema_version\": 1, \"entries\": [{}]}", "[]"}) {
    write_file(database.get_path(), text);
    for (const char* command : {"npb-ep", "npb-ep --tune", "npb devices --measure"})
      expect_error_exit(command, 2, database.get_path());
    EXPECT_EQ(read_file(database.get_path()), text);
  }
}

/// Launches nothing, and sleeps for as many milliseconds as its tunable says.
class SleepingBenchmark final : public Benchmark {
 public:
  explicit SleepingBenchmark(const BenchmarkEnvironment& environment)
      : delay_(environment.tuning.choose({"delay", "The time of a run."}, {0, 200}, 200)) {}

  void reset() override {}
  void warm_up() override {}
  void run() override { std::this_thread::sleep_for(delay_); }
  VerificationResult verify() override { return {{{"sum", 1}}, {}}; }

 private:
  std::chrono::milliseconds delay_;
};

TEST_F(TuningFile, ReceivesFasterValuesWhichTheNextRunUses) {
  BenchmarkDescriptor descriptor = ep::get_descriptor();
  descriptor.create = create<SleepingBenchmark>;
  const Problem problem = resolve_problem(descriptor, {});
  const auto run_and_get_delay = [&](std::optional<double> tuning_budget_seconds) {
    JobSettings job;
    job.tuning_budget_seconds = tuning_budget_seconds;
    return make_tuning_json(
        run_parts(descriptor, problem, {get_default_device()}, job, nullptr).tuning)["delay"];
  };
  EXPECT_EQ(run_and_get_delay(std::nullopt), 200);
  EXPECT_EQ(run_and_get_delay(1e6), 0);
  EXPECT_EQ(Json::parse(read_file(database.get_path()).value())["entries"][0]["values"]["delay"],
            0);
  EXPECT_EQ(run_and_get_delay(std::nullopt), 0);
}

}  // namespace
}  // namespace npb::test
