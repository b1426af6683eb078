#pragma once

#include "common/report/catalog.hpp"

namespace npb {

/// The records of one workload under the same conditions, pooled as samples of one measurement.
/// Failed records are pooled only with those that failed for the same reason.
class Run {
 public:
  explicit Run(std::vector<Record> records);

  [[nodiscard]] const std::vector<Record>& get_records() const { return records_; }
  [[nodiscard]] const Workload& get_workload() const { return records_.front().workload; }
  [[nodiscard]] const Conditions& get_conditions() const { return records_.front().conditions; }
  [[nodiscard]] const std::string& get_host_key() const { return records_.front().host_key; }
  [[nodiscard]] const std::string& get_device_index() const {
    return records_.front().device_index;
  }
  [[nodiscard]] const std::string& get_status() const { return records_.front().status; }
  [[nodiscard]] bool has_failed() const { return !timings_; }

  /// These three require a run that has not failed.
  [[nodiscard]] const Timings& get_timings() const { return timings_.value(); }
  [[nodiscard]] double get_seconds() const { return get_timings().get_median(); }
  /// Nothing if the operation count is unknown.
  [[nodiscard]] std::optional<double> get_mops() const { return mops_; }

  /// The median time of each kernel over the profiled records, the slowest first.
  [[nodiscard]] const std::vector<KernelTime>& get_kernel_times() const { return kernel_times_; }

  /// The medians over the records that have an energy. Nothing if there is none.
  [[nodiscard]] std::optional<EnergyUse> compute_median_energy() const;

  /// The first file, and how many others there are.
  [[nodiscard]] std::string describe_files() const;

 private:
  std::vector<Record> records_;
  std::optional<Timings> timings_;
  std::optional<double> mops_;
  std::vector<KernelTime> kernel_times_;
  size_t file_count_;
};

/// Groups records into runs, in the order of tables. The order of `records` has no effect.
std::vector<Run> pool_records(std::vector<Record> records, const Catalog& catalog);

}  // namespace npb
