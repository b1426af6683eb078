#include "common/report/run.hpp"

#include <set>

namespace npb {
namespace {

/// The order of the runs of one workload, with numbers by value.
bool precedes_in_workload(const Record& left, const Record& right) {
  const auto [left_field, right_field] =
      std::ranges::mismatch(left.conditions.fields, right.conditions.fields);
  if (left_field != left.conditions.fields.end()) return NaturalOrder{}(*left_field, *right_field);
  const auto is_less = [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : NaturalOrder{}(a.second, b.second);
  };
  for (const auto member : {&Conditions::tuning, &Conditions::tags}) {
    if (left.conditions.*member != right.conditions.*member) {
      return std::ranges::lexicographical_compare(left.conditions.*member, right.conditions.*member,
                                                  is_less);
    }
  }
  if (left.has_failed() != right.has_failed()) return right.has_failed();
  return left.has_failed() && left.status < right.status;
}

/// Orders by content, so that file names matter only among equal records, and drops further copies
/// of a report, which would count as independent evidence.
void sort_and_deduplicate(std::vector<Record>& records) {
  std::ranges::sort(records, {}, [](const Record& record) {
    return std::tie(record.timestamp, record.processes, record.status, record.operation_count,
                    record.path);
  });
  const auto copies =
      std::unique(records.begin(), records.end(), [](const Record& a, const Record& b) {
        return !a.timestamp.empty() && a.timestamp == b.timestamp && a.processes == b.processes &&
               a.results == b.results;
      });
  records.erase(copies, records.end());
}

/// A log's count is its rounded rate times its rounded time, so the counts differ slightly.
std::optional<double> compute_mops(const std::vector<Record>& records, double seconds) {
  std::vector<double> counts;
  for (const Record& record : records) {
    if (record.operation_count > 0) counts.push_back(record.operation_count);
  }
  if (counts.empty()) return std::nullopt;
  return 1e-6 * compute_median(counts) / seconds;
}

/// Moves the kernels out of the records.
std::vector<KernelTime> extract_median_kernel_times(std::vector<Record>& records) {
  std::map<std::string, std::vector<KernelTime>> times_by_name;
  for (Record& record : records) {
    for (const KernelTime& kernel : std::exchange(record.kernels, {}))
      times_by_name[kernel.name].push_back(kernel);
  }
  std::vector<KernelTime> medians;
  medians.reserve(times_by_name.size());
  for (auto& [name, times] : times_by_name) {
    std::ranges::stable_sort(times, {}, &KernelTime::seconds);
    medians.push_back(times[times.size() / 2]);
  }
  std::ranges::stable_sort(medians, std::greater{}, &KernelTime::seconds);
  return medians;
}

}  // namespace

Run::Run(std::vector<Record> records) : records_(std::move(records)) {
  sort_and_deduplicate(records_);
  std::vector<Samples> processes;
  std::set<std::string_view> paths;
  for (const Record& record : records_) {
    processes.insert(processes.end(), record.processes.begin(), record.processes.end());
    paths.insert(record.path);
  }
  file_count_ = paths.size();
  if (processes.empty()) return;
  mops_ = compute_mops(records_, timings_.emplace(processes).get_median());
  kernel_times_ = extract_median_kernel_times(records_);
}

std::optional<EnergyUse> Run::compute_median_energy() const {
  std::vector<double> joules;
  std::vector<double> watts;
  for (const Record& record : records_) {
    if (!record.energy) continue;
    joules.push_back(record.energy->joules);
    watts.push_back(record.energy->mean_watts);
  }
  if (joules.empty()) return std::nullopt;
  return EnergyUse{compute_median(joules), compute_median(watts)};
}

std::string Run::describe_files() const {
  const std::string& path = records_.front().path;
  return file_count_ == 1 ? path : fmt::format("{} and {} more", path, file_count_ - 1);
}

std::vector<Run> pool_records(std::vector<Record> records, const Catalog& catalog) {
  std::vector<Record*> order(records.size());
  std::ranges::transform(records, order.begin(), [](Record& record) { return &record; });
  const auto precedes = [&](const Record* left, const Record* right) {
    return left->workload == right->workload ? precedes_in_workload(*left, *right)
                                             : catalog.precedes(left->workload, right->workload);
  };
  std::ranges::sort(order, precedes);

  std::vector<Run> runs;
  for (auto begin = order.begin(); begin != order.end();) {
    const auto end = std::find_if(begin + 1, order.end(),
                                  [&](const Record* record) { return precedes(*begin, record); });
    std::vector<Record> pooled;
    for (; begin != end; ++begin) pooled.push_back(std::move(**begin));
    runs.emplace_back(std::move(pooled));
  }
  return runs;
}

}  // namespace npb
