#pragma once

// `npb report --by`: a column for each value of one dimension.

#include "common/report/alignment.hpp"
#include "common/report/metric.hpp"

namespace npb {

struct PivotOptions {
  std::string dimension_key;            ///< "device" or "tag.commit"
  std::optional<std::string> baseline;  ///< by default the first column
  Metric metric = Metric::seconds;
};

struct PivotColumn {
  std::string value;            ///< "(none)" for the runs that have no value
  std::string first_timestamp;  ///< empty if no run has one
};

/// Refers to the runs from which it was made.
struct Pivot {
  Dimension dimension;
  Metric metric;
  std::vector<PivotColumn> columns = {};
  size_t baseline_column = 0;
  Alignment alignment = {};

  /// Whether the columns are in the order of their first timestamps.
  [[nodiscard]] bool is_history() const {
    return dimension.field == Field::tag || dimension.field == Field::version;
  }

  /// The metric of `run` over that of `reference`, which may be null.
  [[nodiscard]] std::optional<double> compute_ratio(const Run& run, const Run* reference) const;
};

/// A change of the time between two successive valid runs of a history's row.
struct HistoryStep {
  ColumnRun before;
  ColumnRun after;
  double change_percent;
};

constexpr double step_threshold_percent = 5;

/// Throws an error that lists the valid choices if the dimension or the baseline is unknown.
Pivot make_pivot(const std::vector<Run>& runs, const PivotOptions& options);

/// The changes of more than step_threshold_percent whose confidence interval excludes 0.
std::vector<HistoryStep> find_history_steps(const AlignedRow& row);

}  // namespace npb
