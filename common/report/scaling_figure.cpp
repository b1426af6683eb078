#include <fmt/format.h>

#include "common/report/figures.hpp"
#include "common/report/markup.hpp"

namespace npb {

Figure make_scaling_figure(const FigureData& data) {
  const std::vector<ScalingCurve>& curves = data.scaling_curves;
  std::vector<RowIdentity> rows(curves.size());
  std::ranges::transform(curves, rows.begin(), [](const ScalingCurve& curve) {
    return RowIdentity{&curve.get_workload(), &curve.conditions};
  });
  const SeriesIndex index(rows);
  Figure figure{"Scaling",
                "Speedup and parallel efficiency against the run with the fewest parts. The dashed "
                "lines are ideal scaling.",
                index.get_names(), 2};

  for (size_t begin = 0, end = 0; begin < curves.size(); begin = end) {
    const Workload& workload = curves[begin].get_workload();
    const Axis x_axis{"Parts or processes", Scale::logarithmic};
    Chart speedup{
        describe_workload(workload) + ": speedup", x_axis, {"Speedup", Scale::logarithmic}};
    Chart efficiency{describe_workload(workload) + ": efficiency",
                     x_axis,
                     {"Efficiency (%)", Scale::linear, {}, {0}}};
    std::set<double> part_counts;
    std::set<double> first_counts;
    for (; end < curves.size() && curves[end].get_workload() == workload; ++end) {
      ChartLayer speedups{Mark::line, index.get_series(end)};
      ChartLayer efficiencies = speedups;
      for (const ScalingPoint& point : curves[end].points) {
        const auto x = static_cast<double>(point.part_count);
        const std::string tooltip =
            trim(fmt::format("speedup {:.2f}, efficiency {:.0f}% {}", point.speedup,
                             100 * point.efficiency, index.get_detail(end)));
        speedups.points.push_back({x, point.speedup, tooltip});
        efficiencies.points.push_back({x, 100 * point.efficiency, tooltip});
        part_counts.insert(x);
      }
      first_counts.insert(speedups.points.front().x);
      speedups.points.back().label = format_quantity(speedups.points.back().y);
      efficiencies.points.back().label = fmt::format("{:.0f}%", efficiencies.points.back().y);
      speedup.layers.push_back(std::move(speedups));
      efficiency.layers.push_back(std::move(efficiencies));
    }
    const double last = *part_counts.rbegin();
    for (const double first : first_counts)
      speedup.layers.push_back({Mark::guide, 0, {{first, 1}, {last, last / first}}});
    efficiency.layers.push_back({Mark::guide, 0, {{*part_counts.begin(), 100}, {last, 100}}});
    for (Chart* chart : {&speedup, &efficiency}) {
      chart->x_axis.tick_values.assign(part_counts.begin(), part_counts.end());
      figure.charts.push_back(std::move(*chart));
    }
  }
  return figure;
}

}  // namespace npb
