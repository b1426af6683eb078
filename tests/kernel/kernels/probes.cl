// Exposes the shared device functions to shared_kernels_test.cpp.

#define SCAN_TYPE ulong

#include "common/kernels/elementary.clh"
#include "common/kernels/random.clh"
#include "common/kernels/reduce.clh"
#include "common/kernels/scan.clh"

KERNEL elementary(global const simd_double* x, global simd_double* logs,
                  global simd_double* roots) {
  const size_t i = get_global_id(0);
  logs[i] = compute_scaled_log(1, x[i]);
  roots[i] = multiply_rsqrt(1, x[i]);
}

KERNEL reciprocal_and_root(global const double* x, global double* reciprocals,
                           global double* roots) {
  const size_t i = get_global_id(0);
  store_lanes(compute_reciprocal(x[i]), reciprocals + i * LANE_COUNT);
  store_lanes(multiply_rsqrt(1, x[i]), roots + i * LANE_COUNT);
}

// u_k by skipping ahead, and again by one step from u_(k-1).
KERNEL samples(global double* u, ulong k) {
  store_lanes(to_uniform(compute_random_states(k, 0)), u);
  store_lanes((next_centered_sample(2 * to_uniform(compute_random_states(k - 1, 0)) - 1) + 1) / 2,
              u + LANE_COUNT);
}

KERNEL sums(global const ulong* values, global ulong* before, global ulong* totals) {
  local scan_scratch scan;
  local ulong scratch[WORK_GROUP_SIZE];
  const size_t i = get_group_id(0) * WORK_GROUP_SIZE + get_scan_index();
  ulong total;
  before[i] = group_scan(values[i], &total, &scan);
  totals[2 * i] = total;
  totals[2 * i + 1] = group_sum_ulong(values[i], scratch);
}
