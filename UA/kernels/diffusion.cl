// The kernels of the diffusion solve that work on elements, for both variants (laplacian and
// setpcmo in NPB). vectors.cl has those that work on unknowns.
//
// Layout: see mesh_layout.h and element_batch.clh. The operator of an element is applied as
//
//   H = (W x W x W) (nu s (W^-1 K along x + along y + along z) + s^3 / dt).
//
// Defines: those of gather_scatter.clh.
// Synchronization: see gather_scatter.clh and reduce.clh.

#include "UA/kernels/gather_scatter.clh"
#include "UA/kernels/partial_sums.clh"

// Sets `result` = s^3 (W x W x W) `mass_terms` / dt + nu s (W x W x W) `stiffness_terms`.
INLINE void combine_terms(int c, simd_double half_sides, double inverse_time_step,
                          const simd_double mass_terms[5], const simd_double stiffness_terms[5],
                          simd_double result[5]) {
  const simd_double mass_factor = half_sides * half_sides * (inverse_time_step / DIFFUSIVITY);
  const simd_double scale = DIFFUSIVITY * half_sides * get_column_weight(c);
  FOR_UNROLLED(z, 5)
    result[z] = scale * quadrature_weights[z] * (mass_factor * mass_terms[z] + stiffness_terms[z]);
}

// Stores the contributions to r = Q^T (B T / dt - H Q u).
KERNEL compute_residual(MESH_PARAMETERS, global const double* restrict u,
                        global const simd_double* restrict field,
                        global double* restrict contributions, double time_step) {
  local batch_memory memory;
  const mesh_view mesh = MESH_VIEW;
  const linear_combination solution = {u, u, 0, false};
  const double inverse_time_step = 1 / time_step;
  column_indices indices[COLUMNS_PER_ITEM];
  find_column_indices(sizes, indices);
  const batch_range range = get_batch_range(sizes);
  FOR_GROUP_BATCHES(batch, range) {
    const simd_double half_sides = load_half_sides(&mesh, batch);
    item_columns columns;
    gather_batch(&mesh, batch, indices, &solution, true, &memory, columns);
    multiply_along_x_and_y(STIFFNESS, &memory);
    FOR_ITEM_COLUMNS(c) {
      prefetch_contributions(&mesh, batch, c, indices[c], contributions);
      simd_double mass_terms[5], stiffness_terms[5];
      sum_along_axes(STIFFNESS, &memory, c, columns[c], stiffness_terms);
      FOR_UNROLLED(z, 5) {
        mass_terms[z] = field[get_field_index(batch, c, z)] - columns[c][z];
        stiffness_terms[z] = -stiffness_terms[z];
      }
      combine_terms(c, half_sides, inverse_time_step, mass_terms, stiffness_terms, columns[c]);
    }
    scatter_batch(SCATTER_TRANSPOSE, &mesh, batch, indices, columns, 0, &memory, contributions);
  }
}

// Stores rhos[iteration], the contributions to q = A p, and the partial sums of p . q, where
// p = z + beta `previous_p`. update_vectors() forms the same p again, and stores it.
KERNEL multiply_direction(MESH_PARAMETERS, global const double* restrict z,
                          global const double* restrict previous_p,
                          global double* restrict contributions,
                          global const double* restrict partial_rhos, uint partial_rho_count,
                          global double* restrict rhos, global double* restrict partial_dots,
                          uint iteration, double time_step) {
  local batch_memory memory;
  local double scratch[WORK_GROUP_SIZE];
  const mesh_view mesh = MESH_VIEW;
  const batch_range range = get_batch_range(sizes);
  linear_combination direction = {z, previous_p, 0, true};
  prefetch_batch(&mesh, range.first, &direction);  // while rho is summed
  const double previous_rho = iteration == 0 ? 0 : rhos[iteration - 1];
  const double rho = sum_partials(partial_rhos, partial_rho_count, scratch);
  if (get_global_id(0) == 0) rhos[iteration] = rho;
  direction.factor = divide_products(rho, previous_rho);
  const double inverse_time_step = 1 / time_step;
  column_indices indices[COLUMNS_PER_ITEM];
  find_column_indices(sizes, indices);
  simd_double dot = 0;
  FOR_GROUP_BATCHES(batch, range) {
    const simd_double half_sides = load_half_sides(&mesh, batch);
    item_columns columns;
    gather_batch(&mesh, batch, indices, &direction, true, &memory, columns);
    multiply_along_x_and_y(STIFFNESS, &memory);
    FOR_ITEM_COLUMNS(c) {
      prefetch_contributions(&mesh, batch, c, indices[c], contributions);
      simd_double stiffness_terms[5], product[5];
      sum_along_axes(STIFFNESS, &memory, c, columns[c], stiffness_terms);
      combine_terms(c, half_sides, inverse_time_step, columns[c], stiffness_terms, product);
      simd_double column_dot = 0;
      FOR_UNROLLED(i, 5) {
        column_dot += columns[c][i] * product[i];
        columns[c][i] = product[i];
      }
      dot += column_dot;
    }
    scatter_batch(SCATTER_TRANSPOSE, &mesh, batch, indices, columns, 0, &memory, contributions);
  }
  store_partial_sum(sum_lanes(dot), partial_dots, scratch);
}

// Sets T = Q u.
KERNEL expand_solution(MESH_PARAMETERS, global const double* restrict u,
                       global simd_double* restrict field) {
  local batch_memory memory;
  const mesh_view mesh = MESH_VIEW;
  const linear_combination solution = {u, u, 0, false};
  column_indices indices[COLUMNS_PER_ITEM];
  find_column_indices(sizes, indices);
  const batch_range range = get_batch_range(sizes);
  FOR_GROUP_BATCHES(batch, range) {
    item_columns columns;
    gather_batch(&mesh, batch, indices, &solution, true, &memory, columns);
    FOR_ITEM_COLUMNS(c) {
      FOR_UNROLLED(z, 5) field[get_field_index(batch, c, z)] = columns[c][z];
    }
  }
}

// Stores the contributions to the sum of the weights of the initial guess.
KERNEL scatter_weights(MESH_PARAMETERS, global double* restrict contributions) {
  local batch_memory memory;
  const mesh_view mesh = MESH_VIEW;
  column_indices indices[COLUMNS_PER_ITEM];
  find_column_indices(sizes, indices);
  const batch_range range = get_batch_range(sizes);
  FOR_GROUP_BATCHES(batch, range) {
    item_columns columns;
    FOR_ITEM_COLUMNS(c) {
      FOR_UNROLLED(z, 5) columns[c][z] = 1;
    }
    scatter_batch(SCATTER_WEIGHTED, &mesh, batch, indices, columns, 0, &memory, contributions);
  }
}

// Stores the contributions to the preconditioner, which is the diagonal of Q^T H Q.
KERNEL scatter_diagonal(MESH_PARAMETERS, global double* restrict contributions, double time_step) {
  local batch_memory memory;
  const mesh_view mesh = MESH_VIEW;
  const double inverse_time_step = 1 / time_step;
  column_indices indices[COLUMNS_PER_ITEM];
  find_column_indices(sizes, indices);
  const batch_range range = get_batch_range(sizes);
  FOR_GROUP_BATCHES(batch, range) {
    const simd_double half_sides = load_half_sides(&mesh, batch);
    item_columns columns;
    FOR_ITEM_COLUMNS(c) {
      simd_double mass_terms[5], stiffness_terms[5];
      FOR_UNROLLED(z, 5) {
        mass_terms[z] = 1;
        stiffness_terms[z] = stiffness_matrix[6 * get_column_x(c)] +
                             stiffness_matrix[6 * get_column_y(c)] + stiffness_matrix[6 * z];
      }
      combine_terms(c, half_sides, inverse_time_step, mass_terms, stiffness_terms, columns[c]);
    }
    scatter_batch(SCATTER_DIAGONAL, &mesh, batch, indices, columns, inverse_time_step, &memory,
                  contributions);
  }
}
