#include "common/report/pivot.hpp"

#include <cmath>

#include "common/report/run_table.hpp"
#include "common/support/error.hpp"

namespace npb {
namespace {

Dimension parse_pivot_dimension(const std::string& key, const std::vector<Run>& runs) {
  std::set<Dimension> dimensions;
  for (const FieldInfo& info : field_infos) {
    if (info.field != Field::tag) dimensions.insert({info.field});
  }
  for (const Run& run : runs) {
    for (const auto& tag : run.get_conditions().tags) dimensions.insert({Field::tag, tag.first});
    for (const auto& tunable : run.get_conditions().tuning)
      dimensions.insert({Field::tuning, tunable.first});
  }
  std::vector<std::string> keys;
  for (const Dimension& dimension : dimensions) {
    if (get_dimension_key(dimension) == key) return dimension;
    keys.push_back(remove_control_characters(get_dimension_key(dimension)));
  }
  if (dimensions.rbegin()->field != Field::tag) keys.emplace_back("tag.KEY (no run has a tag)");
  throw Error(ExitStatus::bad_input, "--by {} is no dimension of these runs; choose one of {}", key,
              fmt::join(keys, ", "));
}

size_t find_baseline_column(const Pivot& pivot, const std::string& baseline) {
  std::vector<std::string> values;
  for (const PivotColumn& column : pivot.columns) {
    if (column.value == baseline) return values.size();
    values.push_back(remove_control_characters(column.value));
  }
  throw Error(ExitStatus::bad_input, "--baseline {} is no value of {}; choose one of {}", baseline,
              get_dimension_key(pivot.dimension), fmt::join(values, ", "));
}

}  // namespace

std::optional<double> Pivot::compute_ratio(const Run& run, const Run* reference) const {
  if (reference == nullptr) return std::nullopt;
  const std::optional<double> numerator = get_metric_value(run, metric);
  const std::optional<double> denominator = get_metric_value(*reference, metric);
  return numerator && denominator ? std::optional(*numerator / *denominator) : std::nullopt;
}

Pivot make_pivot(const std::vector<Run>& runs, const PivotOptions& options) {
  Pivot pivot{parse_pivot_dimension(options.dimension_key, runs), options.metric};
  if (options.metric != Metric::seconds && std::ranges::none_of(runs, [&](const Run& run) {
        return get_metric_value(run, options.metric).has_value();
      })) {
    throw Error(ExitStatus::bad_input, "no run has a value for --metric {}",
                get_metric_column(options.metric).key);
  }
  const std::string no_value = "(none)";
  const auto get_column_value = [&](const Run& run) {
    const std::string value = format_dimension_value(run.get_conditions(), pivot.dimension);
    return value.empty() ? no_value : value;
  };

  std::map<std::string, std::string, NaturalOrder> first_timestamps;
  for (const Run& run : runs) {
    std::string& first = first_timestamps[get_column_value(run)];
    for (const Record& record : run.get_records()) {
      if (first.empty() || (!record.timestamp.empty() && record.timestamp < first))
        first = record.timestamp;
    }
  }
  for (const auto& [value, timestamp] : first_timestamps)
    pivot.columns.push_back({value, timestamp});
  if (pivot.is_history())
    std::ranges::stable_sort(pivot.columns, {}, &PivotColumn::first_timestamp);
  std::stable_partition(pivot.columns.begin(), pivot.columns.end(),
                        [&](const PivotColumn& column) { return column.value != no_value; });
  if (options.baseline) pivot.baseline_column = find_baseline_column(pivot, *options.baseline);

  std::map<std::string, size_t> column_indices;
  for (const PivotColumn& column : pivot.columns)
    column_indices.emplace(column.value, column_indices.size());
  std::vector<ColumnRun> cells(runs.size());
  std::ranges::transform(runs, cells.begin(), [&](const Run& run) {
    return ColumnRun{column_indices.at(get_column_value(run)), &run};
  });
  pivot.alignment =
      align_runs(cells, pivot.is_history() ? ColumnKind::history : ColumnKind::categories);
  pivot.alignment.dependent_dimensions.erase(pivot.dimension);
  for (AlignedRow& row : pivot.alignment.rows)
    set_dimension_value(row.conditions, pivot.dimension, "");
  return pivot;
}

std::vector<HistoryStep> find_history_steps(const AlignedRow& row) {
  std::vector<HistoryStep> steps;
  const ColumnRun* previous = nullptr;
  for (const ColumnRun& cell : row.cells) {
    if (cell.run->has_failed()) continue;
    const ColumnRun* before = std::exchange(previous, &cell);
    if (before == nullptr) continue;
    const TimeComparison comparison = compare_timings(
        before->run->get_timings(), cell.run->get_timings(), step_threshold_percent / 100);
    const double change_percent = 100 * (comparison.ratio - 1);
    const Interval& bounds = comparison.interval.bounds;
    if (std::abs(change_percent) > step_threshold_percent && (bounds.low > 1 || bounds.high < 1))
      steps.push_back({*before, cell, change_percent});
  }
  return steps;
}

}  // namespace npb
