#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/core/benchmark.hpp"
#include "common/core/burn_in.hpp"
#include "common/core/timings.hpp"

namespace npb {

enum class VerificationStatus { not_performed, successful, unsuccessful };

/// Seconds spent outside the timed region.
struct Phases {
  double setup = 0;
  double build = 0;
  double warm_up = 0;
  double verification = 0;
};

/// The launches of one kernel in all the timed repeats.
struct KernelTotal {
  size_t launch_count = 0;
  double seconds = 0;
  double bytes = 0;
  double flops = 0;
};

/// The mean power of all the devices during the timed regions.
struct MeanPower {
  double watts;
  std::string source;
  bool is_from_power_pass;  ///< see EnergyMeter::run_power_pass()
};

/// What the runner measured. common/report renders it as text or JSON.
struct Report {
  std::string benchmark;
  Problem problem;
  ProblemSummary summary;  ///< with the iterations that were completed, and their operations
  bool converged_early = false;
  clu::Device device;
  Variant variant = Variant::cpu;
  std::vector<Tunable> tuning;
  std::vector<std::string> unused_tuned_names;  ///< stored values that matched no tunable
  std::string kernel_directory;
  std::set<std::string> replaced_kernels;
  std::string build_options;  ///< those that the user added
  /// After --check-against: the trusted device, and the launches that agreed with it.
  std::optional<clu::Device> trusted_device;
  size_t checked_launch_count = 0;

  VerificationStatus status = VerificationStatus::not_performed;
  VerificationResult verification;  ///< of the last repeat
  Samples samples;                  ///< of a long burn-in, an evenly spaced subset
  std::optional<BurnIn> burn_in;
  bool is_interrupted = false;
  std::optional<MeanPower> power;
  std::vector<Json> telemetry;  ///< for each sensor: its power and its device's state
  Phases phases;
  size_t device_bytes = 0;
  /// For each part of a split problem: its device, variant, tuning, memory and times.
  std::vector<Json> parts;
  std::vector<double> weights;                 ///< empty if they are equal
  size_t process_count = 1;                    ///< MPI ranks
  std::map<std::string, KernelTotal> kernels;  ///< with --profile or --trace
  Json trace;                                  ///< with --trace, on the first part
  Json peak_performance;                       ///< what `npb devices --measure` found, or null

  [[nodiscard]] double get_median_seconds() const { return compute_median(samples); }
  [[nodiscard]] size_t get_repeat_count() const {
    return burn_in ? burn_in->get_total().run_seconds.count : samples.size();
  }
  /// NASA's rate; a wrong result has none.
  [[nodiscard]] std::optional<double> get_mops() const;
};

Json make_device_json(const clu::Device& device);
Json make_tuning_json(const std::vector<Tunable>& tuning);

}  // namespace npb
