// The sparse matrix-vector product of CG's GPU variant as one launch for each panel.
//
// Layout, defines and synchronization: spmv_gpu.clh.

#define HAS_ADDEND 0

#include "CG/kernels/spmv_gpu.clh"

KERNEL spmv(global const uint2* restrict slices, global const ushort* restrict row_indices,
            SEGMENTED(global const column_index_pair* restrict, column_indices),
            SEGMENTED(global const double2* restrict, values), global const double* restrict x,
            global double* restrict partial_products, global double* restrict partial_dots,
            cg_spmv_arguments arguments) {
  local double local_buffer[LOCAL_BUFFER_SIZE];
  const spmv_operand operand = {x, x, 0};
  multiply_window(slices, row_indices, SEGMENTS(column_indices), SEGMENTS(values), operand,
                  partial_products, partial_dots, arguments, local_buffer);
}
