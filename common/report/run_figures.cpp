// The figures with a point for each run or sample.

#include <fmt/format.h>

#include <numeric>

#include "common/report/figures.hpp"
#include "common/report/markup.hpp"
#include "common/report/report_summary.hpp"

namespace npb {
namespace {

/// The points of a chart whose y axis is categorical: by category, and then by series.
class StripPlot {
 public:
  void add_point(const std::string& category, size_t series, ChartPoint point) {
    if (categories_.empty() || categories_.back() != category) {
      categories_.push_back(category);
      strips_.emplace_back();
    }
    strips_.back()[series].push_back(std::move(point));
  }

  /// Each series has its own line within a category. `label_strip` sets the labels of such a line.
  template <class LabelStrip>
  Chart build(const std::string& title, const Axis& x_axis, LabelStrip label_strip) && {
    size_t line_count = 0;
    for (const auto& strips : strips_) {
      // Several points on one line may leave no room there for their labels.
      const bool is_crowded =
          std::ranges::any_of(strips, [](const auto& strip) { return strip.second.size() > 1; });
      line_count = std::max(line_count, strips.size() + (is_crowded && strips.size() == 1 ? 2 : 0));
    }
    const double slot_count = static_cast<double>(line_count) + 0.5;
    Chart chart{title,
                x_axis,
                {"", Scale::categorical, categories_},
                13 * slot_count * static_cast<double>(categories_.size())};
    for (size_t category = 0; category < strips_.size(); ++category) {
      double line = -0.5 * static_cast<double>(strips_[category].size() - 1);
      for (auto& [series, points] : strips_[category]) {
        for (ChartPoint& point : points)
          point.y = static_cast<double>(category) + line / slot_count;
        std::ranges::sort(points, {}, &ChartPoint::x);
        label_strip(points);
        chart.layers.push_back({Mark::points, series, std::move(points)});
        ++line;
      }
    }
    return chart;
  }

 private:
  std::vector<std::string> categories_;
  std::vector<std::map<size_t, std::vector<ChartPoint>>> strips_;
};

/// A strip plot for each benchmark, with a category for each class.
template <class ListPoints, class LabelStrip>
void add_benchmark_strip_plots(Figure& figure, const FigureData& data, const Axis& x_axis,
                               ListPoints list_points, LabelStrip label_strip) {
  std::vector<std::pair<std::string, StripPlot>> plots;
  for (const PlottedRun& plotted : data.runs) {
    const Workload& workload = plotted.run->get_workload();
    const std::string category = describe_class(workload);
    for (ChartPoint& point : list_points(plotted)) {
      if (plots.empty() || plots.back().first != workload.benchmark)
        plots.emplace_back(workload.benchmark, StripPlot{});
      plots.back().second.add_point(category, plotted.series, std::move(point));
    }
  }
  for (auto& [benchmark, plot] : plots)
    figure.charts.push_back(std::move(plot).build(benchmark, x_axis, label_strip));
}

std::string format_run_tooltip(const FigureData& data, const PlottedRun& plotted,
                               const std::string& value) {
  return fmt::format("{}: {}", value,
                     plotted.detail.empty() ? data.series_names[plotted.series] : plotted.detail);
}

/// `points` are sorted, and labeled with their details. A single point gets its value. Of several,
/// the median does, and the ends keep their details if they are outliers.
void label_metric_strip(std::vector<ChartPoint>& points) {
  const size_t middle = points.size() / 2;
  const double median = std::midpoint(points[middle].x, points[(points.size() - 1) / 2].x);
  for (size_t index = 0; index < points.size(); ++index) {
    const bool is_end = index == 0 || index + 1 == points.size();
    if (!is_end || !is_outlier_ratio(median / points[index].x)) points[index].label.clear();
  }
  if (points.size() == 1) points[0].label = format_quantity(median);
  if (points.size() > 2) points[middle].label = "median " + format_quantity(median);
}

Figure make_metric_figure(const FigureData& data, Metric metric, const std::string& title) {
  const std::string& unit = get_metric_column(metric).heading;
  Figure figure{title, unit + " by class, on a logarithmic scale. Further right is better.",
                data.series_names};
  const auto list_points = [&](const PlottedRun& plotted) -> std::vector<ChartPoint> {
    const std::optional<double> value = get_metric_value(*plotted.run, metric);
    if (!value) return {};
    return {{*value, 0, format_run_tooltip(data, plotted, format_quantity(*value) + ' ' + unit),
             plotted.detail}};
  };
  add_benchmark_strip_plots(figure, data, {unit, Scale::logarithmic}, list_points,
                            label_metric_strip);
  // A range of at least a factor of two keeps noise from looking like a difference.
  for (Chart& chart : figure.charts) {
    const double value = chart.layers.front().points.back().x;
    if (is_valid_on_axis(chart.x_axis, value))
      chart.x_axis.included_values = {value / 1.5, value * 1.5};
  }
  return figure;
}

}  // namespace

Figure make_speedup_figure(const FigureData& data) {
  if (data.speedups == nullptr) return {};
  Figure figure{"Speedup over the fastest peer",
                "The time of the fastest other implementation over that of npb-opencl, on a "
                "logarithmic scale.",
                data.speedups->series_names};
  std::map<std::pair<size_t, std::string>, StripPlot> plots_by_class;
  std::vector<double> axis_values{1};
  for (const PeerComparison& comparison : data.speedups->comparisons) {
    const std::optional<double> speedup = comparison.compute_speedup();
    if (!speedup) continue;
    axis_values.push_back(*speedup);
    const Workload& workload = comparison.run->get_workload();
    plots_by_class[{get_class_rank(workload), describe_class(workload)}].add_point(
        workload.benchmark, comparison.series,
        {*speedup, 0, comparison.fastest_peer->describe_files(), format_quantity(*speedup)});
  }
  const auto [lowest, highest] = std::ranges::minmax(axis_values);
  const Axis axis{"Speedup", Scale::logarithmic, {}, {lowest, highest}};
  figure.charts.reserve(plots_by_class.size());
  for (auto& [key, plot] : plots_by_class)
    figure.charts.push_back(std::move(plot).build("Class " + key.second, axis, [](auto&) {}));
  return figure;
}

Figure make_rate_figure(const FigureData& data) {
  return make_metric_figure(data, Metric::mops, "Rate");
}

Figure make_energy_figure(const FigureData& data) {
  return make_metric_figure(data, Metric::mop_per_joule, "Energy efficiency");
}

Figure make_spread_figure(const FigureData& data) {
  Figure figure{"Spread",
                "The time of each sample against the median of its run. The scale covers every "
                "sample.",
                data.series_names};
  const auto list_points = [&](const PlottedRun& plotted) {
    const Samples& samples = plotted.run->get_timings().get_sorted_samples();
    std::vector<ChartPoint> points;
    for (const double sample : samples) {
      if (samples.size() < 2) break;
      const double percent = 100 * (sample / plotted.run->get_seconds() - 1);
      // Closer samples could not be told apart, and a burn-in has very many.
      if (!points.empty() && percent - points.back().x < 0.02) continue;
      const std::string text = separate_thousands(fmt::format("{:+.1f}%", percent));
      points.push_back(
          {percent, 0, format_run_tooltip(data, plotted, text), trim(text + ' ' + plotted.detail)});
    }
    return points;
  };
  const auto label_slowest_outlier = [](std::vector<ChartPoint>& points) {
    for (ChartPoint& point : points) {
      if (&point != &points.back() || !is_outlier_ratio(1 + point.x / 100)) point.label.clear();
    }
  };
  add_benchmark_strip_plots(figure, data,
                            {"Deviation from the median (%)", Scale::linear, {}, {-5, 5}},
                            list_points, label_slowest_outlier);
  return figure;
}

Figure make_growth_figure(const FigureData& data) {
  Figure figure{"Growth with class",
                "Mop/s on a logarithmic scale. A series with several runs shows their median.",
                data.series_names};
  // By the index of the chart, the series and the index of the class.
  std::map<std::pair<size_t, size_t>, std::map<size_t, std::vector<double>>> rates;
  for (const PlottedRun& plotted : data.runs) {
    const Workload& workload = plotted.run->get_workload();
    const std::optional<double> mops = plotted.run->get_mops();
    if (!mops || workload.class_name == "U" || !workload.problem.empty()) continue;
    std::vector<std::string>& classes = find_or_add_chart(figure, {workload.benchmark,
                                                                   {"Class", Scale::categorical},
                                                                   {"Mop/s", Scale::logarithmic}})
                                            .x_axis.categories;
    if (classes.empty() || classes.back() != workload.class_name)
      classes.push_back(workload.class_name);
    rates[{figure.charts.size() - 1, plotted.series}][classes.size() - 1].push_back(*mops);
  }
  for (const auto& [key, rates_by_class] : rates) {
    ChartLayer layer{Mark::line, key.second};
    for (const auto& [class_index, values] : rates_by_class) {
      const double median = compute_median(values);
      layer.points.push_back(
          {static_cast<double>(class_index), median, format_quantity(median) + " Mop/s"});
    }
    figure.charts[key.first].layers.push_back(std::move(layer));
  }
  std::erase_if(figure.charts,
                [](const Chart& chart) { return chart.x_axis.categories.size() < 2; });
  return figure;
}

}  // namespace npb
