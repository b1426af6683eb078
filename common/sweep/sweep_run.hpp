#pragma once

#include "common/cli/options.hpp"
#include "common/sweep/sweep_command.hpp"

namespace npb {

/// What distinguishes the runs of a sweep.
struct SweepPoint {
  const BenchmarkDescriptor* descriptor;
  std::string class_name;
  std::string device_request;
  size_t rank_count = 0;  ///< 0 unless the sweep has --ranks
};

/// The processes of one point of a sweep.
class SweepRun {
 public:
  /// `devices` is what query_devices() gave. Throws if the benchmark would reject its arguments.
  SweepRun(const SweepOptions& options, SweepPoint point, const ParsedJson& devices);

  [[nodiscard]] const SweepPoint& get_point() const { return point_; }

  /// "FT C gpu" and "ft.C.gpu", or with a rank count "FT C gpu, 4 ranks" and "ft.C.gpu.np4".
  [[nodiscard]] const std::string& get_name() const { return name_; }
  [[nodiscard]] const std::string& get_stem() const { return stem_; }

  /// The part of a report that is known beforehand: the problem, host, devices, version and
  /// options.
  [[nodiscard]] const Json& get_identity() const { return identity_; }

  /// Whether --parts 1 makes the benchmark ignore a launcher.
  [[nodiscard]] bool skips_mpi() const { return benchmark_options_.job.part_count == 1; }

  [[nodiscard]] const std::string& get_trace_path() const { return benchmark_options_.trace_path; }
  /// Inserts the stem before the extension of a --trace file, so that no other run overwrites it.
  void make_trace_path_unique();

  struct Result {
    std::string skip_reason = {};  ///< if the run is not possible here; nothing else is set then
    std::string extension = {};    ///< ".json" or ".failed"
    std::string contents = {};
    std::string log = {};
  };

  /// Why no process can be started; empty if one can.
  [[nodiscard]] const std::string& get_skip_reason() const { return skip_reason_; }
  [[nodiscard]] std::vector<std::string> prepare_next_command() const;
  /// The limit for that command; 0 for none.
  [[nodiscard]] double get_timeout_seconds() const;
  /// Returns the result of all the processes so far. With --repeat auto, that is their merged
  /// report.
  Result add_process(SubprocessResult process);
  /// The report that a burn-in wrote when the sweep was interrupted; other processes leave none.
  [[nodiscard]] std::optional<Result> make_interrupted_result(SubprocessResult process) const;
  [[nodiscard]] bool needs_another_process() const {
    return !has_stopped_ && process_policy_.should_repeat(medians_, elapsed_seconds_);
  }

 private:
  [[nodiscard]] std::vector<std::string> make_next_arguments() const;
  void describe_identity(const ParsedJson& devices);
  [[nodiscard]] Result make_failure(const std::string& reason, const std::string& log) const;
  [[nodiscard]] Result interpret_abnormal_exit(const SubprocessResult& process) const;

  const SweepOptions* options_;
  SweepPoint point_;
  SweepCommand command_;
  std::string name_;

  std::string stem_;
  std::string skip_reason_;
  std::vector<std::string> arguments_;  ///< without --repeat
  Options benchmark_options_;
  RepeatPolicy process_policy_;
  ResultTolerance tolerance_;
  Json identity_;

  // The processes so far.
  std::vector<Json> reports_;
  std::vector<double> medians_;
  std::string log_;
  double elapsed_seconds_ = 0;
  bool has_stopped_ = false;  ///< after a skip or a failure
};

}  // namespace npb
