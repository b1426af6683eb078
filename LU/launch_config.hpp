#pragma once

#include "LU/tile_schedule.hpp"
#include "common/cfd/field_layout.hpp"

namespace npb::lu {

inline constexpr TunableInfo persistent_kernel_tunable{
    "persistent_kernel",
    "With 1, a sweep is one launch whose work-groups wait for each other. With 0, it is many "
    "launches without waiting. Unless it is set, it falls back to 0 if a wait times out.",
    "one_launch"};

/// The launch configuration of the lower and the upper sweep. The sizes of buffers are in doubles.
struct SweepConfig {
  std::string path;
  /// All but the defines of FlowField.
  clu::Defines defines;
  Tiling tiling;
  size_t work_group_size;
  /// A launch has one work-group for each of its tiles, up to this limit.
  size_t max_group_count;
  size_t local_memory_size;  ///< in bytes
  size_t exchange_buffer_size;
  size_t saved_state_size;
  /// The message between two parts for one strip; 0 with one part.
  size_t strip_halo_size;
  /// Whether the lower sweep computes dt R itself, and does not read it from the work field.
  bool fuses_residual;
};

inline constexpr cfd::LayoutRequirements layout_requirements{.preferred_gpu_block_width = 16,
                                                             .is_skewed = true};

/// The skewed layout that the sweeps require.
cfd::FieldLayout configure_layout(const LaunchInputs& inputs);

/// With several zones, `layout` has their largest extents. The tiling and the sizes of the buffers
/// are then those of such a zone.
SweepConfig configure_sweeps(const LaunchInputs& inputs, const cfd::FieldLayout& layout,
                             size_t zone_count = 1);

/// The doubles of the exchange buffer for a slab or a zone.
size_t compute_exchange_buffer_size(Variant variant, const cfd::FieldLayout& layout,
                                    size_t tile_depth);

}  // namespace npb::lu
