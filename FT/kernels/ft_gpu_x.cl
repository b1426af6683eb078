// The GPU variant's transforms along x.
//
// Layout: the z slab is [PLANE_COUNT][NY][NX], without padding.
// Defines and synchronization: see line_fft_gpu.clh.

#include "FT/kernels/line_fft_gpu.clh"
#include "common/kernels/random.clh"

STATIC_ASSERT(AXIS == 0 && LINE_LENGTH == NX && POINT_STRIDE == 1, the_defines_are_for_this_axis);

KERNEL transform_x(SEGMENTED(global double2*, data), global const double2* restrict twiddles) {
  local double scratch[EXCHANGE_SIZE];
  const item_coordinates position = locate_item();
  complex_t v[POINTS_PER_ITEM];
  load_points(v, position, SEGMENTS(data));
  transform_and_store(v, position, SEGMENTS(data), twiddles, scratch);
}

// Generates the initial field in registers (compute_initial_conditions in NPB), and transforms it.
KERNEL generate_x(SEGMENTED(global double2*, z_slab), global const double2* restrict twiddles) {
  local double scratch[EXCHANGE_SIZE];
  const item_coordinates position = locate_item();
  complex_t v[POINTS_PER_ITEM];
  ulong state =
      compute_random_state(2 * ((ulong)FIRST_PLANE * NX * NY + position.global_offset) + 1);
  const ulong skip_multiplier = compute_skip_ahead_multiplier(2 * ITEMS_PER_LINE);
  FOR_UNROLLED(j, POINTS_PER_ITEM) {
    v[j] = make_complex(to_uniform(state), to_uniform(state * MULTIPLIER));
    state *= skip_multiplier;
  }
  transform_and_store(v, position, SEGMENTS(z_slab), twiddles, scratch);
}
