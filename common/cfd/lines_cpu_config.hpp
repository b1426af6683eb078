#pragma once

#include "common/cfd/line_pipeline_config.hpp"

namespace npb::cfd {

/// The launch configuration of kernels/lines_cpu.clh, whose work-groups have one work-item.
struct CpuLinesConfig {
  std::string path;
  size_t group_count;
  size_t scratch_size;        ///< in doubles, for all work-groups
  size_t saved_size_per_row;  ///< the doubles of the factors along z for one y
  clu::Defines defines;

  [[nodiscard]] BatchConfig configure_batch(size_t row_count) const {
    return {group_count, row_count * saved_size_per_row};
  }
};

/// How the planes that are left after an equal number for each worker are divided among them all.
struct PlaneSharing {
  size_t shared_plane_count = 0;
  size_t pieces_per_plane = 1;
  /// The fraction of the workers' time in which they have a plane or a piece to solve.
  double utilization = 1;
};

PlaneSharing configure_plane_sharing(const LaunchInputs& inputs, const FieldLayout& layout);

CpuLinesConfig configure_cpu_lines(const LaunchInputs& inputs, const FieldLayout& layout,
                                   const LineSolver& solver);

}  // namespace npb::cfd
