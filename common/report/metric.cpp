#include "common/report/metric.hpp"

namespace npb {

const Column& get_metric_column(Metric metric) {
  static const std::array<Column, all_metrics.size()> columns{
      {{"seconds", "Seconds", "{:.6f}"},
       {"mops", "Mop/s", "{:.0f}"},
       {"joules", "Joules", "{:.3f}"},
       {"mean_watts", "Mean watts", "{:.1f}"},
       {"mop_per_joule", "Mop/J", "{:.1f}"}}};
  return columns.at(static_cast<size_t>(metric));
}

std::optional<double> get_metric_value(const Run& run, Metric metric) {
  if (run.has_failed()) return std::nullopt;
  const std::optional<double> mops = run.get_mops();
  if (metric == Metric::seconds) return run.get_seconds();
  if (metric == Metric::mops) return mops;
  const std::optional<EnergyUse> energy = run.compute_median_energy();
  if (!energy) return std::nullopt;
  if (metric == Metric::joules) return energy->joules;
  if (metric == Metric::mean_watts) return energy->mean_watts;
  return mops ? std::optional(*mops * run.get_seconds() / energy->joules) : std::nullopt;
}

}  // namespace npb
