#pragma once

#include "CG/matrix_layout.hpp"
#include "common/clu/program.hpp"
#include "common/core/launch_inputs.hpp"

namespace npb::cg {

inline constexpr TunableInfo persistent_kernel_tunable{
    "persistent_kernel",
    "With 1, a launch runs complete iterations, and its work-groups wait for each other, which "
    "suits small problems. With 0, each step is three launches. A split problem always has 0."};

/// The sparse matrix-vector product.
struct SpmvConfig {
  std::string path;
  clu::WorkGroupConfig work_group;
  size_t group_count;        ///< of the launch for one panel
  size_t local_memory_size;  ///< the bytes of a work-group
  clu::Defines defines;      ///< besides those of the layout
};

/// The kernels of kernels/vectors.cl.
struct VectorConfig {
  size_t work_group_size;
  size_t group_count;
};

struct PersistentConfig {
  std::string path;
  bool is_launched_per_iteration;  ///< otherwise one launch runs them all
};

struct LaunchConfig {
  MatrixLayout layout;
  SpmvConfig spmv;
  VectorConfig vectors;
  /// If set, it replaces the programs of `spmv` and `vectors`, which then have the same
  /// work-groups.
  std::optional<PersistentConfig> persistent = {};
};

/// Decomposes the matrix into ranges of rows, and chooses its layout and the launch geometry.
LaunchConfig configure_launch(const LaunchInputs& inputs);

}  // namespace npb::cg
