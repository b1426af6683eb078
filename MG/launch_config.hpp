#pragma once

#include "MG/kernels/blocking.h"
#include "common/clu/program.hpp"
#include "common/clu/sources.hpp"
#include "common/core/launch_inputs.hpp"

namespace npb::mg {

inline constexpr TunableInfo persistent_kernel_tunable{
    "persistent_kernel",
    "With 1, all the cycles are one launch whose work-items wait for each other. With 0, each "
    "level of a cycle is two launches. A split problem, or a side above 64, always has 0."};

/// One launch of a level kernel. kernels/stencil.clh defines the terms.
struct LevelLaunch {
  IndexRange planes;
  size_t planes_per_task = 0;
  size_t group_count = 0;
};

/// One part's storage and launches for one level.
struct LevelConfig {
  [[nodiscard]] size_t get_plane_size() const { return n * row_length; }
  /// The doubles of a field, including its ghost planes.
  [[nodiscard]] size_t get_field_size() const {
    return (planes.count + (is_distributed ? 2 * MG_GHOST_PLANE_COUNT : 0)) * get_plane_size();
  }
  /// The z of the first stored plane, or MG_REPLICATED.
  [[nodiscard]] int get_origin() const {
    return is_distributed ? static_cast<int>(planes.first) - MG_GHOST_PLANE_COUNT : MG_REPLICATED;
  }

  size_t n = 0;
  size_t row_length = 0;  ///< the stored doubles of a row; more than `n` only on a replicated level
  /// Otherwise the level is replicated: every part stores and computes all of it.
  bool is_distributed = false;
  /// The planes of each part. On the finest replicated level, those that each part restricts into.
  std::vector<IndexRange> slabs;
  IndexRange planes;  ///< that this part computes
  LevelLaunch restriction;
  /// The launches of the prolongation before the halos are sent. They cover `planes`, unless the
  /// halo exchange is overlapped; then they cover only the planes that the neighbors need.
  std::vector<LevelLaunch> prolongations;
  /// The prolongation of the other planes, which runs while the halos are in flight.
  std::optional<LevelLaunch> overlapped_prolongation;
};

struct LaunchConfig {
  std::string path;
  clu::WorkGroupConfig work_group;
  clu::Defines defines;
  size_t index_bits = 64;        ///< of an index into a field
  size_t local_memory_size = 0;  ///< the bytes of a work-group
  size_t ring_buffer_size = 0;   ///< the doubles of all work-items; 0 if the kernels have none
  bool has_fused_restriction = false;  ///< see kernels/strips_cpu.clh
  bool is_persistent = false;          ///< whether `path` is kernels/mg_persistent_cpu.cl
  size_t coarse_levels_size = 0;  ///< the doubles of that kernel's buffer for the coarse levels
  /// Level l has the side 2^l. Level 0 only provides the zero that level 1 prolongs.
  std::vector<LevelConfig> levels;
};

/// Decomposes the levels into slabs along z, and chooses the tiles and the launch geometry.
LaunchConfig configure_launch(const LaunchInputs& inputs);

/// The search for the extreme samples, at which the right-hand side is nonzero.
struct ExtremeSearchConfig {
  size_t group_count;
  size_t sample_threshold;  ///< the largest distance of an extreme sample from an end of its range
  size_t capacity;          ///< the extreme samples that a part can store
};

ExtremeSearchConfig configure_extreme_search(const LaunchInputs& inputs);

}  // namespace npb::mg
