// The GPU variant's transforms along z.
//
// Layout: the y slab and the spectrum are [NZ][POINT_STRIDE]. The points of a plane are numbered as
// in tables.clh. With one part, X_BLOCK_WIDTH is NX and there is no padding, so this is the layout
// of the z slab.
//
// Defines and synchronization: see line_fft_gpu.clh.

#include "FT/kernels/line_fft_gpu.clh"

STATIC_ASSERT(AXIS == 2 && LINE_LENGTH == NZ && INNER_COUNT == NX * ROW_COUNT,
              the_defines_are_for_this_axis);

KERNEL transform_z(SEGMENTED(global double2*, data), global const double2* restrict twiddles) {
  local double scratch[EXCHANGE_SIZE];
  const item_coordinates position = locate_item();
  complex_t v[POINTS_PER_ITEM];
  load_points(v, position, SEGMENTS(data));
  transform_and_store(v, position, SEGMENTS(data), twiddles, scratch);
}

// The first pass of an inverse transform, which applies the decay factors (evolve in NPB).
KERNEL evolve_z(SEGMENTED(global const double2* restrict, spectrum),
                SEGMENTED(global double2* restrict, y_slab),
                global const double2* restrict twiddles,
                global const double* restrict decay_factors, uint step) {
  local double scratch[EXCHANGE_SIZE];
  const item_coordinates position = locate_item();
  complex_t v[POINTS_PER_ITEM];
  load_points(v, position, SEGMENTS(spectrum));
  decay_factors += (size_t)step * TABLE_SIZE;
  const double xy_factor = decay_factors[X_TABLE_OFFSET + GET_X_FREQUENCY(position.inner_index)] *
                           decay_factors[Y_TABLE_OFFSET + GET_Y_FREQUENCY(position.inner_index)];
  FOR_UNROLLED(j, POINTS_PER_ITEM) {
    v[j] = scale_complex(
        v[j], xy_factor * decay_factors[Z_TABLE_OFFSET + position.item + j * ITEMS_PER_LINE]);
  }
  transform_and_store(v, position, SEGMENTS(y_slab), twiddles, scratch);
}
