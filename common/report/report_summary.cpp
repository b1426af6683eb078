#include "common/report/report_summary.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/report/markup.hpp"
#include "common/report/metric.hpp"
#include "common/report/run_table.hpp"

namespace npb {
namespace {

void insert_recorded_hosts(ValueSet& hosts, const Run& run) {
  if (!run.get_records().front().has_host) return;
  for (const std::string& host : tokenize(run.get_conditions()[Field::host], "+"))
    hosts.insert(host);
}

struct Provenance {
  size_t run_count = 0;
  ValueSet hosts;
  ValueSet drivers;
  ValueSet versions;
  ValueSet compilers;
  ValueSet tags;
  std::set<std::string> dates;
};

}  // namespace

bool is_outlier_ratio(double ratio) {
  return 100 * std::abs(ratio - 1) > outlier_threshold_percent;
}

std::string describe_runs(const std::vector<Run>& runs) {
  ValueSet benchmarks;
  ValueSet hosts;
  size_t sample_count = 0;
  for (const Run& run : runs) {
    benchmarks.insert(run.get_workload().benchmark);
    insert_recorded_hosts(hosts, run);
    if (!run.has_failed()) sample_count += run.get_timings().get_sorted_samples().size();
  }
  return fmt::format("{} of {}{}, with {}.", format_count(runs.size(), "run"),
                     format_count(benchmarks.size(), "benchmark"),
                     hosts.empty() ? "" : " on " + format_count(hosts.size(), "host"),
                     format_count(sample_count, "sample"));
}

Table make_provenance_table(const std::vector<Run>& runs) {
  constexpr std::array key_fields{Field::device_name, Field::platform, Field::implementation};
  std::map<std::array<std::string, key_fields.size()>, Provenance> groups;
  for (const Run& run : runs) {
    const Conditions& conditions = run.get_conditions();
    std::array<std::string, key_fields.size()> key;
    std::ranges::transform(key_fields, key.begin(), [&](Field field) { return conditions[field]; });
    Provenance& group = groups[key];
    ++group.run_count;
    insert_recorded_hosts(group.hosts, run);
    group.drivers.insert(conditions[Field::driver]);
    group.versions.insert(conditions[Field::version]);
    group.compilers.insert(conditions[Field::compiler]);
    for (const auto& [name, value] : conditions.tags)
      group.tags.insert(fmt::format("{}={}", name, value));
    for (const Record& record : run.get_records()) {
      if (!record.timestamp.empty()) group.dates.insert(record.timestamp.substr(0, 10));
    }
  }

  Table table{"provenance", "Provenance", {}};
  for (const Field field : key_fields)
    table.columns.push_back({get_dimension_key({field}), get_dimension_heading({field})});
  table.columns.insert(table.columns.end(), {{"runs", "Runs", "{:.0f}"},
                                             {"dates", "Dates (UTC)"},
                                             {"hosts", "Hosts"},
                                             {"drivers", "Drivers"},
                                             {"versions", "Versions"},
                                             {"compilers", "Compilers"},
                                             {"tags", "Tags"}});
  for (const auto& [key, group] : groups) {
    std::string dates = group.dates.empty() ? "" : *group.dates.begin();
    if (group.dates.size() > 1) dates += " to " + *group.dates.rbegin();
    std::vector<Json>& row = table.rows.emplace_back(key.begin(), key.end());
    row.insert(row.end(), {Json(group.run_count), Json(dates)});
    for (const ValueSet* values :
         {&group.hosts, &group.drivers, &group.versions, &group.compilers, &group.tags})
      row.emplace_back(summarize_values(*values));
  }
  return table;
}

Table make_location_outliers_table(const std::vector<Run>& runs) {
  using PeerKey = std::tuple<Workload, decltype(Conditions::fields), decltype(Conditions::tags)>;
  std::map<PeerKey, std::vector<const Run*>> peer_groups;
  for (const Run& run : runs) {
    if (run.has_failed()) continue;
    Conditions conditions = run.get_conditions();
    conditions[Field::host] = conditions[Field::device_id] = "";
    peer_groups[{run.get_workload(), conditions.fields, conditions.tags}].push_back(&run);
  }
  std::multimap<double, const Run*, std::greater<>> outliers;
  for (const auto& [key, peers] : peer_groups) {
    std::set<std::pair<std::string, std::string>> locations;
    for (const Run* run : peers)
      locations.emplace(run->get_conditions()[Field::host],
                        run->get_conditions()[Field::device_id]);
    if (locations.size() < 3) continue;
    std::vector<double> times(peers.size());
    std::ranges::transform(peers, times.begin(), &Run::get_seconds);
    const double median = compute_median(times);
    for (const Run* run : peers) {
      const double ratio = run->get_seconds() / median;
      if (is_outlier_ratio(ratio)) outliers.emplace(ratio, run);
    }
  }
  Table table{"outliers",
              "Outliers",
              {{"workload", "Workload"},
               {"host", "Host"},
               {"device", "Device"},
               {"device_id", "Device ID"},
               {"tags", "Tags"},
               get_metric_column(Metric::seconds),
               {"deviation_percent", "Against the median", "{:+.1f}%"}}};
  for (const auto& [ratio, run] : outliers) {
    const Conditions& conditions = run->get_conditions();
    table.rows.push_back({describe_workload(run->get_workload()), conditions[Field::host],
                          conditions[Field::device_name], conditions[Field::device_id],
                          format_assignments(conditions.tags), run->get_seconds(),
                          100 * (ratio - 1)});
  }
  return table;
}

Table make_failed_runs_table(const std::vector<Run>& runs) {
  Table table{"failures",
              "Failed runs",
              {{"workload", "Workload"},
               {"host", "Host"},
               {"device", "Device"},
               {"verification", "Reason"},
               {"file", "File"}}};
  for (const Run& run : runs) {
    if (!run.has_failed()) continue;
    const Conditions& conditions = run.get_conditions();
    table.rows.push_back({describe_workload(run.get_workload()), conditions[Field::host],
                          conditions[Field::device_name], run.get_status(), run.describe_files()});
  }
  return table;
}

}  // namespace npb
