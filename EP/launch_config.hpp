#pragma once

#include "common/core/launch_inputs.hpp"

namespace npb::ep {

/// How one part's pairs are divided between work-groups, work-items and lanes. kernels/ep.cl has
/// the layout.
struct LaunchConfig {
  IndexRange pairs;  ///< this part's range of the random stream
  size_t lane_count;
  size_t work_group_size;
  size_t pairs_per_lane;  ///< a power of two that divides pairs.count
  size_t group_count;     ///< of one launch
  size_t launch_count;
};

LaunchConfig configure_launch(const LaunchInputs& inputs);

}  // namespace npb::ep
