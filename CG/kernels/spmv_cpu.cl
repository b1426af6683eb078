// The sparse matrix-vector product of CG's CPU variant as one launch for each panel.
//
// Layout, defines and synchronization: spmv_cpu.clh.

#include "CG/kernels/spmv_cpu.clh"

KERNEL spmv(global const uint2* restrict slices, global const ushort* restrict row_indices,
            global const column_index_t* restrict column_indices,
            global const double* restrict values, global const double* restrict x,
            global double* restrict partial_products, global double* restrict partial_dots,
            cg_spmv_arguments arguments) {
  multiply_windows(slices, row_indices, column_indices, values, x, partial_products, partial_dots,
                   arguments, get_global_id(0));
}
