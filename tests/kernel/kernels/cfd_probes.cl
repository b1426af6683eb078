// Kernels that expose the pointwise physics to cfd_test.cpp. Work-item i processes the state u[i]
// and the vector x[i].
//
// Defines: those of state.clh. Synchronization: none.

#include "SP/kernels/sp.clh"

// `products` is [i][axis][method]. Each is a block times x: by apply_block() for method 0, and from
// compute_block_entry() for method 1.
KERNEL multiply_blocks(global const vector5* u, global const vector5* x, global vector5* products,
                       double convection, double diffusion) {
  const size_t i = get_global_id(0);
  const primitive_state g = compute_primitives(u[i]);
  FOR_UNROLLED(axis, 3) {
    products[6 * i + 2 * axis] =
        apply_block(g, compute_perturbation(g, x[i]), axis, convection, diffusion);
    vector5 y = make_zero_vector();
    FOR_UNROLLED(row, 5)
      FOR_UNROLLED(column, 5) {
        if (is_in_block(row, column, axis))
          y.c[row] += compute_block_entry(g, row, column, axis, convection, diffusion).upper *
                      x[i].c[column];
      }
    products[6 * i + 2 * axis + 1] = y;
  }
}

KERNEL transform_to_characteristic(global const vector5* u, global const vector5* x,
                                   global vector5* y) {
  const size_t i = get_global_id(0);
  y[i] = convert_to_characteristic(compute_primitives(u[i]), x[i]);
}
