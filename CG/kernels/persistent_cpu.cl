// All of CG's iterations in one launch, for an unsplit problem in the CPU variant. A small problem
// would otherwise spend most of its time on launches. Each phase is one launch of
// Cg::launch_steps(), in the same order.
//
// Layout and defines: those of spmv_cpu.clh and vectors.clh, and
//   STEP_COUNT  the conjugate gradient steps of an iteration
// The launch has GROUP_COUNT work-items.
// Synchronization: phases.clh.

#include "CG/kernels/spmv_cpu.clh"
#include "CG/kernels/vectors.clh"
#include "common/kernels/phases.clh"

STATIC_ASSERT(BLOCK_COUNT == BLOCKS_PER_PANEL && ROW_COUNT == N, the_problem_is_unsplit);
STATIC_ASSERT(PARTIAL_DOT_COUNT == GROUP_COUNT, every_phase_has_the_same_tasks);

INLINE cg_spmv_arguments make_spmv_arguments(uint step) {
  const cg_spmv_arguments arguments = {.panel_column_count = N, .is_reversed = step % 2};
  return arguments;
}

KERNEL run_iterations(global const uint2* slices, global const ushort* row_indices,
                      global const column_index_t* column_indices, global const double* values,
                      global double* partial_products, global double* partial_dots,
                      global double* x, global double* z, global double* r, global double* p,
                      global double* rhos, global double* partial_rhos,
                      global double* partial_norms, global double2* history, uint first_iteration,
                      uint iteration_count, volatile global uint* progress) {
  local double scratch[WORK_GROUP_SIZE];
  phase_cursor cursor = start_phases(progress);
  for (uint iteration = first_iteration;; ++iteration) {
    // This also stores the results of the previous iteration, so it follows the last one too.
    FOR_CLAIMED_TASKS(cursor)
      begin_iteration_rows(x, z, r, partial_norms, partial_rhos, history, iteration, cursor.task,
                           scratch);
    if (iteration == iteration_count) return;
    for (uint step = 0; step < STEP_COUNT; ++step) {
      FOR_CLAIMED_TASKS(cursor)
        update_direction_rows(p, r, partial_rhos, rhos, step, cursor.task, scratch);
      FOR_CLAIMED_TASKS(cursor)
        multiply_windows(slices, row_indices, column_indices, values, p, partial_products,
                         partial_dots, make_spmv_arguments(step), cursor.task);
      FOR_CLAIMED_TASKS(cursor)
        update_solution_rows(z, r, p, partial_products, partial_dots, rhos, partial_rhos, step,
                             cursor.task, scratch);
    }
    FOR_CLAIMED_TASKS(cursor)
      multiply_windows(slices, row_indices, column_indices, values, z, partial_products,
                       partial_dots, make_spmv_arguments(STEP_COUNT), cursor.task);
    FOR_CLAIMED_TASKS(cursor)
      compute_row_norms(x, z, partial_products, partial_norms, cursor.task, scratch);
  }
}
