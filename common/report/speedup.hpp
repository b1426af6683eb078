#pragma once

// `npb report --peers`: the suite's runs against the fastest run of another implementation.

#include "common/report/run.hpp"
#include "common/report/table.hpp"

namespace npb {

/// A valid run of the suite, and the valid runs of other implementations that apply to it.
struct PeerComparison {
  const Run* run;
  size_t series;  ///< an index in Speedups::series_names
  const Run* fastest_peer = nullptr;
  size_t peer_count = 0;

  /// The time of the fastest peer over that of the run. Nothing if there is no peer.
  [[nodiscard]] std::optional<double> compute_speedup() const;
};

/// Refers to the runs from which it was made.
struct Speedups {
  std::vector<std::string> series_names;    ///< a series has at most one run of a workload
  std::vector<PeerComparison> comparisons;  ///< in the order of tables
  std::vector<const Run*> failed_runs;      ///< of the suite and of its peers
};

/// Logs name no host, so a peer applies to those runs of the suite whose files are nearest to its
/// own in the directory tree. Throws if no run has a peer.
Speedups find_speedups(const std::vector<Run>& runs);

/// The speedups, times, rates and energies with a column for each benchmark, and the fastest peers.
Document make_speedup_document(const Speedups& speedups);

}  // namespace npb
