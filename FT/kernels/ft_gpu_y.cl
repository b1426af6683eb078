// The GPU variant's transforms along y.
//
// Layout: the z slab is [PLANE_COUNT][NY][NX], without padding.
// Defines and synchronization: see line_fft_gpu.clh.

#include "FT/kernels/line_fft_gpu.clh"

STATIC_ASSERT(AXIS == 1 && LINE_LENGTH == NY && POINT_STRIDE == NX, the_defines_are_for_this_axis);

KERNEL transform_y(SEGMENTED(global double2*, data), global const double2* restrict twiddles) {
  local double scratch[EXCHANGE_SIZE];
  const item_coordinates position = locate_item();
  complex_t v[POINTS_PER_ITEM];
  load_points(v, position, SEGMENTS(data));
  transform_and_store(v, position, SEGMENTS(data), twiddles, scratch);
}
