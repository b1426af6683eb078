#include <deque>

#include "common/report/documents.hpp"
#include "common/report/run_table.hpp"

namespace npb {
namespace {

RowIdentity identify_run_row(const Run& run) {
  return {&run.get_workload(), &run.get_conditions(), run.has_failed()};
}

Table make_run_kernels_table(const std::vector<Run>& runs) {
  RunTableBuilder table("kernels", "Kernels",
                        {{"kernel", "Kernel"},
                         get_metric_column(Metric::seconds),
                         {"gb_per_second", "GB/s", "{:.1f}"},
                         {"percent_of_roof", "Of peak", "{:.0f}%"}});
  for (const Run& run : runs) {
    for (const KernelTime& kernel : run.get_kernel_times()) {
      table.add_row(identify_run_row(run),
                    {kernel.name, kernel.seconds, make_cell(kernel.gb_per_second),
                     kernel.fraction_of_peak ? Json(100 * *kernel.fraction_of_peak) : Json()});
    }
  }
  return std::move(table).build(RunTableBuilder::Dimensions::differing);
}

}  // namespace

Table make_runs_table(const std::vector<Run>& runs) {
  std::vector<Metric> metrics{Metric::seconds, Metric::mops};
  if (std::ranges::any_of(runs,
                          [](const Run& run) { return run.compute_median_energy().has_value(); }))
    metrics.assign(all_metrics.begin(), all_metrics.end());
  std::vector<Column> columns(metrics.size());
  std::ranges::transform(metrics, columns.begin(), get_metric_column);
  columns.insert(columns.end(), {{"samples", "Samples", "{:.0f}"},
                                 {"spread_percent", "Spread", "{:.1f}%"},
                                 {"verification", "Verification"}});

  RunTableBuilder builder("runs", "Runs", columns);
  for (const Run& run : runs) {
    std::vector<Json> cells(metrics.size());
    std::ranges::transform(metrics, cells.begin(),
                           [&](Metric metric) { return make_cell(get_metric_value(run, metric)); });
    const size_t sample_count =
        run.has_failed() ? 0 : run.get_timings().get_sorted_samples().size();
    cells.emplace_back(sample_count);
    cells.push_back(sample_count > 1 ? Json(100 * run.get_timings().get_spread()) : Json());
    cells.emplace_back(run.get_status());
    builder.add_row(identify_run_row(run), std::move(cells));
  }

  Table table = std::move(builder).build(RunTableBuilder::Dimensions::all_and_visible_device);
  table.columns.push_back({"failed_file", "File"});
  for (size_t index = 0; index < runs.size(); ++index)
    table.rows[index].emplace_back(runs[index].has_failed() ? runs[index].describe_files() : "");
  return table;
}

Table make_scaling_table(const std::vector<ScalingCurve>& curves) {
  RunTableBuilder table("scaling", "Scaling",
                        {{"processes", "Processes", "{:.0f}"},
                         {"parts", "Parts", "{:.0f}"},
                         get_metric_column(Metric::seconds),
                         {"speedup", "Speedup", "{:.2f}"},
                         {"efficiency_percent", "Efficiency", "{:.1f}%"}});
  std::deque<Conditions> row_conditions;
  for (const ScalingCurve& curve : curves) {
    for (const ScalingPoint& point : curve.points) {
      // The counts come first. The list of device IDs, which grows with them, is left out.
      Conditions& conditions = row_conditions.emplace_back(point.run->get_conditions());
      conditions[Field::device_id] = curve.conditions[Field::device_id];
      const auto extract_count = [&](Field field) {
        const std::optional<size_t> count =
            parse_number<size_t>(std::exchange(conditions[field], ""));
        return count ? Json(*count) : Json();
      };
      table.add_row({&curve.get_workload(), &conditions},
                    {extract_count(Field::processes), extract_count(Field::parts),
                     point.run->get_seconds(), point.speedup, 100 * point.efficiency});
    }
  }
  return std::move(table).build(RunTableBuilder::Dimensions::differing);
}

Document make_runs_document(const std::vector<Run>& runs) {
  Document document;
  document.tables.push_back(make_runs_table(runs));
  document.tables.push_back(make_run_kernels_table(runs));
  return document;
}

}  // namespace npb
