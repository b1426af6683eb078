#include "common/report/documents.hpp"
#include "common/report/markup.hpp"
#include "common/report/run_table.hpp"
#include "common/support/error.hpp"

namespace npb {
namespace {

Table make_pivot_table(const Pivot& pivot) {
  // Runs that share neither rows nor columns would need memory quadratic in their number.
  constexpr size_t max_cell_count = 4'000'000;
  if (pivot.alignment.rows.size() * pivot.columns.size() > max_cell_count) {
    throw Error(
        ExitStatus::bad_input,
        "--by {} gives {} rows of {} columns, which exceeds the limit of {} cells; pass fewer runs",
        get_dimension_key(pivot.dimension), pivot.alignment.rows.size(), pivot.columns.size(),
        max_cell_count);
  }
  const Column& metric = get_metric_column(pivot.metric);
  std::vector<Column> columns;
  for (size_t index = 0; index < pivot.columns.size(); ++index) {
    const std::string& value = pivot.columns[index].value;
    columns.push_back({metric.key + '.' + value, value, metric.format});
    columns.push_back({"ratio." + value, "Ratio", "{:.3f}", index == pivot.baseline_column});
  }
  RunTableBuilder table(
      "runs", fmt::format("{} by {}", metric.heading, get_dimension_key(pivot.dimension)), columns);
  for (const AlignedRow& row : pivot.alignment.rows) {
    std::vector<Json> cells(columns.size());
    const Run* baseline = row.find_run(pivot.baseline_column);
    for (const auto& [column, run] : row.cells) {
      cells[2 * column] =
          run->has_failed() ? Json("failed") : make_cell(get_metric_value(*run, pivot.metric));
      cells[2 * column + 1] = make_cell(pivot.compute_ratio(*run, baseline));
    }
    table.add_row({&row.get_workload(), &row.conditions}, std::move(cells));
  }
  return std::move(table).build(RunTableBuilder::Dimensions::differing);
}

/// What else changes from column to column. Tunables differ by benchmark, and are left out.
Table make_pivot_columns_table(const Pivot& pivot) {
  Table table{"columns", "Columns", {{"value", get_dimension_heading(pivot.dimension)}}};
  table.columns.push_back({"first_timestamp", "First run", "", !pivot.is_history()});
  for (const PivotColumn& column : pivot.columns)
    table.rows.push_back({Json(column.value), Json(column.first_timestamp)});
  for (const Dimension& dimension : pivot.alignment.dependent_dimensions) {
    if (dimension.field == Field::tuning) continue;
    table.columns.push_back({get_dimension_key(dimension), get_dimension_heading(dimension)});
    std::vector<ValueSet> values(pivot.columns.size());
    for (const AlignedRow& row : pivot.alignment.rows) {
      for (const ColumnRun& cell : row.cells)
        values[cell.column].insert(cell.run->get_conditions().get_value(dimension));
    }
    for (size_t index = 0; index < values.size(); ++index)
      table.rows[index].emplace_back(summarize_values(values[index]));
  }
  if (table.columns.size() == 2 && !pivot.is_history()) table.rows.clear();
  return table;
}

Table make_history_steps_table(const Pivot& pivot) {
  RunTableBuilder table(
      "steps", "Steps",
      {{"before", "Before"}, {"after", "After"}, {"change_percent", "Time", "{:+.1f}%"}});
  for (const AlignedRow& row : pivot.alignment.rows) {
    for (const HistoryStep& step : find_history_steps(row)) {
      table.add_row({&row.get_workload(), &row.conditions},
                    {pivot.columns[step.before.column].value,
                     pivot.columns[step.after.column].value, step.change_percent});
    }
  }
  return std::move(table).build(RunTableBuilder::Dimensions::differing);
}

}  // namespace

Document make_pivot_document(const Pivot& pivot) {
  Document document;
  document.tables.push_back(make_pivot_table(pivot));
  document.tables.push_back(make_pivot_columns_table(pivot));
  if (pivot.is_history()) document.tables.push_back(make_history_steps_table(pivot));

  const std::string key = get_dimension_key(pivot.dimension);
  const std::string& baseline = pivot.columns[pivot.baseline_column].value;
  const Column& metric = get_metric_column(pivot.metric);
  std::vector<std::string> dependent_keys;
  dependent_keys.reserve(pivot.alignment.dependent_dimensions.size());
  for (const Dimension& dimension : pivot.alignment.dependent_dimensions)
    dependent_keys.push_back(get_dimension_key(dimension));
  document.summary = {{"by", key},
                      {"baseline", baseline},
                      {"metric", metric.key},
                      {"dependent_dimensions", dependent_keys}};

  document.footer.push_back(fmt::format("{} by {}. A ratio is the value divided by that of {}.",
                                        metric.heading, key, baseline));
  if (!dependent_keys.empty()) {
    document.footer.push_back(
        fmt::format("The runs of a row also differ in: {}.", fmt::join(dependent_keys, ", ")));
  }
  const auto unmatched_count = std::ranges::count_if(pivot.alignment.rows, [&](const auto& row) {
    return row.find_run(pivot.baseline_column) == nullptr;
  });
  if (unmatched_count != 0) {
    document.footer.push_back(
        fmt::format("The baseline has no run in {}; --baseline chooses another column.",
                    format_count(static_cast<size_t>(unmatched_count), "row")));
  }
  return document;
}

}  // namespace npb
