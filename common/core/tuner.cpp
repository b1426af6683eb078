#include "common/core/tuner.hpp"

#include <chrono>
#include <iostream>

#include "common/core/runner.hpp"
#include "common/core/tuning_database.hpp"

namespace npb {
namespace {

/// The smallest speed-up that counts, as a fraction.
constexpr double min_gain = 0.01;
constexpr size_t min_trial_sample_count = 5;
/// How many candidates away from the best value the search looks.
constexpr int max_search_radius = 8;

TunedValues get_tuned_values(const Report& report) {
  TunedValues values;
  for (const Tunable& tunable : report.tuning) values[tunable.get_name()] = tunable.value;
  return values;
}

/// Class U has no reference values, so the results of `start` serve as the reference there.
bool passes_verification(const Report& report, const Report& start,
                         const ResultTolerance& tolerance) {
  if (report.status != VerificationStatus::not_performed)
    return report.status == VerificationStatus::successful;
  return std::ranges::all_of(
      compare_results(flatten_results(report.verification.results),
                      flatten_results(start.verification.results), tolerance),
      &Check::passed);
}

}  // namespace

std::optional<TunedValues> search_tuning_values(const Report& start, const TrialFunction& run_trial,
                                                const ResultTolerance& tolerance,
                                                const std::function<double()>& get_seconds_left) {
  const auto is_faster_than = [&](const std::optional<Report>& report, const Report& other) {
    return report && passes_verification(*report, start, tolerance) &&
           compare_timings(Timings({other.samples}), Timings({report->samples}), min_gain).change ==
               TimeChange::faster;
  };
  Report best = start;
  std::set<TunedValues> tried_values{get_tuned_values(start)};
  double longest_trial_seconds = 0;
  // Moves a tunable by `step` candidates if that is faster. Two trials are reserved for the end.
  const auto try_step = [&](size_t tunable_index, int step) {
    const Tunable& tunable = best.tuning.at(tunable_index);
    const size_t index =
        std::ranges::find(tunable.candidates, tunable.value) - tunable.candidates.begin() + step;
    const double seconds_left = get_seconds_left();
    if (index >= tunable.candidates.size() || seconds_left <= 3 * longest_trial_seconds)
      return false;
    TunedValues values = get_tuned_values(best);
    values[tunable.get_name()] = tunable.candidates[index];
    if (!tried_values.insert(values).second) return false;
    const std::optional<Report> report = run_trial(values);
    longest_trial_seconds = std::max(longest_trial_seconds, seconds_left - get_seconds_left());
    if (!is_faster_than(report, best)) return false;
    best = *report;
    return true;
  };

  // The nearest values come first, since they are the likeliest to be faster.
  for (int radius = 1; radius <= max_search_radius; ++radius) {
    bool has_improved = false;
    for (size_t index = 0; index < best.tuning.size(); ++index) {
      if (best.tuning[index].info.name == "vendor_features") continue;
      while (try_step(index, radius) || try_step(index, -radius)) has_improved = true;
    }
    if (has_improved) radius = 0;
  }

  // The best of many noisy timings has a selection bias, so both configurations are timed again.
  const TunedValues best_values = get_tuned_values(best);
  if (best_values == get_tuned_values(start)) return std::nullopt;
  const std::optional<Report> retimed_start = run_trial(get_tuned_values(start));
  if (!retimed_start || !is_faster_than(run_trial(best_values), *retimed_start))
    return std::nullopt;
  return best_values;
}

TunedValues tune(const BenchmarkDescriptor& descriptor, const Problem& problem,
                 const clu::Device& device, const RunSettings& settings, double budget_seconds) {
  TuningDatabase database(device);
  database.require_writable();
  const auto start_time = std::chrono::steady_clock::now();
  const auto get_seconds_left = [&] {
    return budget_seconds -
           std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
  };

  size_t trial_count = 0;
  const auto run_with_values = [&](const TunedValues& values) {
    RunSettings trial = settings;
    trial.tuned_values = values;
    trial.on_timing_start = nullptr;
    trial.repeat =
        make_fixed_policy(std::max(settings.repeat.required_count, min_trial_sample_count));
    trial.enable_profiling = trial.record_timeline = false;
    return run_benchmark(descriptor, problem, device, trial,
                         Progress(fmt::format("tuning, trial {}, {:.0f} s left: ", ++trial_count,
                                              std::max(0.0, get_seconds_left()))));
  };
  const Report start = run_with_values(settings.tuned_values);
  if (start.status == VerificationStatus::unsuccessful) return settings.tuned_values;

  const TrialFunction run_trial = [&](const TunedValues& values) -> std::optional<Report> {
    try {
      return run_with_values(values);
    } catch (const Error&) {
      return std::nullopt;  // not every combination builds or fits
    }
  };
  const std::optional<TunedValues> best_values = search_tuning_values(
      start, run_trial, descriptor.get_result_tolerance(problem), get_seconds_left);
  if (!best_values) {
    std::cerr << fmt::format("None of {} trials was measurably faster than the present values.\n",
                             trial_count);
    return settings.tuned_values;
  }
  database.save_tuned_values({descriptor.name, start.variant, problem}, *best_values);
  std::cerr << fmt::format(
      "After {} trials, values that are faster than {:.6f} s were saved in {}.\n", trial_count,
      start.get_median_seconds(), database.get_path().string());
  return *best_values;
}

}  // namespace npb
