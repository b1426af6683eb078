#include "common/report/comparison.hpp"

#include <set>

namespace npb {
namespace {

/// Checks the results of a candidate against those of its base run. If it has none, or that has no
/// results, any base run of the workload serves, since correct results depend on nothing else.
class BaseResults {
 public:
  BaseResults(const std::vector<Run>& base, const Catalog& catalog) : catalog_(catalog) {
    for (const Run& run : base) {
      if (run.has_failed()) continue;
      for (const Record& record : run.get_records()) {
        if (record.results.empty()) continue;
        entries_by_run_[&run].add(record);
        entries_by_workload_[record.workload].add(record);
      }
    }
  }

  /// Describes the first record of `candidate` that agrees with no base record; empty if all agree.
  std::string find_mismatch(const Run& candidate, const RunList& base) {
    const auto of_workload = entries_by_workload_.find(candidate.get_workload());
    if (of_workload == entries_by_workload_.end()) return "";
    const auto of_run =
        base.size() == 1 ? entries_by_run_.find(base.front()) : entries_by_run_.end();
    const Entry& entry = of_run != entries_by_run_.end() ? of_run->second : of_workload->second;
    for (const Record& record : candidate.get_records()) {
      if (std::string mismatch = find_mismatch(record, entry); !mismatch.empty()) return mismatch;
    }
    return "";
  }

 private:
  /// Correct results differ only by rounding, so a few distinct ones represent them all.
  static constexpr size_t max_example_count = 8;

  struct ByValue {
    bool operator()(const ResultValues* left, const ResultValues* right) const {
      return *left < *right;
    }
  };
  struct Entry {
    std::set<const ResultValues*, ByValue> values;
    std::vector<const Record*> examples;

    void add(const Record& record) {
      if (values.insert(&record.results).second && examples.size() < max_example_count)
        examples.push_back(&record);
    }
  };

  std::string find_mismatch(const Record& record, const Entry& entry) {
    const auto equal = entry.values.find(&record.results);
    // A NaN is equivalent to every value in the set's order, but equal to none.
    if (equal != entry.values.end() && **equal == record.results) return "";
    std::optional<ResultTolerance>& tolerance = tolerances_[record.workload];
    if (!tolerance) tolerance = catalog_.get_result_tolerance(record.workload);
    std::string mismatch;
    for (const Record* example : entry.examples) {
      const std::string difference = describe_result_mismatch(record, *example, *tolerance);
      if (difference.empty()) return "";
      if (mismatch.empty()) mismatch = difference;
    }
    return mismatch;
  }

  const Catalog& catalog_;
  std::map<const Run*, Entry> entries_by_run_;
  std::map<Workload, Entry> entries_by_workload_;
  std::map<Workload, std::optional<ResultTolerance>> tolerances_;
};

/// The timings of a side that has valid runs: its run's, or those of all its runs, in `storage`.
const Timings* pool_timings(const RunList& runs, std::optional<Timings>& storage) {
  if (runs.empty() || runs.front()->has_failed()) return nullptr;
  if (runs.size() == 1) return &runs.front()->get_timings();
  std::vector<Samples> processes;
  for (const Run* run : runs) {
    for (const Record& record : run->get_records())
      processes.insert(processes.end(), record.processes.begin(), record.processes.end());
  }
  return &storage.emplace(processes);
}

Verdict get_verdict(TimeChange change) {
  switch (change) {
    case TimeChange::faster:
      return Verdict::faster;
    case TimeChange::slower:
      return Verdict::slower;
    case TimeChange::same:
      return Verdict::same;
    case TimeChange::inconclusive:
      break;
  }
  return Verdict::too_noisy;
}

PairResult evaluate_pair(const RunPair& pair, double threshold, BaseResults& base_results) {
  std::optional<Timings> pooled_base;
  std::optional<Timings> pooled_candidate;
  const Timings* base = pool_timings(pair.base, pooled_base);
  const Timings* candidate = pool_timings(pair.candidate, pooled_candidate);
  PairResult result{pair, Verdict::unverified};
  if (base != nullptr) result.base_seconds = base->get_median();
  if (candidate != nullptr) result.candidate_seconds = candidate->get_median();

  if (candidate == nullptr && !pair.candidate.empty()) {
    result.reason = pair.candidate.front()->get_status();
  } else if (base == nullptr && !pair.base.empty()) {
    result.reason = "the base run failed: " + pair.base.front()->get_status();
  } else if (pair.candidate.size() == 1) {
    // The runs of a pooled candidate are checked in their outlier checks, which name the host.
    result.reason = base_results.find_mismatch(*pair.candidate.front(), pair.base);
  }
  if (!result.reason.empty()) return result;

  if (base == nullptr || candidate == nullptr) {
    result.verdict = base == nullptr ? Verdict::added : Verdict::missing;
  } else {
    result.times = compare_timings(*base, *candidate, threshold);
    result.verdict = get_verdict(result.times->change);
  }
  return result;
}

}  // namespace

std::string_view to_string(Verdict verdict) {
  constexpr std::array<std::string_view, 8> names{"faster",    "same",   "new",     "no peers",
                                                  "too noisy", "slower", "missing", "unverified"};
  return names.at(static_cast<size_t>(verdict));
}

ExitStatus Comparison::get_exit_status() const {
  Verdict worst = Verdict::faster;
  for (const PairResult& result : results) worst = std::max(worst, result.verdict);
  if (worst == Verdict::too_noisy) return ExitStatus::inconclusive;
  return worst < Verdict::too_noisy ? ExitStatus::success : ExitStatus::verification_failed;
}

Comparison compare_runs(const std::vector<Run>& base, const std::vector<Run>& candidate,
                        double threshold, const Catalog& catalog) {
  BaseResults base_results(base, catalog);
  Comparison comparison{{}, threshold};
  for (const RunPair& pair : pair_runs(base, candidate, catalog)) {
    PairResult result = evaluate_pair(pair, threshold, base_results);
    // A location that is no slower than the slowest of the base is covered by the pooled pair.
    const bool is_within_base_range = result.times && result.times->ratio <= 1 + threshold;
    if (!pair.is_outlier_check || !is_within_base_range)
      comparison.results.push_back(std::move(result));
  }
  return comparison;
}

PairResult compare_times(const Run& base, const Run& candidate, double threshold) {
  const TimeComparison times =
      compare_timings(base.get_timings(), candidate.get_timings(), threshold);
  return {{{&base}, {&candidate}},
          get_verdict(times.change),
          base.get_seconds(),
          candidate.get_seconds(),
          times};
}

void keep_common_runs(Comparison& comparison) {
  if (std::ranges::none_of(comparison.results, [](const PairResult& result) {
        return !result.runs.base.empty() && !result.runs.candidate.empty();
      })) {
    throw Error(ExitStatus::bad_input,
                "BASE and NEW have no run in common; without --common, the table lists them all");
  }
  comparison.omitted_count = std::erase_if(comparison.results, [](const PairResult& result) {
    return result.runs.candidate.empty() || result.verdict == Verdict::added;
  });
}

std::string describe_result_mismatch(const Record& record, const Record& example,
                                     const ResultTolerance& tolerance) {
  const std::vector<Check> checks = compare_results(record.results, example.results, tolerance);
  const auto failed = std::ranges::find_if_not(checks, &Check::passed);
  if (failed == checks.end()) return "";
  return fmt::format("{} is {} in {}, and {} in {}", failed->name, fmt::join(failed->value, " "),
                     record.path, fmt::join(failed->reference, " "), example.path);
}

}  // namespace npb
