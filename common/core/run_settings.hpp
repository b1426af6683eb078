#pragma once

#include <optional>

#include "common/clu/program_source.hpp"
#include "common/comm/copy_engine.hpp"
#include "common/core/launch_inputs.hpp"
#include "common/core/repeat_policy.hpp"
#include "common/core/result_values.hpp"

namespace npb {

/// How the runner runs a problem on a device.
struct RunSettings {
  std::optional<Variant> variant;  ///< by default that of the device's type
  Assignments tuning_overrides;
  TunedValues tuned_values;
  RepeatPolicy repeat;
  /// If set, the run is a burn-in that repeats for this long, in place of `repeat`.
  std::optional<double> duration_seconds;
  bool enable_telemetry = false;  ///< energy, clocks, temperature and throttling
  bool enable_profiling = false;
  bool record_timeline = false;  ///< requires enable_profiling
  comm::TransferSizes transfer_sizes;
  std::string kernel_directory;
  clu::BuildSettings build;
  ResultValues reference_values;  ///< from a stored report, to verify against
  /// If set, each launch is repeated and compared on this device, and the times are meaningless.
  std::optional<clu::Device> trusted_device;
  /// Called once by the first part after the warm-up, if set.
  std::function<void()> on_timing_start;

  [[nodiscard]] Variant resolve_variant(const clu::Device& device) const {
    return variant.value_or(device.runs_groups_as_threads() ? Variant::cpu : Variant::gpu);
  }
};

}  // namespace npb
