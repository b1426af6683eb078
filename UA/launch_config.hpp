#pragma once

#include "UA/mesh.hpp"
#include "common/clu/program.hpp"
#include "common/core/launch_inputs.hpp"

namespace npb::ua {

/// The launch geometry of the kernels of one program.
struct ProgramConfig {
  clu::WorkGroupConfig work_group;
  size_t group_count;
};

struct LaunchConfig {
  MeshCapacity capacity;
  /// A work-group processes a batch of slot_count * lane_count elements at a time.
  size_t slot_count;
  size_t lane_count;
  ProgramConfig convection;
  ProgramConfig diffusion;
  ProgramConfig vectors;
  ProgramConfig adaptation;
  bool prefetches_batches = false;

  [[nodiscard]] size_t get_batch_size() const { return slot_count * lane_count; }
  /// The bytes of a work-group of the diffusion kernels, which need the most.
  [[nodiscard]] size_t get_local_memory_size() const;
};

/// Throws if the problem is to be split into parts.
LaunchConfig configure_launch(const LaunchInputs& inputs);

}  // namespace npb::ua
