#include <deque>
#include <set>

#include "common/report/documents.hpp"
#include "common/report/run_table.hpp"

namespace npb {
namespace {

/// The conditions of a side, where a value in which its runs differ becomes a count: "3 hosts".
Conditions merge_conditions(const RunList& runs) {
  Conditions merged = runs.front()->get_conditions();
  for (size_t index = 0; index < merged.fields.size(); ++index) {
    std::set<std::string_view> values;
    for (const Run* run : runs) values.insert(run->get_conditions().fields[index]);
    const bool is_host = field_infos.at(index).field == Field::host;
    if (values.size() > 1)
      merged.fields[index] = fmt::format("{} {}", values.size(), is_host ? "hosts" : "values");
  }
  for (const Run* run : runs) {
    for (const auto member : {&Conditions::tuning, &Conditions::tags}) {
      const auto& values = run->get_conditions().*member;
      for (auto& [name, value] : merged.*member) {
        if (!values.contains(name) || values.at(name) != value) value = "various";
      }
    }
  }
  return merged;
}

std::string describe_files(const RunList& runs) {
  if (runs.size() <= 1) return runs.empty() ? "" : runs.front()->describe_files();
  return fmt::format("{} and {} other runs", runs.front()->get_records().front().path,
                     runs.size() - 1);
}

/// The interval of the speed-up, which is the inverse of the ratio of the times.
Interval get_speedup_interval(const TimeComparison& times) {
  return {1 / times.interval.bounds.high, 1 / times.interval.bounds.low};
}

std::string describe_evidence(const PairResult& result) {
  if (!result.times) return result.reason.empty() ? "only in BASE" : result.reason;
  const Interval speedup = get_speedup_interval(*result.times);
  const std::string interval = result.times->interval.has_full_confidence
                                   ? fmt::format("{:.0f}% confidence interval {:.2f}x to {:.2f}x",
                                                 100 * confidence_level, speedup.low, speedup.high)
                                   : "too few samples for a confidence interval";
  return fmt::format("{:.6f} s against {:.6f} s{}, speed-up {:.2f}x, {}",
                     result.candidate_seconds.value_or(0), result.base_seconds.value_or(0),
                     result.runs.is_outlier_check ? " at the slowest location of BASE" : "",
                     1 / result.times->ratio, interval);
}

std::string describe_location(const Conditions& conditions) {
  std::string text = "on " + conditions[Field::host];
  const std::string& name =
      conditions[conditions[Field::device_name].empty() ? Field::device_type : Field::device_name];
  const std::string& id = conditions[Field::device_id];
  if (!id.empty())
    return fmt::format("{}, device {}{}", text, id, name.empty() ? "" : " (" + name + ')');
  return name.empty() ? text : text + ", device " + name;
}

Json compute_mops_cell(const RunList& runs, std::optional<double> seconds) {
  const std::optional<double> mops = seconds ? runs.front()->get_mops() : std::nullopt;
  return mops && seconds ? Json(*mops * (runs.front()->get_seconds() / *seconds)) : Json();
}

const Column base_seconds_column{"base_seconds", "Base s", "{:.6f}"};
const Column new_seconds_column{"new_seconds", "New s", "{:.6f}"};
const Column speedup_column{"speedup", "Speed-up", "{:.2f}x"};

class ComparisonDocumentBuilder {
 public:
  explicit ComparisonDocumentBuilder(const Comparison& comparison) : comparison_(comparison) {}

  void add_result(const PairResult& result) {
    const RunPair& pair = result.runs;
    const RunList& shown_side = pair.candidate.empty() ? pair.base : pair.candidate;
    const Conditions* conditions = &get_conditions(shown_side);
    if (pair.candidate.empty() && pair.incomplete_host != nullptr) {
      Conditions& expected = stored_conditions_.emplace_back(*conditions);
      expected[Field::host] = pair.incomplete_host->get_conditions()[Field::host];
      expected[Field::device_id] = pair.base.front()->get_device_index();
      conditions = &expected;
    }
    if (result.expected_conditions) conditions = result.expected_conditions.get();
    const RowIdentity identity{&pair.get_first_run().get_workload(), conditions,
                               shown_side.front()->has_failed()};
    add_run_row(result, identity);
    ++verdict_counts_[result.verdict];
    if (!result.passes()) add_finding(result, identity);
    if (!result.times || pair.is_outlier_check) return;

    has_too_few_samples_ = has_too_few_samples_ || !result.times->interval.has_full_confidence;
    if (comparison_.is_fleet) return;
    log_speedup_sum_ -= std::log(result.times->ratio);
    ++compared_count_;
    add_differences(pair, *conditions);
    if (pair.base.size() == 1 && pair.candidate.size() == 1) add_kernel_rows(pair, identity);
  }

  Document build() && {
    Table differences{"differences",
                      "What differed",
                      {{"what", "What"}, {"base", "Base"}, {"new", "New"}, {"benchmarks", "In"}}};
    for (const auto& [difference, benchmarks] : differences_) {
      const auto& [dimension, before, after] = difference;
      differences.rows.push_back({get_dimension_key(dimension), before, after,
                                  fmt::format("{}", fmt::join(benchmarks, " "))});
    }

    const ExitStatus status = comparison_.get_exit_status();
    const std::string outcome = status == ExitStatus::success        ? "Passed"
                                : status == ExitStatus::inconclusive ? "INCONCLUSIVE"
                                                                     : "FAILED";
    const double mean = std::exp(log_speedup_sum_ / static_cast<double>(compared_count_));
    Document document{{},
                      {{"outcome", to_lower(outcome)},
                       {"regression", status != ExitStatus::success},
                       {"geometric_mean", mean},
                       {"threshold_percent", 100 * comparison_.threshold},
                       {"confidence_percent", 100 * confidence_level}},
                      make_footer(outcome, mean, comparison_.threshold)};
    if (comparison_.omitted_count != 0)
      document.summary["omitted_runs"] = comparison_.omitted_count;
    document.tables.push_back(std::move(runs_).build(RunTableBuilder::Dimensions::all));
    document.tables.push_back(std::move(differences));
    document.tables.push_back(std::move(kernels_).build(RunTableBuilder::Dimensions::differing));
    return document;
  }

 private:
  static constexpr size_t max_finding_count = 100;

  const Conditions& get_conditions(const RunList& runs) {
    return runs.size() == 1 ? runs.front()->get_conditions()
                            : stored_conditions_.emplace_back(merge_conditions(runs));
  }

  void add_run_row(const PairResult& result, const RowIdentity& identity) {
    const bool has_interval = result.times && result.times->interval.has_full_confidence;
    const Interval interval = result.times ? get_speedup_interval(*result.times) : Interval{};
    const bool passes = result.passes();
    runs_.add_row(identity, {make_cell(result.base_seconds), make_cell(result.candidate_seconds),
                             compute_mops_cell(result.runs.base, result.base_seconds),
                             compute_mops_cell(result.runs.candidate, result.candidate_seconds),
                             result.times ? Json(1 / result.times->ratio) : Json(),
                             to_string(result.verdict), has_interval ? Json(interval.low) : Json(),
                             has_interval ? Json(interval.high) : Json(),
                             passes ? Json() : Json(describe_evidence(result)),
                             passes ? Json() : Json(describe_files(result.runs.base)),
                             passes ? Json() : Json(describe_files(result.runs.candidate))});
  }

  void add_finding(const PairResult& result, const RowIdentity& identity) {
    std::vector<std::string> files{describe_files(result.runs.base),
                                   describe_files(result.runs.candidate)};
    std::erase(files, "");
    findings_.emplace(
        result.verdict,
        fmt::format("{}: {} {}: {} ({})", to_string(result.verdict),
                    describe_workload(*identity.workload), describe_location(*identity.conditions),
                    describe_evidence(result), fmt::join(files, "; ")));
  }

  /// A kernel that only one side has is listed with one time.
  void add_kernel_rows(const RunPair& pair, const RowIdentity& identity) {
    const std::vector<KernelTime>& base = pair.base.front()->get_kernel_times();
    const std::vector<KernelTime>& candidate = pair.candidate.front()->get_kernel_times();
    if (base.empty() || candidate.empty()) return;
    std::map<std::string_view, double> base_seconds;
    for (const KernelTime& kernel : base) base_seconds[kernel.name] = kernel.seconds;
    for (const KernelTime& kernel : candidate) {
      const auto before = base_seconds.extract(kernel.name);
      kernels_.add_row(identity,
                       {kernel.name, before ? Json(before.mapped()) : Json(), kernel.seconds,
                        before ? Json(before.mapped() / kernel.seconds) : Json()});
    }
    for (const auto& [name, seconds] : base_seconds)
      kernels_.add_row(identity, {name, seconds, Json(), Json()});
  }

  void add_differences(const RunPair& pair, const Conditions& after) {
    const Conditions& before = get_conditions(pair.base);
    const auto add = [&](const Dimension& dimension) {
      if (before.get_value(dimension) == after.get_value(dimension)) return;
      differences_[{dimension, before.get_value(dimension), after.get_value(dimension)}].insert(
          pair.get_first_run().get_workload().benchmark);
    };
    // The device's name implies its type, and the sides' directories always differ.
    const bool have_hosts = pair.base.front()->get_records().front().has_host &&
                            pair.candidate.front()->get_records().front().has_host;
    for (const FieldInfo& info : field_infos) {
      if (info.field != Field::device_type && info.field < Field::tuning &&
          (info.field != Field::host || have_hosts)) {
        add({info.field});
      }
    }
    // Another variant or implementation has other tunables altogether.
    for (const auto& tunable : before.tuning) {
      if (after.tuning.contains(tunable.first)) add({Field::tuning, tunable.first});
    }
    for (const Conditions* conditions : {&before, &after}) {
      for (const auto& tag : conditions->tags) add({Field::tag, tag.first});
    }
  }

  [[nodiscard]] std::vector<std::string> make_footer(const std::string& outcome, double mean,
                                                     double threshold) const {
    std::vector<std::string> lines;
    for (const auto& finding : findings_) {
      if (lines.size() < max_finding_count) lines.push_back(finding.second);
    }
    if (findings_.size() > lines.size())
      lines.push_back(fmt::format("{} more are in the table.", findings_.size() - lines.size()));
    if (compared_count_ != 0)
      lines.push_back(fmt::format("Geometric mean of the speed-ups: {:.2f}x.", mean));
    if (comparison_.omitted_count != 0)
      lines.push_back(fmt::format("Runs that only one side has, and that --common left out: {}.",
                                  comparison_.omitted_count));
    if (has_too_few_samples_)
      lines.emplace_back(
          "Some runs have too few samples for a confidence interval; use --repeat auto.");
    std::vector<std::string> counts;
    counts.reserve(verdict_counts_.size());
    for (const auto& [verdict, count] : verdict_counts_)
      counts.push_back(fmt::format("{} {}", count, to_string(verdict)));
    lines.push_back(fmt::format("{}: {} (threshold {:g}%).", outcome, fmt::join(counts, ", "),
                                100 * threshold));
    return lines;
  }

  const Comparison& comparison_;
  RunTableBuilder runs_{
      "runs",
      "Runs",
      {base_seconds_column,
       new_seconds_column,
       {"base_mops", "Base Mop/s", "{:.0f}"},
       {"new_mops", "New Mop/s", "{:.0f}"},
       speedup_column,
       {"verdict", "Verdict"},
       {"speedup_low", fmt::format("{:.0f}% CI from", 100 * confidence_level), "{:.2f}x"},
       {"speedup_high", "to", "{:.2f}x"},
       {.key = "detail", .heading = "Detail", .is_hidden = true},
       {.key = "base_file", .heading = "Base file", .is_hidden = true},
       {.key = "new_file", .heading = "New file", .is_hidden = true}}};
  RunTableBuilder kernels_{
      "kernels",
      "Kernels",
      {{"kernel", "Kernel"}, base_seconds_column, new_seconds_column, speedup_column}};
  std::deque<Conditions> stored_conditions_;
  /// For each dimension and its two values, the benchmarks in which it differs so.
  std::map<std::tuple<Dimension, std::string, std::string>, std::set<std::string>> differences_;
  std::map<Verdict, size_t> verdict_counts_;
  std::multimap<Verdict, std::string, std::greater<>> findings_;
  double log_speedup_sum_ = 0;
  size_t compared_count_ = 0;
  bool has_too_few_samples_ = false;
};

}  // namespace

Document make_comparison_document(const Comparison& comparison) {
  ComparisonDocumentBuilder builder(comparison);
  for (const PairResult& result : comparison.results) builder.add_result(result);
  return std::move(builder).build();
}

}  // namespace npb
