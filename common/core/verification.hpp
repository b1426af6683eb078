#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/core/check.hpp"
#include "common/core/problem.hpp"

namespace npb {

/// What a run computed, and how that compares with what it should have.
struct VerificationResult {
  Json results;
  std::vector<Check> checks;
  /// Set by a benchmark that can converge before the problem's last iteration.
  std::optional<size_t> completed_iteration_count = {};
  /// Set by a benchmark whose operation count depends on what it computes.
  std::optional<double> operation_count = {};

  /// If the problem has reference values, checks the result `key`, or each entry of it, against
  /// the reference value with the same key.
  void check(const Problem& problem, const std::string& key);
};

}  // namespace npb
