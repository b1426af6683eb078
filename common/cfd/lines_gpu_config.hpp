#pragma once

#include "common/cfd/line_pipeline_config.hpp"
#include "common/clu/program.hpp"

namespace npb::cfd {

/// The launch configuration of kernels/lines_gpu.clh for one axis. That file and kernels/tile.clh
/// have diagrams. Lengths are in points, and sizes in doubles.
struct GpuLinesConfig {
  std::string path;
  bool is_warp_specialized;
  clu::WorkGroupConfig work_group;
  size_t group_count;
  size_t lines_per_group;
  size_t side_count;  ///< the ends from which a line is eliminated
  size_t chunk_length;
  size_t segment_length;
  size_t loader_count;
  size_t tile_size;
  size_t checkpoint_size;  ///< of one chunk of a work-group's lines
  size_t checkpoint_size_per_group;
  clu::Defines defines;

  /// For lines of a given length whose passes are one launch.
  [[nodiscard]] size_t get_checkpoint_size_per_group(size_t line_length) const {
    return (ceil_div(line_length, side_count * chunk_length) - 1) * checkpoint_size;
  }

  /// For the axis z with several parts.
  [[nodiscard]] BatchConfig configure_batch(const FieldLayout& layout, size_t row_count) const;
};

/// Returns the configurations for x, y and z.
std::array<GpuLinesConfig, 3> configure_gpu_lines(const LaunchInputs& inputs,
                                                  const FieldLayout& layout,
                                                  const LineSolver& solver);

/// The same for several zones. `bounding_layout` has their largest extents, and `line_counts` the
/// sum of their lines along each axis. The caller counts each zone's work-groups and checkpoints.
std::array<GpuLinesConfig, 3> configure_gpu_zone_lines(const LaunchInputs& inputs,
                                                       const FieldLayout& bounding_layout,
                                                       const LineSolver& solver,
                                                       const Triple& line_counts);

}  // namespace npb::cfd
