#pragma once

// The figures of `npb report`. One whose data is absent has no charts.

#include "common/report/chart.hpp"
#include "common/report/pivot.hpp"
#include "common/report/scaling.hpp"
#include "common/report/series.hpp"
#include "common/report/speedup.hpp"

namespace npb {

/// A run that has not failed, with its series.
struct PlottedRun {
  const Run* run;
  size_t series;
  std::string detail;  ///< see SeriesIndex::get_detail()
};

/// What figures are drawn from. It refers to the arguments of its constructor.
struct FigureData {
  /// `by_dimension` is null without --by, and `peer_speedups` without --peers.
  FigureData(const std::vector<Run>& all_runs, const Pivot* by_dimension,
             const Speedups* peer_speedups);

  std::vector<PlottedRun> runs;
  std::vector<std::string> series_names;
  std::vector<ScalingCurve> scaling_curves;
  const Pivot* pivot;
  const Speedups* speedups;
  size_t failed_run_count = 0;
};

Figure make_speedup_figure(const FigureData& data);
Figure make_history_figure(const FigureData& data);
Figure make_ratio_figure(const FigureData& data);
Figure make_scaling_figure(const FigureData& data);
Figure make_rate_figure(const FigureData& data);
Figure make_growth_figure(const FigureData& data);
Figure make_energy_figure(const FigureData& data);
Figure make_spread_figure(const FigureData& data);
Figure make_kernels_figure(const FigureData& data);
Figure make_roofline_figure(const FigureData& data);

struct FigureInfo {
  std::string_view name;
  Figure (*make_figure)(const FigureData&);
  std::string_view requirement;  ///< completes "it needs"
};

/// In the order of the HTML page. The first that has data is the default of --figure.
inline constexpr std::array figure_infos{
    FigureInfo{"speedup", make_speedup_figure, "--peers"},
    FigureInfo{"history", make_history_figure, "valid runs and --by tag.KEY or --by version"},
    FigureInfo{"ratio", make_ratio_figure,
               "valid runs and --by with a dimension other than a tag or the version"},
    FigureInfo{"scaling", make_scaling_figure,
               "valid runs of one workload and device that differ in processes or parts"},
    FigureInfo{"rate", make_rate_figure, "a valid run with a rate"},
    FigureInfo{"growth", make_growth_figure, "valid runs of one benchmark in two classes"},
    FigureInfo{"energy", make_energy_figure, "a valid run whose report has the key energy"},
    FigureInfo{"spread", make_spread_figure, "a valid run with two samples or more"},
    FigureInfo{"kernels", make_kernels_figure, "a valid run with --profile"},
    FigureInfo{"roofline", make_roofline_figure,
               "a valid run with --profile whose kernels have bytes and flops"},
};

/// An empty `name` selects the default. The caption counts the failed runs. Throws if the figure's
/// data is absent.
Figure make_named_figure(const FigureData& data, const std::string& name);

/// Appends `chart` unless the last chart has its title, and returns the last chart.
Chart& find_or_add_chart(Figure& figure, Chart chart);

}  // namespace npb
