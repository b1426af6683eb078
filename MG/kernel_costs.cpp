#include "MG/kernel_costs.hpp"

namespace npb::mg {
namespace {

// The floating-point operations of kernels/stencil.clh for a point of the fine level. A stencil
// takes 6 to sum a cross-section, 2 to combine three of them, and the rest for its nonzero weights.
constexpr size_t residual_flops = 15;     // 6 for the weights, and the addition of rhs
constexpr size_t smoother_flops = 17;     // 8 for the weights, and the addition of w
constexpr size_t restriction_flops = 3;   // two cross-sections and 10 for the weights, in 8 points
constexpr size_t prolongation_flops = 3;  // averages of four rows and of two points, in 2 points
constexpr size_t norm_flops = 2;          // a square and its sum

/// A kernel reads or writes `field_count` fields of its level, and one of the coarser level.
clu::Cost make_level_cost(size_t point_count, size_t field_count, size_t flops_per_point) {
  constexpr size_t fine_points_per_coarse_point = 8;
  const size_t field_size = point_count * sizeof(cl_double);
  return {field_count * field_size + field_size / fine_points_per_coarse_point,
          flops_per_point * point_count};
}

}  // namespace

// Each kernel reads rhs, and on the finest level also u.
clu::Cost get_restriction_cost(size_t point_count, bool is_finest) {
  return is_finest ? make_level_cost(point_count, 2, residual_flops + restriction_flops)
                   : make_level_cost(point_count, 1, restriction_flops);
}

clu::Cost get_restriction_with_norms_cost(size_t point_count) {
  return get_restriction_cost(point_count, true) + clu::Cost{0, norm_flops * point_count};
}

clu::Cost get_prolongation_cost(size_t point_count, bool is_finest) {
  constexpr size_t flops = prolongation_flops + residual_flops + smoother_flops;
  // The finest level also adds u.
  return is_finest ? make_level_cost(point_count, 3, flops + 1)
                   : make_level_cost(point_count, 2, flops);
}

clu::Cost get_fused_cost(size_t point_count, bool has_norms) {
  // The restriction reads both of its fine fields from the cache.
  return get_prolongation_cost(point_count, true) +
         make_level_cost(point_count, 0,
                         residual_flops + restriction_flops + (has_norms ? norm_flops : 0));
}

clu::Cost get_run_cost(size_t finest_n, size_t cycle_count) {
  const size_t finest_point_count = finest_n * finest_n * finest_n;
  clu::Cost coarse_cost;
  for (size_t n = 2; n < finest_n; n *= 2) {
    if (n > 2) coarse_cost = coarse_cost + get_restriction_cost(n * n * n, false);
    coarse_cost = coarse_cost + get_prolongation_cost(n * n * n, false);
  }
  return 2 * get_restriction_with_norms_cost(finest_point_count) +
         (cycle_count - 1) * get_restriction_cost(finest_point_count, true) +
         cycle_count * (coarse_cost + get_prolongation_cost(finest_point_count, true));
}

}  // namespace npb::mg
