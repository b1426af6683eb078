#include "MZ/zone_assignment.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace npb::mz {
namespace {

/// The zones of one part.
struct PartLoad {
  size_t target_point_count;
  size_t point_count = 0;
  std::vector<size_t> zones = {};

  /// The points relative to the target, after `removed_count` are replaced with `added_count`.
  [[nodiscard]] double get_load(size_t removed_count = 0, size_t added_count = 0) const {
    return static_cast<double>(point_count + added_count - removed_count) /
           static_cast<double>(target_point_count);
  }
  void add_zone(const ZoneGrid& grid, size_t zone) {
    zones.push_back(zone);
    point_count += grid.get_point_count(zone);
  }
  void remove_zone(const ZoneGrid& grid, size_t zone) {
    std::erase(zones, zone);
    point_count -= grid.get_point_count(zone);
  }
};

/// Consecutive zones share few faces with other parts.
std::vector<PartLoad> assign_consecutive_zones(const ZoneGrid& grid,
                                               const comm::Decomposition& decomposition) {
  const size_t zone_count = grid.get_zone_count();
  size_t total_point_count = 0;
  for (size_t zone = 0; zone < zone_count; ++zone) total_point_count += grid.get_point_count(zone);
  const std::vector<IndexRange> targets = decomposition.split("the points", total_point_count);

  std::vector<PartLoad> parts;
  parts.reserve(targets.size());
  size_t zone = 0;
  size_t assigned_point_count = 0;
  for (const IndexRange target : targets) {
    PartLoad& part = parts.emplace_back(PartLoad{target.count});
    const size_t zone_limit = zone_count - (targets.size() - parts.size());
    // A zone belongs to the part whose target has its midpoint.
    while (zone < zone_limit &&
           (part.zones.empty() ||
            assigned_point_count + grid.get_point_count(zone) / 2 < target.end())) {
      part.add_zone(grid, zone);
      assigned_point_count += grid.get_point_count(zone++);
    }
  }
  return parts;
}

/// Moves a zone from `source` to `destination`, or swaps two, so that the larger of their loads
/// decreases most. Returns false if nothing decreases it.
bool transfer_best_zone(const ZoneGrid& grid, PartLoad& source, PartLoad& destination) {
  double best_load = source.get_load();
  std::optional<size_t> best_outgoing, best_incoming;
  const auto evaluate_transfer = [&](size_t outgoing, std::optional<size_t> incoming) {
    const size_t outgoing_count = grid.get_point_count(outgoing);
    const size_t incoming_count = incoming ? grid.get_point_count(*incoming) : 0;
    const double load = std::max(source.get_load(outgoing_count, incoming_count),
                                 destination.get_load(incoming_count, outgoing_count));
    if (load >= best_load) return;
    best_load = load;
    best_outgoing = outgoing;
    best_incoming = incoming;
  };
  for (const size_t outgoing : source.zones) {
    if (source.zones.size() > 1) evaluate_transfer(outgoing, std::nullopt);
    for (const size_t incoming : destination.zones) evaluate_transfer(outgoing, incoming);
  }
  if (!best_outgoing) return false;
  source.remove_zone(grid, *best_outgoing);
  destination.add_zone(grid, *best_outgoing);
  if (best_incoming) {
    destination.remove_zone(grid, *best_incoming);
    source.add_zone(grid, *best_incoming);
  }
  return true;
}

/// Returns false if the largest load is acceptable or cannot be decreased.
bool reduce_largest_load(const ZoneGrid& grid, std::vector<PartLoad>& parts) {
  // A better balance is not worth the faces that further transfers would send between parts.
  constexpr double acceptable_load = 1.02;
  std::vector<size_t> order(parts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t part) { return parts[part].get_load(); });
  PartLoad& source = parts[order.back()];
  order.pop_back();
  return source.get_load() > acceptable_load && std::ranges::any_of(order, [&](size_t part) {
           return transfer_best_zone(grid, source, parts[part]);
         });
}

}  // namespace

std::vector<size_t> assign_zones(const ZoneGrid& grid, const comm::Decomposition& decomposition) {
  // This throws the error that gives the limit on the parts.
  std::ignore = decomposition.split("the zones", grid.get_zone_count());
  std::vector<PartLoad> parts = assign_consecutive_zones(grid, decomposition);
  while (reduce_largest_load(grid, parts)) {
  }
  std::vector<size_t> owners(grid.get_zone_count());
  for (size_t part = 0; part < parts.size(); ++part) {
    for (const size_t zone : parts[part].zones) owners[zone] = part;
  }
  return owners;
}

}  // namespace npb::mz
