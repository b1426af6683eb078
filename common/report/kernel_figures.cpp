// The figures of profiled runs.

#include <fmt/format.h>

#include "common/report/figures.hpp"
#include "common/report/markup.hpp"

namespace npb {
namespace {

/// For each workload and series, the run with the median time among those with a kernel for which
/// `is_plottable` holds.
template <class IsPlottable>
std::vector<const PlottedRun*> select_profiled_runs(const FigureData& data,
                                                    IsPlottable is_plottable) {
  std::map<std::pair<Workload, size_t>, std::vector<const PlottedRun*>> groups;
  for (const PlottedRun& plotted : data.runs) {
    if (std::ranges::any_of(plotted.run->get_kernel_times(), is_plottable))
      groups[{plotted.run->get_workload(), plotted.series}].push_back(&plotted);
  }
  std::vector<const PlottedRun*> selected;
  for (auto& [key, group] : groups) {
    std::ranges::stable_sort(group, {},
                             [](const PlottedRun* plotted) { return plotted->run->get_seconds(); });
    selected.push_back(group[group.size() / 2]);
  }
  std::ranges::sort(selected);  // restores the order of data.runs
  return selected;
}

std::string format_profile_title(const FigureData& data, const PlottedRun& plotted) {
  std::string title = describe_workload(plotted.run->get_workload());
  if (data.series_names.size() > 1) title += ": " + data.series_names[plotted.series];
  return plotted.detail.empty() ? title : fmt::format("{} (median run: {})", title, plotted.detail);
}

bool has_roofline_position(const KernelTime& kernel) {
  return kernel.bytes > 0 && kernel.flops > 0 && kernel.seconds > 0;
}

/// The roof spans the intensities of `points`, and its ridge.
ChartLayer make_roof_layer(const PeakPerformance& peak, const std::vector<ChartPoint>& points) {
  const double ridge = peak.gflops / peak.gb_per_second;
  const double low = std::min(ridge, std::ranges::min(points, {}, &ChartPoint::x).x) / 4;
  const double high = std::max(ridge, std::ranges::max(points, {}, &ChartPoint::x).x) * 4;
  return {Mark::guide,
          0,
          {{low, low * peak.gb_per_second, "", format_quantity(peak.gb_per_second) + " GB/s"},
           {ridge, peak.gflops},
           {high, peak.gflops, "", format_quantity(peak.gflops) + " GFLOP/s"}}};
}

}  // namespace

Figure make_kernels_figure(const FigureData& data) {
  Figure figure{"Time by kernel",
                "Milliseconds in one run. The fraction of the device's measured peak is in "
                "parentheses.",
                data.series_names};
  for (const PlottedRun* plotted :
       select_profiled_runs(data, [](const KernelTime& kernel) { return kernel.seconds > 0; })) {
    const std::vector<KernelTime>& kernels = plotted->run->get_kernel_times();
    Chart chart{format_profile_title(data, *plotted),
                {"Milliseconds", Scale::linear, {}, {0}},
                {"", Scale::categorical},
                17 * static_cast<double>(kernels.size())};
    ChartLayer bars{Mark::bars, plotted->series};
    for (const KernelTime& kernel : kernels) {
      std::string label = format_quantity(1e3 * kernel.seconds);
      if (kernel.fraction_of_peak)
        label += fmt::format(" ({:.0f}%)", 100 * *kernel.fraction_of_peak);
      bars.points.push_back(
          {1e3 * kernel.seconds, static_cast<double>(bars.points.size()), "", label});
      chart.y_axis.categories.push_back(kernel.name);
    }
    // The label of the longest bar needs room.
    const double limit = 1.45 * bars.points.front().x;
    if (is_valid_on_axis(chart.x_axis, limit)) chart.x_axis.included_values.push_back(limit);
    chart.layers.push_back(std::move(bars));
    figure.charts.push_back(std::move(chart));
  }
  return figure;
}

Figure make_roofline_figure(const FigureData& data) {
  Figure figure{"Roofline",
                "Each kernel that has both bytes and flops. The dashed line is the peak that npb "
                "devices --measure found, if the report has it.",
                data.series_names, 2};
  for (const PlottedRun* plotted : select_profiled_runs(data, has_roofline_position)) {
    ChartLayer kernels{Mark::points, plotted->series};
    for (const KernelTime& kernel : plotted->run->get_kernel_times()) {
      if (!has_roofline_position(kernel)) continue;
      const double intensity = kernel.flops / kernel.bytes;
      const double gflops = 1e-9 * kernel.flops / kernel.seconds;
      kernels.points.push_back({intensity, gflops,
                                fmt::format("{}: {} FLOP/byte, {} GFLOP/s", kernel.name,
                                            format_quantity(intensity), format_quantity(gflops)),
                                kernel.name});
    }
    Chart chart{format_profile_title(data, *plotted),
                {"Arithmetic intensity (FLOP/byte)", Scale::logarithmic},
                {"GFLOP/s", Scale::logarithmic},
                260};
    for (const Record& record : plotted->run->get_records()) {
      if (record.peak_performance)
        chart.layers = {make_roof_layer(*record.peak_performance, kernels.points)};
    }
    chart.layers.push_back(std::move(kernels));
    figure.charts.push_back(std::move(chart));
  }
  return figure;
}

}  // namespace npb
