#pragma once

// The order in which LU's sweeps process their tiles, and its division into launches.
// kernels/tiles.clh has a diagram of the tiling, and shows why this order excludes deadlock.

#include <array>
#include <cstdint>
#include <vector>

#include "common/support/arithmetic.hpp"

namespace npb::lu {

enum class SweepDirection { lower, upper };

inline constexpr std::array sweep_directions{SweepDirection::lower, SweepDirection::upper};

/// The indices of a tile, counted in the direction of the sweep. The kernels read it as an int2.
struct Tile {
  int32_t x;
  int32_t z;
};

/// How the tiles of a strip are divided into launches.
enum class LaunchMode {
  persistent,          ///< one launch, in which tiles wait for their predecessors
  per_tile_wavefront,  ///< one launch for each set of tiles that have the same start time
  per_step_range,      ///< each launch advances every tile by Tiling::steps_per_launch steps
};

/// All that a schedule depends on.
struct Tiling {
  size_t tile_width;  ///< in points along x
  size_t tile_depth;  ///< in planes
  size_t row_count;
  size_t tile_count_x;
  size_t tile_count_z;
  size_t strip_tile_count_x;  ///< of a complete strip; with one part, it is tile_count_x
  /// Tiles are ordered by their estimated start time, x * start_delay_x + z * start_delay_z. Both
  /// delays must be positive, so that a tile follows its predecessors.
  size_t start_delay_x;
  size_t start_delay_z;
  LaunchMode launch_mode;
  size_t steps_per_launch;     ///< 0 unless launch_mode is per_step_range
  size_t steps_per_stage = 0;  ///< of the CPU variant; 0 if a tile is a single stage

  [[nodiscard]] size_t get_tile_count() const { return tile_count_x * tile_count_z; }
  [[nodiscard]] size_t get_strip_count() const {
    return ceil_div(tile_count_x, strip_tile_count_x);
  }
};

/// Consecutive launches that process the same tiles.
struct LaunchGroup {
  IndexRange tiles;  ///< in TileSchedule::tile_order
  /// One element for each launch: its first global step. It is {0} unless the mode is
  /// per_step_range.
  std::vector<size_t> global_steps;
};

/// The launches between one receive from the preceding part and one send to the following part.
struct Strip {
  size_t index;  ///< in the order of increasing x in the grid, whatever the direction
  std::vector<LaunchGroup> launch_groups;
};

struct TileSchedule {
  /// The tiles of the lower sweep, followed by those of the upper sweep. Within a sweep, every tile
  /// occurs once, and after its predecessors (x - 1, z) and (x, z - 1).
  std::vector<Tile> tile_order;
  /// For each SweepDirection, in the order of execution.
  std::array<std::vector<Strip>, 2> strips;

  [[nodiscard]] const std::vector<Strip>& get_strips(SweepDirection direction) const {
    return strips.at(static_cast<size_t>(direction));
  }
};

TileSchedule make_tile_schedule(const Tiling& tiling);

/// Simulates a strip of the CPU variant's persistent sweep with steps of equal duration, and
/// returns the fraction of the workers' time in which they do not wait.
double simulate_utilization(const Tiling& tiling, size_t worker_count);

}  // namespace npb::lu
