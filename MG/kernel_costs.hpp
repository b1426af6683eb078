#pragma once

#include "common/clu/queue.hpp"

namespace npb::mg {

// The costs of the level kernels of kernels/stencil.clh, for `point_count` points of their level.
clu::Cost get_restriction_cost(size_t point_count, bool is_finest);
clu::Cost get_restriction_with_norms_cost(size_t point_count);
clu::Cost get_prolongation_cost(size_t point_count, bool is_finest);
/// Of the finest prolongation with the fused restriction.
clu::Cost get_fused_cost(size_t point_count, bool has_norms);

/// The cost of `cycle_count` cycles of an unsplit problem, with the initial and the final norms.
clu::Cost get_run_cost(size_t finest_n, size_t cycle_count);

}  // namespace npb::mg
