// All of MG's cycles in one launch, for a small unsplit problem in the CPU variant. A launch for
// one level would end before the driver has woken its other threads. Each phase is one launch of
// Mg::launch_cycles(), in the same order.
//
// Layout: that of strips_cpu.clh. The levels below the finest share one buffer (blocking.h).
// Defines, besides those of strips_cpu.clh:
//   PLANES_PER_TASK  for each level, from that with side 1 on
// Synchronization: phases.clh.

#include "MG/kernels/strips_cpu.clh"
#include "common/kernels/phases.clh"

STATIC_ASSERT(!IS_DISTRIBUTED, the_problem_is_unsplit);
STATIC_ASSERT(IS_CACHED, no_store_is_nontemporal_so_that_a_release_orders_all);

INLINE global double* get_rhs(global double* coarse_levels, uint n) {
  return coarse_levels + MG_COARSE_RHS_OFFSET(n, LANE_COUNT);
}

INLINE global double* get_solution(global double* coarse_levels, uint n) {
  return coarse_levels + MG_COARSE_SOLUTION_OFFSET(n, LANE_COUNT);
}

INLINE mg_level_range get_level_range(uint n) {
  const int planes_per_task[] = {PLANES_PER_TASK};
  const mg_level_range range = {
      n, 0, n, planes_per_task[popcount(n - 1)], MG_REPLICATED, MG_REPLICATED};
  return range;
}

// Restricts the right-hand side from the second finest level down, and then computes the solution
// of each level back up to that one.
INLINE void solve_coarse_levels(global double* levels, global simd_double* ring_buffers,
                                phase_cursor* cursor) {
  for (uint n = FINEST_N / 2; n > 2; n /= 2) {
    const level_fields fields = {.rhs = get_rhs(levels, n), .coarse_rhs = get_rhs(levels, n / 2)};
    FOR_CLAIMED_TASKS(*cursor)
      process_strips(fields, 0, ring_buffers, get_level_range(n), cursor->task, RESTRICT_RHS);
  }
  for (uint n = 2; n < FINEST_N; n *= 2) {
    const level_fields fields = {.rhs = get_rhs(levels, n),
                                 .coarse_solution = get_solution(levels, n / 2),
                                 .result = get_solution(levels, n)};
    FOR_CLAIMED_TASKS(*cursor)
      process_strips(fields, 0, ring_buffers, get_level_range(n), cursor->task, PROLONG);
  }
}

// The solution alternates between `u` and `back_buffer`.
KERNEL run_cycles(global double* u, global double* back_buffer, global const double* rhs,
                  global double* coarse_levels, global double2* initial_partial_norms,
                  global double2* final_partial_norms, global simd_double* ring_buffers,
                  uint cycle_count, volatile global uint* progress) {
  const mg_level_range finest = get_level_range(FINEST_N);
  phase_cursor cursor = start_phases(progress);
  for (uint cycle = 0;; ++cycle) {
    const level_fields fields = {
        cycle % 2 == 0 ? u : back_buffer, rhs, get_solution(coarse_levels, FINEST_N / 2),
        get_rhs(coarse_levels, FINEST_N / 2), cycle % 2 == 0 ? back_buffer : u};
    if (cycle == 0 || cycle == cycle_count) {
      FOR_CLAIMED_TASKS(cursor)
        process_strips(fields, cycle == 0 ? initial_partial_norms : final_partial_norms,
                       ring_buffers, finest, cursor.task, FINEST | NORMS);
    } else {
      FOR_CLAIMED_TASKS(cursor)
        process_strips(fields, 0, ring_buffers, finest, cursor.task, FINEST);
    }
    if (cycle == cycle_count) return;
    solve_coarse_levels(coarse_levels, ring_buffers, &cursor);
    FOR_CLAIMED_TASKS(cursor)
      process_strips(fields, 0, ring_buffers, finest, cursor.task, PROLONG | FINEST);
  }
}
