#pragma once

#include "common/report/pairing.hpp"

namespace npb {

enum class Verdict { faster, same, added, no_peers, too_noisy, slower, missing, unverified };

/// The name that users see; Verdict::added is "new".
std::string_view to_string(Verdict verdict);

struct PairResult {
  RunPair runs;
  Verdict verdict;
  /// The pooled medians of the sides that have valid runs.
  std::optional<double> base_seconds = {};
  std::optional<double> candidate_seconds = {};
  std::optional<TimeComparison> times = {};
  std::string reason = {};  ///< for Verdict::unverified, and in a fleet for Verdict::missing
  /// In a fleet, where a missing run should have been.
  std::shared_ptr<const Conditions> expected_conditions = {};

  [[nodiscard]] bool passes() const { return verdict < Verdict::too_noisy; }
};

struct Comparison {
  std::vector<PairResult> results;
  double threshold;
  /// The base of each pair is the median of the candidate's peers.
  bool is_fleet = false;
  /// The results that keep_common_runs() has removed.
  size_t omitted_count = 0;

  /// success, verification_failed if a pair fails, or else inconclusive if one is too noisy.
  [[nodiscard]] ExitStatus get_exit_status() const;
};

/// Compares the times and the results. `threshold` is a fraction. The runs must outlive the result.
Comparison compare_runs(const std::vector<Run>& base, const std::vector<Run>& candidate,
                        double threshold, const Catalog& catalog);

/// Compares the times of two runs that have not failed.
PairResult compare_times(const Run& base, const Run& candidate, double threshold);

/// Removes the runs that only one side has, except failed ones of the candidate. Throws if the
/// sides have no run in common.
void keep_common_runs(Comparison& comparison);

/// Describes the first result of `record` that differs from `example`'s; empty if all agree.
std::string describe_result_mismatch(const Record& record, const Record& example,
                                     const ResultTolerance& tolerance);

}  // namespace npb
