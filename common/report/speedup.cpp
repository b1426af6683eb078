#include "common/report/speedup.hpp"

#include <filesystem>

#include "common/report/series.hpp"
#include "common/support/error.hpp"

namespace npb {
namespace {

using DirectorySet = std::set<std::filesystem::path>;

bool is_own_run(const Run& run) {
  return run.get_conditions()[Field::implementation] == own_implementation;
}

/// The directories that contain a file of `run`, at any depth. An ancestor precedes its
/// descendants.
DirectorySet list_enclosing_directories(const Run& run) {
  DirectorySet directories;
  for (const Record& record : run.get_records()) {
    std::filesystem::path path = std::filesystem::absolute(record.path).lexically_normal();
    do {
      path = path.parent_path();
    } while (directories.insert(path).second);
  }
  return directories;
}

/// The valid peers, by their workload and the innermost directory that also has a run of the suite.
using PeerIndex = std::map<std::pair<Workload, std::filesystem::path>, std::vector<const Run*>>;

PeerIndex index_peers(const std::vector<Run>& runs) {
  DirectorySet own_directories;
  for (const Run& run : runs) {
    if (is_own_run(run)) own_directories.merge(list_enclosing_directories(run));
  }
  PeerIndex peers;
  for (const Run& run : runs) {
    if (is_own_run(run) || run.has_failed()) continue;
    std::filesystem::path innermost;
    for (const std::filesystem::path& directory : list_enclosing_directories(run)) {
      if (own_directories.contains(directory)) innermost = directory;
    }
    peers[{run.get_workload(), innermost}].push_back(&run);
  }
  return peers;
}

PeerComparison compare_with_peers(const Run& run, const PeerIndex& peers) {
  PeerComparison comparison{&run, 0};
  for (const std::filesystem::path& directory : list_enclosing_directories(run)) {
    const auto entry = peers.find({run.get_workload(), directory});
    if (entry == peers.end()) continue;
    comparison.peer_count += entry->second.size();
    for (const Run* peer : entry->second) {
      if (comparison.fastest_peer == nullptr ||
          peer->get_seconds() < comparison.fastest_peer->get_seconds())
        comparison.fastest_peer = peer;
    }
  }
  return comparison;
}

void assign_speedup_series(Speedups& speedups) {
  std::vector<RowIdentity> rows(speedups.comparisons.size());
  std::ranges::transform(speedups.comparisons, rows.begin(), [](const PeerComparison& comparison) {
    return RowIdentity{&comparison.run->get_workload(), &comparison.run->get_conditions()};
  });
  const SeriesIndex index(rows, SIZE_MAX);
  speedups.series_names = index.get_names();
  for (size_t row = 0; row < rows.size(); ++row)
    speedups.comparisons[row].series = index.get_series(row);
}

}  // namespace

std::optional<double> PeerComparison::compute_speedup() const {
  if (fastest_peer == nullptr) return std::nullopt;
  return fastest_peer->get_seconds() / run->get_seconds();
}

Speedups find_speedups(const std::vector<Run>& runs) {
  const PeerIndex peers = index_peers(runs);
  Speedups speedups;
  for (const Run& run : runs) {
    if (run.has_failed()) {
      speedups.failed_runs.push_back(&run);
    } else if (is_own_run(run)) {
      speedups.comparisons.push_back(compare_with_peers(run, peers));
    }
  }
  if (std::ranges::none_of(speedups.comparisons, &PeerComparison::peer_count)) {
    throw Error(ExitStatus::bad_input,
                "--peers needs a valid run of {} and a valid log of another implementation, with "
                "the same benchmark and class",
                own_implementation);
  }
  assign_speedup_series(speedups);
  return speedups;
}

}  // namespace npb
