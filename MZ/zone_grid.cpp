#include "MZ/zone_grid.hpp"

#include <algorithm>
#include <cmath>

#include "common/support/error.hpp"

namespace npb::mz {
namespace {

/// Below six points the stencils of opposite faces overlap.
constexpr size_t min_zone_side = 6;

/// The sides of uneven zones form a geometric progression, whose last term is `ratio` times its
/// first.
std::vector<size_t> divide_axis(char axis_name, size_t point_count, size_t zone_count,
                                double ratio) {
  constexpr double even_ratio_tolerance = 1e-10;
  const bool is_even = std::abs(ratio - 1) <= even_ratio_tolerance;
  if (!is_even && zone_count == 1) {
    throw Error(ExitStatus::bad_input,
                "zone_ratio is {}, and there is 1 zone along {}; uneven zones need a count of at "
                "least 2 along both x and y",
                ratio, axis_name);
  }
  const auto get_start = [&](size_t zone) {
    if (is_even) return zone * point_count / zone_count;
    constexpr double rounding_offset = 0.45;  // NASA's
    const double factor = std::pow(ratio, 1 / static_cast<double>(zone_count - 1));
    const double fraction = (std::pow(factor, zone) - 1) / (std::pow(factor, zone_count) - 1);
    return static_cast<size_t>(static_cast<double>(point_count) * fraction + rounding_offset);
  };
  std::vector<size_t> sides(zone_count);
  for (size_t zone = 0; zone < zone_count; ++zone)
    sides[zone] = get_start(zone + 1) - get_start(zone);
  if (std::ranges::min(sides) < min_zone_side) {
    throw Error(ExitStatus::bad_input,
                "every zone needs at least {} points a side, and {} points along {} in {} zones "
                "with zone_ratio {} give one {}; enlarge grid, or reduce zones or the ratio",
                min_zone_side, point_count, axis_name, zone_count, ratio, std::ranges::min(sides));
  }
  return sides;
}

}  // namespace

ZoneGrid::ZoneGrid(const Problem& problem) : side_z_(problem.parameters.at("grid").at(2)) {
  const Json& parameters = problem.parameters;
  for (size_t axis = 0; axis < 2; ++axis) {
    sides_.at(axis) = divide_axis(axis == 0 ? 'x' : 'y', parameters.at("grid").at(axis),
                                  parameters.at("zones").at(axis), parameters.at("zone_ratio"));
  }
}

cfd::Triple ZoneGrid::get_extents(size_t zone) const {
  return {sides_[0][zone % sides_[0].size()], sides_[1][zone / sides_[0].size()], side_z_};
}

size_t ZoneGrid::get_point_count(size_t zone) const {
  const cfd::Triple extents = get_extents(zone);
  return extents[0] * extents[1] * extents[2];
}

size_t ZoneGrid::get_neighbor(size_t zone, size_t face) const {
  std::array position{zone % sides_[0].size(), zone / sides_[0].size()};
  const size_t axis = face / 2;
  const size_t count = sides_.at(axis).size();
  position.at(axis) = (position.at(axis) + (face % 2 == 0 ? count - 1 : 1)) % count;
  return position[0] + sides_[0].size() * position[1];
}

}  // namespace npb::mz
