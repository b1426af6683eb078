// The kernels that work on the unknowns, for both variants (diffusion in NPB, without its
// operator). Each adds up the contributions that a kernel on the elements has stored.
//
// Layout: see mesh_layout.h. The residual is stored only as z = r / d, so r . z is d z . z, and
// r - gamma q becomes z - gamma q / d.
//
// Defines: those of numbering.clh. The GPU variant needs at least 4 work-groups.
// Synchronization: see reduce.clh. Each entry of a vector belongs to one work-item.

#include "UA/kernels/numbering.clh"
#include "UA/kernels/partial_sums.clh"
#include "common/kernels/elementary.clh"

// The entries of a work-item in one section, as indices of simd_double: first, first - stride, and
// so on down to `last`. The traversal runs against that of the elements, so each kernel starts with
// the data that the previous one has left in the cache.
typedef struct {
  int first, last, stride;
} unknown_range;

#if WORK_GROUP_SIZE == 1
// A core takes a contiguous range of each section.
#define RANGE_COUNT 4
INLINE unknown_range get_unknown_range(ua_mesh_sizes sizes, int section) {
  const int begin = get_section_begin(sizes, section) / LANE_COUNT;
  const int length = get_section_begin(sizes, section + 1) / LANE_COUNT - begin;
  const unknown_range range = {begin + RANGE_BEGIN(get_global_id(0) + 1, length) - 1,
                               begin + RANGE_BEGIN(get_global_id(0), length), 1};
  return range;
}
#else
// The sections get work-groups in proportion to their lengths, so all advance at the same rate.
// Rounding up adds less than one work-group to each of them.
#define RANGE_COUNT 1
INLINE unknown_range get_unknown_range(ua_mesh_sizes sizes, int range_index) {
  (void)range_index;
  const uint entries_per_group =
      WORK_GROUP_SIZE *
      CEIL_DIV(sizes.section_ends[3], WORK_GROUP_SIZE * ((uint)get_num_groups(0) - 3));
  unknown_range range = {-1, 0, 1};
  uint group = get_group_id(0);
  FOR_UNROLLED(section, 4) {
    const uint begin = get_section_begin(sizes, section);
    const uint group_count = CEIL_DIV(sizes.section_ends[section] - begin, entries_per_group);
    if (group < group_count) {
      range.first =
          (int)sizes.section_ends[section] - 1 - (group * WORK_GROUP_SIZE + (uint)get_local_id(0));
      range.last = begin;
      range.stride = group_count * WORK_GROUP_SIZE;
    }
    group -= group_count;  // it wraps after the work-group's own section
  }
  return range;
}
#endif

// clang-format off
#define FOR_ITEM_UNKNOWNS(i, sizes)                                                         \
  NO_UNROLL for (int range_index = 0; range_index < RANGE_COUNT; ++range_index)             \
    for (unknown_range range = get_unknown_range(sizes, range_index); range.stride != 0;    \
         range.stride = 0)                                                                  \
      for (int i = range.first; i >= range.last; i -= range.stride)
// clang-format on

INLINE simd_double sum_contributions(ua_mesh_sizes sizes, global const simd_double* contributions,
                                     int i) {
  simd_double terms[8];
  FOR_UNROLLED(plane, 8) {
    const uint length = sizes.section_ends[plane == 0 ? 3 : plane == 1 ? 2 : plane < 4 ? 1 : 0];
    terms[plane] = 0;
    if ((uint)i < length / LANE_COUNT)
      terms[plane] = contributions[get_plane_offset(sizes, plane) / LANE_COUNT + i];
  }
  return ((terms[0] + terms[1]) + (terms[2] + terms[3])) +
         ((terms[4] + terms[5]) + (terms[6] + terms[7]));
}

// Stores the sums, which are positive for an unknown, and 1 for any other entry.
KERNEL assemble_divisors(ua_mesh_sizes sizes, global const simd_double* restrict contributions,
                         global simd_double* restrict divisors) {
  FOR_ITEM_UNKNOWNS(i, sizes) {
    const simd_double sum = sum_contributions(sizes, contributions, i);
    divisors[i] = sum == 0 ? (simd_double)1 : sum;
  }
}

// Sets u to the initial guess.
KERNEL average_temperature(ua_mesh_sizes sizes, global const simd_double* restrict contributions,
                           global const simd_double* restrict weights,
                           global simd_double* restrict u) {
  FOR_ITEM_UNKNOWNS(i, sizes) {
    const simd_double weight = weights[i];
    u[i] = divide_fast(sum_contributions(sizes, contributions, i), weight);
  }
}

// Sets z = r / d, and stores the partial sums of rho = r . z.
KERNEL precondition_residual(ua_mesh_sizes sizes, global const simd_double* restrict contributions,
                             global const simd_double* restrict diagonal,
                             global simd_double* restrict z, global double* restrict partial_rhos) {
  local double scratch[WORK_GROUP_SIZE];
  simd_double rho = 0;
  FOR_ITEM_UNKNOWNS(i, sizes) {
    const simd_double d = diagonal[i];
    const simd_double r = sum_contributions(sizes, contributions, i);
    const simd_double value = divide_fast(r, d);
    z[i] = value;
    rho += r * value;
  }
  store_partial_sum(sum_lanes(rho), partial_rhos, scratch);
}

// Completes an iteration, with gamma = rho / (p . q): it sets p = z + beta p, u = u + gamma p and
// r = r - gamma q, and stores the partial sums of the next rho. An even iteration leaves its term
// of u to the next, which reads both directions anyway. The last iteration updates only u.
KERNEL update_vectors(ua_mesh_sizes sizes, global const simd_double* restrict contributions,
                      global const simd_double* restrict diagonal, global simd_double* restrict u,
                      global simd_double* restrict z, global simd_double* restrict p,
                      global const double* restrict partial_dots, uint partial_dot_count,
                      global const double* restrict rhos, global double* restrict gammas,
                      global double* restrict partial_rhos, uint iteration, uint iteration_count) {
  local double scratch[WORK_GROUP_SIZE];
  const bool is_first = iteration == 0;
  const bool is_last = iteration + 1 == iteration_count;
  const bool is_odd = iteration % 2 == 1;
  const double rho = rhos[iteration];
  const double beta = is_first ? 0 : divide_products(rho, rhos[iteration - 1]);
  const double deferred_gamma = is_odd ? gammas[iteration - 1] : 0;
  const double gamma = divide_products(rho, sum_partials(partial_dots, partial_dot_count, scratch));
  if (get_global_id(0) == 0) gammas[iteration] = gamma;
  simd_double next_rho = 0;
  FOR_ITEM_UNKNOWNS(i, sizes) {
    // All the loads precede their uses, so that their latencies overlap.
    const simd_double old_z = z[i];
    simd_double old_p = 0, old_u = 0;
    if (!is_first) old_p = p[i];
    if (is_odd || is_last) old_u = u[i];
    if (!is_last) {
      const simd_double d = diagonal[i];
      const simd_double new_z =
          old_z - gamma * divide_fast(sum_contributions(sizes, contributions, i), d);
      z[i] = new_z;
      next_rho += d * new_z * new_z;
    }
    const simd_double new_p = old_z + beta * old_p;
    if (!is_last) p[i] = new_p;
    if (is_odd || is_last) u[i] = old_u + deferred_gamma * old_p + gamma * new_p;
  }
  store_partial_sum(sum_lanes(next_rho), partial_rhos, scratch);
}
