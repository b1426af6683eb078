// Initializes fields, packs their halos and computes their norms. Both variants process one point
// at a time here, so LANE_COUNT is 1.
//
// Layouts: see layout.clh for the fields. A halo message is [HALO_WIDTH planes][y][x][component],
// and `partial_sums` is [component][work-group].
// Defines, besides those of layout.clh:
//   GROUP_COUNT  the work-groups of sum_squares
// Synchronization: only the barriers within group_sum().

#include "common/cfd/kernels/exact.clh"
#include "common/cfd/kernels/layout.clh"
#include "common/kernels/reduce.clh"

#define POINTS_PER_PLANE (Z_STRIDE / COMPONENT_COUNT)
#define ROWS_PER_BLOCK (X_BLOCK_STRIDE / ROW_STRIDE)
#define HALO_POINT_COUNT (HALO_WIDTH * INTERIOR_Y * INTERIOR_X)

// The position of a point in the unit cube. Padding is clamped to the boundary.
INLINE void compute_unit_position(grid_point p, double xi[3]) {
  FOR_UNROLLED(axis, 3)
    xi[axis] = clamp(p.position[axis] + 1, 0, get_grid_size(SINGLE_ZONE, axis) - 1) /
               (get_grid_size(SINGLE_ZONE, axis) - 1.0);
}

// Stores the exact solution or, with `is_initial`, the initial state. It fills the padding too, so
// that SIMD lanes outside the interior compute with a physical state.
KERNEL initialize_state(global double* state, uint is_initial) {
  FOR_GROUP_RANGE(i, (INTERIOR_Z + 2L * HALO_WIDTH) * POINTS_PER_PLANE) {
    const int row_in_plane = i / X_BLOCK_WIDTH % (Z_STRIDE / ROW_STRIDE);
    const grid_point p = make_grid_point(
        SINGLE_ZONE, row_in_plane / ROWS_PER_BLOCK - HALO_BLOCK_COUNT, i % X_BLOCK_WIDTH,
        row_in_plane % ROWS_PER_BLOCK - HALO_WIDTH, (int)(i / POINTS_PER_PLANE) - HALO_WIDTH);
    double xi[3];
    compute_unit_position(p, xi);
    bool uses_initial_value = is_initial;
    FOR_UNROLLED(axis, 3) {
      uses_initial_value = uses_initial_value && p.position[axis] >= 0 &&
                           p.position[axis] < get_grid_size(SINGLE_ZONE, axis) - 2;
    }
    for (int c = 0; c < COMPONENT_COUNT; ++c) {
      state[p.offset + c * X_BLOCK_WIDTH] =
          uses_initial_value ? compute_initial_value(c, xi) : compute_exact_solution(c, xi);
    }
  }
}

// The field offset of point `index` of a halo message whose first plane is the local `first_z`.
INLINE size_t get_halo_point_offset(uint index, int first_z) {
  const uint line = index / INTERIOR_X;
  return locate_grid_point(SINGLE_ZONE, index % INTERIOR_X, line % INTERIOR_Y,
                           first_z + (int)(line / INTERIOR_Y))
      .offset;
}

KERNEL pack_halo(global const double* field, global double* message, int first_z) {
  FOR_GROUP_RANGE(i, HALO_POINT_COUNT) {
    const size_t offset = get_halo_point_offset(i, first_z);
    FOR_UNROLLED(c, COMPONENT_COUNT)
      message[COMPONENT_COUNT * i + c] = field[offset + c * X_BLOCK_WIDTH];
  }
}

KERNEL unpack_halo(global double* field, global const double* message, int first_z) {
  FOR_GROUP_RANGE(i, HALO_POINT_COUNT) {
    const size_t offset = get_halo_point_offset(i, first_z);
    FOR_UNROLLED(c, COMPONENT_COUNT)
      field[offset + c * X_BLOCK_WIDTH] = message[COMPONENT_COUNT * i + c];
  }
}

// Stores each work-group's sums of squares of the field, or of its difference from the exact
// solution.
KERNEL sum_squares(global const double* field, global double* partial_sums, uint subtract_exact) {
  local double scratch[WORK_GROUP_SIZE];
  vector5 sum = make_zero_vector();
  FOR_GROUP_RANGE(i, (ulong)INTERIOR_Z * X_BLOCK_COUNT * ROW_COUNT * X_BLOCK_WIDTH) {
    const ulong block = i / X_BLOCK_WIDTH / ROW_COUNT;
    const grid_point p = make_grid_point(SINGLE_ZONE, block % X_BLOCK_COUNT, i % X_BLOCK_WIDTH,
                                         i / X_BLOCK_WIDTH % ROW_COUNT, block / X_BLOCK_COUNT);
    if (!is_interior(SINGLE_ZONE, p)) continue;
    double xi[3];
    compute_unit_position(p, xi);
    FOR_UNROLLED(c, COMPONENT_COUNT) {
      const double x = field[p.offset + c * X_BLOCK_WIDTH] -
                       (subtract_exact ? compute_exact_solution(c, xi) : 0);
      sum.c[c] += x * x;
    }
  }
  FOR_UNROLLED(c, COMPONENT_COUNT) {
    const double total = group_sum(sum.c[c], scratch);
    if (get_local_id(0) == 0) partial_sums[c * GROUP_COUNT + get_group_id(0)] = total;
  }
}

// Stores `scale` times the root mean square of each component, with one work-group for each.
KERNEL finish_norms(global const double* partial_sums, global double* norms, double scale) {
  local double scratch[WORK_GROUP_SIZE];
  const uint c = get_group_id(0);
  double sum = 0;
  for (uint group = get_local_id(0); group < GROUP_COUNT; group += WORK_GROUP_SIZE)
    sum += partial_sums[c * GROUP_COUNT + group];
  sum = group_sum(sum, scratch);
  if (get_local_id(0) == 0) norms[c] = scale * sqrt(sum / ((NX - 2.0) * (NY - 2.0) * (NZ - 2.0)));
}
