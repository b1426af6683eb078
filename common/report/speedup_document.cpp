// The tables of `npb report --peers`.

#include <cmath>

#include "common/report/metric.hpp"
#include "common/report/speedup.hpp"
#include "common/support/strings.hpp"

namespace npb {
namespace {

using ComparisonValue = std::function<std::optional<double>(const PeerComparison&)>;

/// Has a row for each series and class with a value, and a column for each benchmark.
Table make_benchmark_table(const Speedups& speedups, const Column& quantity,
                           const ComparisonValue& get_value) {
  Table table{quantity.key, quantity.heading, {{"series", "Runs"}, {"class", "Class"}}};
  std::map<std::tuple<size_t, size_t, std::string>, std::vector<Json>> rows;
  std::string previous_benchmark;
  for (const PeerComparison& comparison : speedups.comparisons) {
    const std::optional<double> value = get_value(comparison);
    if (!value) continue;
    const Workload& workload = comparison.run->get_workload();
    if (std::exchange(previous_benchmark, workload.benchmark) != workload.benchmark)
      table.columns.push_back({workload.benchmark, workload.benchmark, quantity.format});
    std::vector<Json>& row =
        rows[{comparison.series, get_class_rank(workload), describe_class(workload)}];
    if (row.empty()) row = {speedups.series_names[comparison.series], describe_class(workload)};
    row.resize(table.columns.size());
    row.back() = *value;
  }
  table.rows.reserve(rows.size());
  for (auto& entry : rows)
    table.rows.emplace_back(std::move(entry.second)).resize(table.columns.size());
  return table;
}

void append_geometric_means(Table& table) {
  table.columns.push_back({"geometric_mean", "Geometric mean", table.columns.back().format});
  for (std::vector<Json>& row : table.rows) {
    double log_sum = 0;
    double count = 0;
    for (const Json& cell : row) {
      if (!cell.is_number()) continue;
      log_sum += std::log(cell.get<double>());
      ++count;
    }
    row.emplace_back(std::exp(log_sum / count));
  }
}

Table make_fastest_peers_table(const Speedups& speedups) {
  Table table{"peers",
              "Fastest peers",
              {{"benchmark", "Benchmark"},
               {"class", "Class"},
               {"series", "Runs"},
               {"peer_count", "Peers", "{:.0f}"},
               {"peer_seconds", "Fastest peer's seconds", "{:.3g}"},
               {"peer_samples", "Samples", "{:.0f}"},
               {"peer_file", "File"}}};
  for (const PeerComparison& comparison : speedups.comparisons) {
    const Run* peer = comparison.fastest_peer;
    if (peer == nullptr) continue;
    table.rows.push_back({peer->get_workload().benchmark, describe_class(peer->get_workload()),
                          speedups.series_names[comparison.series], comparison.peer_count,
                          peer->get_seconds(), peer->get_timings().get_sorted_samples().size(),
                          peer->describe_files()});
  }
  return table;
}

}  // namespace

Document make_speedup_document(const Speedups& speedups) {
  Document document;
  document.tables.push_back(
      make_benchmark_table(speedups, {"speedups", "Speedup over the fastest peer", "{:.2f}"},
                           &PeerComparison::compute_speedup));
  append_geometric_means(document.tables.back());
  for (const Metric metric : {Metric::seconds, Metric::mops, Metric::joules}) {
    Column quantity = get_metric_column(metric);
    // A row spans several orders of magnitude.
    if (metric != Metric::mops) quantity.format = "{:.3g}";
    document.tables.push_back(
        make_benchmark_table(speedups, quantity, [metric](const PeerComparison& comparison) {
          return get_metric_value(*comparison.run, metric);
        }));
  }
  document.tables.push_back(make_fastest_peers_table(speedups));
  document.footer.reserve(speedups.failed_runs.size());
  for (const Run* run : speedups.failed_runs) {
    document.footer.push_back(fmt::format("{} in {} is left out: {}.",
                                          describe_workload(run->get_workload()),
                                          run->describe_files(), run->get_status()));
  }
  return document;
}

}  // namespace npb
