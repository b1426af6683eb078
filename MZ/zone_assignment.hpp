#pragma once

#include <vector>

#include "MZ/zone_grid.hpp"

namespace npb::mz {

/// Returns the part that computes each zone. Every part has at least one, and their points are as
/// nearly in proportion to the weights as a local search can make them. All parts get the same
/// result. Throws if there are more parts than zones.
std::vector<size_t> assign_zones(const ZoneGrid& grid, const comm::Decomposition& decomposition);

}  // namespace npb::mz
