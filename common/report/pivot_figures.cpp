// The figures of `npb report --by`. They plot ratios, so that a CPU and a GPU share one scale.

#include <fmt/format.h>

#include "common/report/figures.hpp"
#include "common/report/markup.hpp"
#include "common/report/report_summary.hpp"

namespace npb {
namespace {

/// The run of `row` in the baseline column, or else its first one, that has the metric.
const Run* find_reference_run(const Pivot& pivot, const AlignedRow& row) {
  const Run* baseline = row.find_run(pivot.baseline_column);
  if (baseline != nullptr && get_metric_value(*baseline, pivot.metric)) return baseline;
  if (!pivot.is_history()) return nullptr;
  const auto first = std::ranges::find_if(row.cells, [&](const ColumnRun& cell) {
    return get_metric_value(*cell.run, pivot.metric).has_value();
  });
  return first == row.cells.end() ? nullptr : first->run;
}

/// A point for each run of `row`: x is the index of the column, and y the ratio.
std::vector<ChartPoint> list_ratio_points(const Pivot& pivot, const AlignedRow& row,
                                          const std::string& detail) {
  std::map<size_t, double> step_percents;
  if (pivot.is_history()) {
    for (const HistoryStep& step : find_history_steps(row))
      step_percents[step.after.column] = step.change_percent;
  }
  const Run* reference = find_reference_run(pivot, row);
  std::vector<ChartPoint> points;
  for (const auto& [column, run] : row.cells) {
    const std::optional<double> ratio = pivot.compute_ratio(*run, reference);
    if (!ratio) continue;
    const std::string& value = pivot.columns[column].value;
    points.push_back({static_cast<double>(column), *ratio,
                      trim(fmt::format("{}: {} {}", value, format_quantity(*ratio), detail))});
    if (step_percents.contains(column))
      points.back().label = fmt::format("time {:+.0f}% at {}", step_percents[column], value);
  }
  return points;
}

/// A chart for each workload, with the columns on the x axis and a layer for each row.
Figure make_pivot_figure(const Pivot& pivot, const std::string& title, Mark mark) {
  const std::vector<AlignedRow>& rows = pivot.alignment.rows;
  std::vector<RowIdentity> identities(rows.size());
  std::ranges::transform(rows, identities.begin(), [](const AlignedRow& row) {
    return RowIdentity{&row.get_workload(), &row.conditions};
  });
  const SeriesIndex index(identities);
  const std::string& heading = get_metric_column(pivot.metric).heading;
  Figure figure{title,
                fmt::format("{} divided by the value of {}, on a logarithmic scale.", heading,
                            pivot.columns[pivot.baseline_column].value),
                index.get_names(), 2};
  Axis columns{get_dimension_key(pivot.dimension), Scale::categorical};
  for (const PivotColumn& column : pivot.columns) columns.categories.push_back(column.value);
  // The range is at least 10% to either side, which keeps noise from looking like a difference.
  const Axis ratios{heading + " / baseline", Scale::logarithmic, {}, {0.9, 1.1}};
  const ChartLayer unit_ratio{
      Mark::guide, 0, {{-0.5, 1}, {static_cast<double>(pivot.columns.size()) - 0.5, 1}}};
  for (size_t row = 0; row < rows.size(); ++row) {
    ChartLayer layer{mark, index.get_series(row),
                     list_ratio_points(pivot, rows[row], index.get_detail(row))};
    if (layer.points.empty()) continue;
    find_or_add_chart(
        figure, {describe_workload(rows[row].get_workload()), columns, ratios, 190, {unit_ratio}})
        .layers.push_back(std::move(layer));
  }
  return figure;
}

/// Moves the columns to the y axis, where long names fit, and labels each point with its ratio.
void transpose_ratio_chart(Chart& chart) {
  std::swap(chart.x_axis, chart.y_axis);
  chart.y_axis.title.clear();
  const auto layer_count = static_cast<double>(chart.layers.size() - 1);
  chart.plot_height =
      (8 + 13 * std::min(layer_count, 6.0)) * static_cast<double>(chart.y_axis.categories.size());
  double layer_index = 0;
  for (ChartLayer& layer : chart.layers) {
    const bool is_data = layer.mark != Mark::guide;
    const double offset = is_data ? 0.8 * ((0.5 + layer_index++) / layer_count - 0.5) : 0;
    for (ChartPoint& point : layer.points) {
      std::swap(point.x, point.y);
      point.y += offset;
      if (is_data && layer_count <= 6) point.label = format_quantity(point.x);
    }
  }
}

/// Names the points of each layer that are furthest from its median, if they are outliers.
void label_ratio_outliers(Chart& chart) {
  for (ChartLayer& layer : chart.layers) {
    std::vector<ChartPoint>& points = layer.points;
    std::ranges::sort(points, {}, &ChartPoint::y);
    for (ChartPoint* end : {&points.front(), &points.back()}) {
      if (is_outlier_ratio(end->y / points[points.size() / 2].y)) end->label = end->tooltip;
    }
  }
}

}  // namespace

Figure make_history_figure(const FigureData& data) {
  if (data.pivot == nullptr || !data.pivot->is_history()) return {};
  Figure figure = make_pivot_figure(*data.pivot, "History", Mark::line);
  figure.caption +=
      fmt::format(" A series without that run starts at 1. Steps of more than {}% are labeled.",
                  step_threshold_percent);
  return figure;
}

Figure make_ratio_figure(const FigureData& data) {
  if (data.pivot == nullptr || data.pivot->is_history()) return {};
  constexpr size_t max_listed_column_count = 24;
  Figure figure = make_pivot_figure(*data.pivot, "Ratio to the baseline", Mark::points);
  for (Chart& chart : figure.charts) {
    data.pivot->columns.size() <= max_listed_column_count ? transpose_ratio_chart(chart)
                                                          : label_ratio_outliers(chart);
  }
  return figure;
}

}  // namespace npb
