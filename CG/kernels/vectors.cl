// CG's vector updates and inner products as one launch each, for both variants.
//
// Layout, defines and synchronization: vectors.clh. A launch has GROUP_COUNT work-groups.

#include "CG/kernels/vectors.clh"

KERNEL begin_outer_iteration(global double* restrict x, global double* restrict z,
                             global double* restrict r, global const double* restrict partial_norms,
                             global double* restrict partial_rhos, global double2* restrict history,
                             uint iteration) {
  local double scratch[WORK_GROUP_SIZE];
  begin_iteration_rows(x, z, r, partial_norms, partial_rhos, history, iteration, get_group_id(0),
                       scratch);
}

KERNEL update_search_direction(global double* restrict p, global const double* restrict r,
                               global const double* restrict partial_rhos, global double* rhos,
                               uint step) {
  local double scratch[WORK_GROUP_SIZE];
  update_direction_rows(p, r, partial_rhos, rhos, step, get_group_id(0), scratch);
}

KERNEL update_solution_and_residual(global double* restrict z, global double* restrict r,
                                    global const double* restrict p,
                                    global const double* restrict partial_products,
                                    global const double* restrict partial_dots,
                                    global const double* restrict rhos,
                                    global double* restrict partial_rhos, uint step) {
  local double scratch[WORK_GROUP_SIZE];
  update_solution_rows(z, r, p, partial_products, partial_dots, rhos, partial_rhos, step,
                       get_group_id(0), scratch);
}

KERNEL compute_norms(global const double* restrict x, global const double* restrict z,
                     global const double* restrict partial_products,
                     global double* restrict partial_norms) {
  local double scratch[WORK_GROUP_SIZE];
  compute_row_norms(x, z, partial_products, partial_norms, get_group_id(0), scratch);
}
