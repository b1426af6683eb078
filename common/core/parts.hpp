#pragma once

#include "common/core/report.hpp"
#include "common/core/run_settings.hpp"

namespace npb {

/// How a problem is run on a set of devices.
struct JobSettings {
  RunSettings run;
  size_t part_count = 0;        ///< 0 for one part on each device
  std::vector<double> weights;  ///< empty for equal parts
  /// If set, a search for the best tuning values precedes the run.
  std::optional<double> tuning_budget_seconds;
  /// If set, a run whose launches are compared with this device precedes the timed one.
  std::optional<clu::Device> trusted_device;
};

/// The fewest equal parts, as a power of two, in which a problem fits one device: more than one if
/// a buffer would exceed the device's limit. Throws if the problem does not fit.
size_t count_parts_to_fit(const BenchmarkDescriptor& descriptor, const Problem& problem,
                          const clu::Device& device, const RunSettings& settings);

/// Distributes a problem over the devices: as this rank's part if there is an `mpi` transport, and
/// otherwise as parts on threads. A single part uses the stored tuning values. Unless the job sets
/// the parts, one device gets those of count_parts_to_fit().
Report run_parts(const BenchmarkDescriptor& descriptor, const Problem& problem,
                 const std::vector<clu::Device>& devices, const JobSettings& job,
                 comm::ProcessTransport* mpi);

}  // namespace npb
