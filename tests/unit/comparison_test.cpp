// Pooling, pairing and verdicts, on records that are made in memory.

#include <random>

#include "common/report/documents.hpp"
#include "tests/support/support.hpp"
#include "tests/unit/records.hpp"

namespace npb::test {
namespace {

std::pair<ExitStatus, Document> compare_records(const std::vector<Record>& base,
                                                const std::vector<Record>& candidate) {
  const std::vector<Run> base_runs = pool_records(base, get_catalog());
  const std::vector<Run> candidate_runs = pool_records(candidate, get_catalog());
  const Comparison comparison = compare_runs(base_runs, candidate_runs, 0.05, get_catalog());
  return {comparison.get_exit_status(), make_comparison_document(comparison)};
}

/// Each row's verdict, with the value of `key` where it does not pass. Commas separate the runs.
std::string get_verdicts(const std::string& base, const std::string& candidate,
                         const std::string& key = "") {
  const Json rows = Json::parse(render(
      compare_records(make_records(base), make_records(candidate)).second, Format::json))["runs"];
  std::vector<std::string> verdicts;
  for (const Json& row : rows) {
    verdicts.push_back(row["verdict"]);
    if (!key.empty() && !row["detail"].is_null())
      verdicts.back() +=
          ':' + (row[key].is_string() ? row[key].get<std::string>() : row[key].dump());
  }
  return fmt::format("{}", fmt::join(verdicts, " "));
}

TEST(Pairing, TreatsWhatIsConstantOnEachSideAsTheSubject) {
  EXPECT_EQ(get_verdicts("driver=1 tag.commit=a tuning.x=1", "driver=2 tag.commit=b tuning.x=2"),
            "same");
  EXPECT_EQ(get_verdicts("threads=1", "threads=2 seconds=0.5"), "faster");
  EXPECT_EQ(get_verdicts("host=a device_id=u1", "host=b device_id=u2 seconds=2"), "slower");
  // The driver varies within a side, but only with the device type.
  EXPECT_EQ(
      get_verdicts("driver=1, type=cpu driver=p", "driver=2 seconds=2, type=cpu driver=p", "type"),
      "same slower:gpu");
}

TEST(Pairing, PairsOneToOneByWhatVaries) {
  for (const std::string key :
       {"processes", "parts", "threads", "variant", "weights", "compute_units", "compiler_flags",
        "driver", "version", "kernel_dir", "tag.n", "tuning.n"}) {
    SCOPED_TRACE(key);
    const std::string base = fmt::format("{0}=1 seconds=4, {0}=2", key);
    EXPECT_EQ(get_verdicts(base, fmt::format("{0}=1 seconds=4, {0}=2 seconds=2", key)),
              "same slower");
    EXPECT_EQ(get_verdicts(base, key + "=2"), "missing same");
    EXPECT_EQ(get_verdicts(key + "=2", base),
              key == "driver" || key == "version" ? "same slower" : "same new");
  }
}

TEST(Pairing, RequiresAFieldThatAnyWorkloadVariesToAgreeInAll) {
  EXPECT_EQ(get_verdicts("processes=1, processes=2, benchmark=CG processes=1",
                         "processes=1, processes=2, benchmark=CG processes=2"),
            "same same missing new");
  EXPECT_EQ(get_verdicts("type=cpu, benchmark=CG", "type=cpu, benchmark=CG type=cpu"),
            "same missing new");
}

TEST(Pairing, ComparesALogWithEveryRunThatDiffersInWhatItDoesNotRecord) {
  EXPECT_EQ(get_verdicts("type= device_id= implementation=NPB",
                         "type=cpu variant=cpu seconds=2, device_id=1 variant=gpu seconds=0.1"),
            "slower faster");
}

TEST(Pairing, MatchesDevicesByIdThenByIndexThenByOrder) {
  const std::string base = "device_id=u0 index=0, device_id=u1 index=1 seconds=2";
  EXPECT_EQ(get_verdicts(base, "device_id=u0 index=1, device_id=u1 index=0 seconds=2"),
            "same same");
  EXPECT_EQ(get_verdicts(base, "device_id=u1 index=0 seconds=2", "device_id"), "missing:u0 same");
  EXPECT_EQ(get_verdicts(base, "host=b device_id=v index=1 seconds=2", "device_id"),
            "missing:u0 same");
  EXPECT_EQ(get_verdicts(base, "host=b device_id=v index=1, host=b device_id=w index=2 seconds=2"),
            "same same");
  EXPECT_EQ(get_verdicts("device_id=0, device_id=1 seconds=2", base), "same same");
  // A launcher's binding makes every GPU index 0.
  EXPECT_EQ(get_verdicts("device_id=a index=0, device_id=b index=0", "host=b device_id=c index=0"),
            "same missing");
  EXPECT_EQ(get_verdicts("device_id=0", "device_id=0, device_id=1 seconds=2", "device_id"),
            "same slower:1");
}

TEST(Pairing, MatchesHostsByNameIfTheSidesShareOne) {
  EXPECT_EQ(get_verdicts("host=a, host=b seconds=2", "host=a seconds=2, host=b seconds=2", "host"),
            "slower:a same");
  EXPECT_EQ(get_verdicts("host=a, host=b", "host=a", "host"), "same missing:b");
  EXPECT_EQ(get_verdicts("host=a", "host=a, host=b seconds=2", "host"), "same slower:b");
}

TEST(Pairing, PoolsOtherHostsAndHoldsEachToTheSlowest) {
  const std::string base = "host=a, host=b, host=c seconds=1.2";
  EXPECT_EQ(get_verdicts(base, "host=x, host=y, host=z seconds=1.2"), "same");
  EXPECT_EQ(get_verdicts(base + ", host=d, host=e",
                         "host=v, host=w, host=x, host=y, host=z seconds=2", "host"),
            "too noisy:5 hosts slower:z");
  EXPECT_EQ(get_verdicts(base, "host=x, host=y result=2, host=z seconds=1.2", "host"),
            "same unverified:y");
}

TEST(Pairing, FindsWhatOneOfSeveralNewHostsLacks) {
  EXPECT_EQ(get_verdicts("device_id=0, device_id=1", "host=x, host=x device_id=1, host=y", "host"),
            "same same same missing:y");
  EXPECT_EQ(
      get_verdicts("benchmark=EP, benchmark=CG", "host=x, host=x benchmark=CG, host=y", "host"),
      "same same same missing:y");
  EXPECT_EQ(get_verdicts("benchmark=EP, benchmark=CG", "host=x, host=y benchmark=CG"), "same same");
}

TEST(Pairing, FindsGapsAmongNewHostsOfWhichNoneIsComplete) {
  EXPECT_EQ(
      get_verdicts("type=cpu, benchmark=IS, benchmark=CG",
                   "host=x type=cpu, host=x benchmark=IS, host=y type=cpu, host=y benchmark=CG",
                   "host"),
      "same same same missing:y same missing:x");
  EXPECT_EQ(get_verdicts("type=cpu, type=gpu", "type=cpu, type=gpu, host=y type=cpu", "host"),
            "same same same missing:y");
  // A further device of one host is not missing from the others.
  EXPECT_EQ(get_verdicts("host=h", "host=x, host=x device_id=1, host=y"), "same same same");
}

TEST(Pairing, HoldsANewHostToTheBaseWhateverElseDiffers) {
  for (const std::string key : {"parts", "variant", "device", "compute_units", "compiler"}) {
    EXPECT_EQ(
        get_verdicts(key + "=2", fmt::format("host=x {0}=2, host=y {0}=1 seconds=5", key), "host"),
        "same slower:y")
        << key;
  }
}

TEST(Pairing, MatchesHostsWithinAConfiguration) {
  EXPECT_EQ(get_verdicts("host=a processes=1, host=a+b processes=2",
                         "host=a processes=1, host=a+c processes=2"),
            "same same");
  EXPECT_EQ(get_verdicts("host=a type=cpu, host=b type=cpu, host=a",
                         "host=a type=cpu, host=b type=cpu, host=b", "host"),
            "same same missing:a same");
}

TEST(Verdicts, CheckResultsAgainstThePairedRun) {
  EXPECT_EQ(get_verdicts("type=cpu result=1, result=2", "type=cpu result=2, result=2"),
            "unverified same");
}

TEST(Verdicts, NeverLetAFailureOrAWrongResultHideAmongGoodRecords) {
  EXPECT_EQ(get_verdicts("host=h", "host=h, status=crashed"), "same unverified");
  EXPECT_EQ(get_verdicts("host=a, host=b", "host=a, host=b status=crashed", "host"),
            "same unverified:b");
  EXPECT_EQ(get_verdicts("status=unsuccessful", "host=h"), "unverified");
  EXPECT_EQ(get_verdicts("result=1", "result=1, result=1.0000001, result=1"), "unverified");
  EXPECT_EQ(get_verdicts("result=1", "result=1.000000001"), "same");
  EXPECT_EQ(get_verdicts("result=1", "result=nan"), "unverified");
  EXPECT_EQ(get_verdicts("variant=a", "variant=a, variant=b result=2"), "same unverified");
}

/// Records whose dimensions are drawn from few values, so that many are pooled or nearly equal.
std::vector<Record> draw_records(std::mt19937& random) {
  std::vector<std::string> keys{"host",     "device_id", "index",   "device",        "processes",
                                "threads",  "variant",   "driver",  "tag.a",         "tuning.a",
                                "compiler", "type",      "weights", "implementation"};
  std::ranges::shuffle(keys, random);
  keys.resize(random() % 6);
  std::lognormal_distribution<double> noise(0, 0.5);
  std::vector<Record> records(1 + random() % 12);
  for (Record& record : records) {
    std::string description = random() % 2 == 0 ? "benchmark=EP" : "benchmark=BT-MZ";
    for (const std::string& key : keys) {
      if (random() % 5 != 0) description += fmt::format(" {}={}", key, random() % 3);
    }
    record = make_record(description);
    record.processes = {Samples(1 + random() % 5)};
    for (double& sample : record.processes[0]) sample = noise(random);
  }
  return records;
}

TEST(ComparisonProperties, AnySetOfRunsPassesAgainstItsCopy) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector<Record> records = draw_records(random);
    const auto [status, document] = compare_records(records, records);
    ASSERT_EQ(status, ExitStatus::success) << render(document, Format::table);
    ASSERT_EQ(document.tables[0].rows.size(), pool_records(records, get_catalog()).size());
  }
}

TEST(ComparisonProperties, TheOrderOfRecordsChangesNothing) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<Record> base = draw_records(random);
    std::vector<Record> candidate = draw_records(random);
    const std::string expected = render(compare_records(base, candidate).second, Format::json);
    std::ranges::shuffle(base, random);
    std::ranges::shuffle(candidate, random);
    ASSERT_EQ(render(compare_records(base, candidate).second, Format::json), expected);
  }
}

TEST(ComparisonProperties, SlowingAnyOneRunByHalfNeverPasses) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector<Record> base = draw_records(random);
    std::vector<Record> candidate = base;
    const Record& target = base[random() % base.size()];
    for (Record& record : candidate) {
      if (record.workload != target.workload || record.conditions != target.conditions) continue;
      for (double& sample : record.processes[0]) sample *= 1.5;
    }
    const auto [status, document] = compare_records(base, candidate);
    ASSERT_NE(status, ExitStatus::success) << render(document, Format::table);
  }
}

TEST(ComparisonProperties, EveryRunIsInAPair) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector<npb::Run> base = pool_records(draw_records(random), get_catalog());
    const std::vector<npb::Run> candidate = pool_records(draw_records(random), get_catalog());
    std::set<const npb::Run*> paired_runs;
    for (const RunPair& pair : pair_runs(base, candidate, get_catalog())) {
      paired_runs.insert(pair.base.begin(), pair.base.end());
      paired_runs.insert(pair.candidate.begin(), pair.candidate.end());
    }
    ASSERT_EQ(paired_runs.size(), base.size() + candidate.size()) << trial;
  }
}

}  // namespace
}  // namespace npb::test
