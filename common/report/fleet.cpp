#include "common/report/fleet.hpp"

#include <set>

namespace npb {
namespace {

/// A device's type and name.
using DeviceModelKey = std::pair<std::string_view, std::string_view>;
/// A host and a device's ID.
using LocationKey = std::pair<std::string_view, std::string_view>;

DeviceModelKey get_model_key(const Run& run) {
  return {run.get_conditions()[Field::device_type], run.get_conditions()[Field::device_name]};
}

LocationKey get_location_key(const Run& run) {
  return {run.get_conditions()[Field::host], run.get_conditions()[Field::device_id]};
}

/// The runs that have not failed, in groups of peers that are sorted by time.
std::vector<RunList> group_peers(const std::vector<Run>& runs) {
  using Configuration = std::array<std::string_view, peer_configuration_fields.size()>;
  std::map<std::tuple<const Workload&, DeviceModelKey, Configuration>, size_t> indices;
  std::vector<RunList> groups;
  for (const Run& run : runs) {
    if (run.has_failed()) continue;
    Configuration configuration;
    std::ranges::transform(
        peer_configuration_fields, configuration.begin(),
        [&](Field field) -> std::string_view { return run.get_conditions()[field]; });
    const size_t index =
        indices.try_emplace({run.get_workload(), get_model_key(run), configuration}, groups.size())
            .first->second;
    if (index == groups.size()) groups.emplace_back();
    groups[index].push_back(&run);
  }
  for (RunList& group : groups) std::ranges::stable_sort(group, {}, &Run::get_seconds);
  return groups;
}

/// The devices whose results agree with those of `example`.
struct ResultCluster {
  [[nodiscard]] size_t get_vote_count() const { return locations.size(); }

  const Record* example;
  std::set<LocationKey> locations;
};

/// Returns the clusters of a workload's results, with the most devices first. A device has one
/// vote in a cluster, however many reports it has.
std::vector<ResultCluster> cluster_results(const RunList& runs, const ResultTolerance& tolerance) {
  // Correct results form one cluster, and a few more clusters suffice to find the largest.
  constexpr size_t max_cluster_count = 8;
  std::vector<ResultCluster> clusters;
  for (const Run* run : runs) {
    for (const Record& record : run->get_records()) {
      if (record.results.empty()) continue;
      const auto cluster = std::ranges::find_if(clusters, [&](const ResultCluster& other) {
        return record.results == other.example->results ||
               describe_result_mismatch(record, *other.example, tolerance).empty();
      });
      if (cluster != clusters.end()) {
        cluster->locations.insert(get_location_key(*run));
        continue;
      }
      if (clusters.size() == max_cluster_count)
        clusters.erase(std::ranges::min_element(clusters, {}, &ResultCluster::get_vote_count));
      clusters.push_back({&record, {get_location_key(*run)}});
    }
  }
  std::ranges::stable_sort(clusters, std::greater{}, &ResultCluster::get_vote_count);
  return clusters;
}

/// The first difference between a record of `run` and `reference`; empty if there is none.
std::string describe_run_mismatch(const Run& run, const Record& reference,
                                  const ResultTolerance& tolerance) {
  for (const Record& record : run.get_records()) {
    if (record.results == reference.results) continue;
    if (std::string mismatch = describe_result_mismatch(record, reference, tolerance);
        !mismatch.empty())
      return mismatch;
  }
  return "";
}

/// For each run whose results differ from the majority's, the first difference. Correct results
/// depend only on the workload, so devices of all models vote. After a tie, no result is trusted.
std::map<const Run*, std::string> find_wrong_results(const std::vector<Run>& runs,
                                                     const Catalog& catalog) {
  std::map<Workload, RunList> runs_by_workload;
  for (const Run& run : runs) {
    if (!run.has_failed()) runs_by_workload[run.get_workload()].push_back(&run);
  }
  std::map<const Run*, std::string> mismatches;
  for (const auto& [workload, workload_runs] : runs_by_workload) {
    const ResultTolerance tolerance = catalog.get_result_tolerance(workload);
    const std::vector<ResultCluster> clusters = cluster_results(workload_runs, tolerance);
    if (clusters.empty()) continue;
    const bool is_tie =
        clusters.size() > 1 && clusters[0].get_vote_count() == clusters[1].get_vote_count();
    for (const Run* run : workload_runs) {
      std::string mismatch = describe_run_mismatch(*run, *clusters[0].example, tolerance);
      if (is_tie && mismatch.empty())
        mismatch = describe_run_mismatch(*run, *clusters[1].example, tolerance);
      if (mismatch.empty()) continue;
      mismatches.emplace(run, is_tie ? "no result has a majority: " + mismatch : mismatch);
    }
  }
  return mismatches;
}

/// The median of the peers of group[index]; of two in the middle, the faster.
const Run& get_median_peer(const RunList& group, size_t index) {
  const size_t middle = (group.size() - 2) / 2;
  return *group[middle < index ? middle : middle + 1];
}

/// Finds what the majority of the fleet has, and a host or a device lacks.
class FleetInventory {
 public:
  explicit FleetInventory(const std::vector<Run>& runs) {
    for (const Run& run : runs) {
      const LocationKey location = get_location_key(run);
      Model& model = models_[get_model_key(run)];
      if (model.locations.emplace(location, &run).second) ++model.device_counts[location.first];
      types_by_host_[location.first].insert(get_model_key(run).first);
      if (run.has_failed()) failures_.emplace(location, run.get_workload());
    }
  }

  /// Adds a result for each device of the group's model that lacks its run, if most have it.
  void add_missing_runs(const RunList& group, std::vector<PairResult>& results) const {
    const Run& example = *group.front();
    const Model& model = models_.at(get_model_key(example));
    std::set<LocationKey> present;
    for (const Run* run : group) present.insert(get_location_key(*run));
    if (2 * present.size() < model.locations.size()) return;
    for (const auto& [location, other_run] : model.locations) {
      if (present.contains(location) || failures_.contains({location, example.get_workload()}))
        continue;
      results.push_back(
          make_missing_result(example, location,
                              fmt::format("{} of the {} devices of this model have this run",
                                          present.size(), model.locations.size())));
    }
  }

  /// Adds a result for each host that has fewer devices of a model than is usual.
  void add_missing_devices(std::vector<PairResult>& results) const {
    for (const auto& [key, model] : models_) {
      std::vector<size_t> counts;
      counts.reserve(model.device_counts.size());
      for (const auto& entry : model.device_counts) counts.push_back(entry.second);
      std::ranges::sort(counts);
      const size_t usual_count = counts[counts.size() / 2];
      const bool is_common_model = 2 * counts.size() >= types_by_host_.size();
      for (const auto& [host, types] : types_by_host_) {
        const auto entry = model.device_counts.find(host);
        const size_t count = entry == model.device_counts.end() ? 0 : entry->second;
        // A host with another model of this type is another kind of node.
        if (key.first.empty() || count >= usual_count ||
            (count == 0 && (!is_common_model || types.contains(key.first))))
          continue;
        results.push_back(make_missing_result(
            *model.locations.begin()->second, {host, ""},
            fmt::format("the host has runs on {} of these devices, and its peers on {}", count,
                        usual_count)));
      }
    }
  }

 private:
  struct Model {
    std::map<LocationKey, const Run*> locations;       ///< with a run of each
    std::map<std::string_view, size_t> device_counts;  ///< by host
  };

  static PairResult make_missing_result(const Run& example, LocationKey location,
                                        std::string reason) {
    auto conditions = std::make_shared<Conditions>(example.get_conditions());
    (*conditions)[Field::host] = location.first;
    (*conditions)[Field::device_id] = location.second;
    return {.runs = {{&example}, {}},
            .verdict = Verdict::missing,
            .reason = std::move(reason),
            .expected_conditions = conditions};
  }

  std::map<DeviceModelKey, Model> models_;
  std::map<std::string_view, std::set<std::string_view>> types_by_host_;
  std::set<std::pair<LocationKey, Workload>> failures_;
};

}  // namespace

Comparison compare_fleet(const std::vector<Run>& runs, double threshold, const Catalog& catalog) {
  const std::map<const Run*, std::string> mismatches = find_wrong_results(runs, catalog);
  const FleetInventory inventory(runs);
  Comparison comparison{.results = {}, .threshold = threshold, .is_fleet = true};
  std::vector<PairResult>& results = comparison.results;
  for (const RunList& group : group_peers(runs)) {
    for (size_t index = 0; index < group.size(); ++index) {
      const Run& run = *group[index];
      if (const auto mismatch = mismatches.find(&run); mismatch != mismatches.end()) {
        results.push_back(
            {{{}, {&run}}, Verdict::unverified, {}, run.get_seconds(), {}, mismatch->second});
      } else if (group.size() == 1) {
        results.push_back({{{}, {&run}}, Verdict::no_peers, {}, run.get_seconds()});
      } else {
        results.push_back(compare_times(get_median_peer(group, index), run, threshold));
      }
    }
    inventory.add_missing_runs(group, results);
  }
  for (const Run& run : runs) {
    if (run.has_failed())
      results.push_back({{{}, {&run}}, Verdict::unverified, {}, {}, {}, run.get_status()});
  }
  inventory.add_missing_devices(results);
  if (std::ranges::all_of(
          results, [](const PairResult& result) { return result.verdict == Verdict::no_peers; })) {
    throw Error(ExitStatus::bad_input,
                "--fleet found no peers; it needs the same benchmark, class and options on two "
                "devices of one model");
  }
  return comparison;
}

}  // namespace npb
