#include "common/report/figures.hpp"

#include "common/report/markup.hpp"
#include "common/support/error.hpp"

namespace npb {

FigureData::FigureData(const std::vector<Run>& all_runs, const Pivot* by_dimension,
                       const Speedups* peer_speedups)
    : scaling_curves(find_scaling_curves(all_runs)), pivot(by_dimension), speedups(peer_speedups) {
  std::vector<RowIdentity> rows;
  for (const Run& run : all_runs) {
    if (run.has_failed()) continue;
    rows.push_back({&run.get_workload(), &run.get_conditions()});
    runs.push_back({&run, 0, ""});
  }
  failed_run_count = all_runs.size() - runs.size();
  const SeriesIndex index(rows);
  series_names = index.get_names();
  for (size_t row = 0; row < runs.size(); ++row)
    runs[row] = {runs[row].run, index.get_series(row), index.get_detail(row)};
}

Figure make_named_figure(const FigureData& data, const std::string& name) {
  for (const FigureInfo& info : figure_infos) {
    if (!name.empty() && name != info.name) continue;
    Figure figure = info.make_figure(data);
    if (data.failed_run_count != 0)
      figure.caption += " Not shown: " + format_count(data.failed_run_count, "failed run") + '.';
    if (!figure.charts.empty()) return figure;
    if (!name.empty())
      throw Error(ExitStatus::bad_input, "--figure {} needs {}", name, info.requirement);
  }
  throw Error(ExitStatus::bad_input, "there is nothing to plot: no run is valid and has a rate");
}

Chart& find_or_add_chart(Figure& figure, Chart chart) {
  if (figure.charts.empty() || figure.charts.back().title != chart.title)
    figure.charts.push_back(std::move(chart));
  return figure.charts.back();
}

}  // namespace npb
