// One outer iteration of CG in one launch, for a small unsplit problem in the GPU variant. A longer
// launch could outlast the watchdog of a display driver.
//
// A step has two phases, each of which ends with a barrier across the launch:
//
//   1. q = A (r + beta p), without storing the new search direction      partial_dots
//   2. p = r + beta p,  z = z + alpha p,  r = r - alpha q                partial_rhos
//
// In phase 1 a work-group has a window of the matrix and reads r and p anywhere. In phase 2 it has
// a range of rows. Each phase begins by adding the partial sums that the other has stored.
//
// Layout and defines: those of spmv_gpu.clh and vectors.clh, and
//   STEP_COUNT  the conjugate gradient steps of an iteration
// The launch has GROUP_COUNT work-groups.
// Synchronization: grid_barrier.clh.

#define HAS_ADDEND 1
#define HAS_GRID_BARRIER 1

#include "CG/kernels/spmv_gpu.clh"
#include "CG/kernels/vectors.clh"
#include "common/kernels/grid_barrier.clh"

#define BARRIERS_PER_ITERATION (2 * (STEP_COUNT + 1))

STATIC_ASSERT(BLOCK_COUNT == BLOCKS_PER_PANEL && ROW_COUNT == N, the_problem_is_unsplit);
STATIC_ASSERT(PARTIAL_DOT_COUNT == GROUP_COUNT, both_phases_have_the_same_work_groups);
STATIC_ASSERT(IS_X_BLOCK_LOCAL, the_operand_can_have_an_addend);

// A launch begins by storing the results of the previous iteration, so one more follows the last.
KERNEL run_iterations(global const uint2* restrict slices,
                      global const ushort* restrict row_indices,
                      SEGMENTED(global const column_index_pair* restrict, column_indices),
                      SEGMENTED(global const double2* restrict, values),
                      global double* partial_products, global double* partial_dots,
                      global double* x, global double* z, global double* r, global double* p,
                      global double* rhos, global double* partial_rhos,
                      global double* partial_norms, global double2* history, uint iteration,
                      uint iteration_count, volatile global uint* progress) {
  (void)rhos;
  local double local_buffer[LOCAL_BUFFER_SIZE];
  local double* scratch = local_buffer + WINDOW_HEIGHT;
  const size_t group = get_group_id(0);
  begin_iteration_rows(x, z, r, partial_norms, partial_rhos, history, iteration, group, scratch);
  if (iteration == iteration_count) return;

  uint barrier_count = iteration * BARRIERS_PER_ITERATION;
  double previous_rho = 0;
  // The last product is A z, for the residual norm.
  NO_UNROLL for (uint step = 0; step <= STEP_COUNT; ++step) {
    wait_for_all_groups(progress, ++barrier_count);
    const double rho = sum_partials(partial_rhos, GROUP_COUNT, scratch);
    const bool has_direction = 0 < step && step < STEP_COUNT;
    global const double* base = step < STEP_COUNT ? r : z;
    const spmv_operand direction = {base, has_direction ? p : base,
                                    has_direction ? divide_or_zero(rho, previous_rho) : 0};
    previous_rho = rho;
    const cg_spmv_arguments arguments = {.panel_column_count = N, .is_reversed = step % 2};
    multiply_window(slices, row_indices, SEGMENTS(column_indices), SEGMENTS(values), direction,
                    partial_products, partial_dots, arguments, local_buffer);
    wait_for_all_groups(progress, ++barrier_count);
    if (step == STEP_COUNT) break;

    const double alpha = divide_or_zero(rho, sum_partials(partial_dots, GROUP_COUNT, scratch));
    double next_rho = 0;
    FOR_RANGE_OF_GROUP(i, N, group, GROUP_COUNT) {
      const double q = sum_partial_products(partial_products, i);
      const double next_p = load_operand(direction, i);
      const double next_r = r[i] - alpha * q;
      const double next_z = z[i] + alpha * next_p;
      p[i] = next_p;
      r[i] = next_r;
      z[i] = next_z;
      next_rho += next_r * next_r;
    }
    store_group_sum(next_rho, partial_rhos + group, scratch);
  }
  compute_row_norms(x, z, partial_products, partial_norms, group, scratch);
}
