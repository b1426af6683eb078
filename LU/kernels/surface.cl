// The trapezoidal integral of the pressure over the faces of a box (pintgr in NPB).
//
// A single work-group computes the sum over the points in this part's planes, and the host adds the
// sums of the parts. In a multi-zone program, work-group i stores the integral of zone i. `state`
// has the layout of layout.clh.
//
// Defines: those of layout.clh, with LANE_COUNT = 1 in both variants.
// Synchronization: only the barriers of group_sum().

#include "common/cfd/kernels/layout.clh"
#include "common/kernels/reduce.clh"

#if IS_MULTI_ZONE
KERNEL surface_integral(global const double* state, global double* integral,
                        global const struct ZoneEntry* zones) {
  const zone_t zone = load_zone(zones, get_group_id(0));
  state += zone.offset;
  integral += get_group_id(0);
#else
KERNEL surface_integral(global const double* state, global double* integral) {
  const zone_t zone = SINGLE_ZONE;
#endif
  local double scratch[WORK_GROUP_SIZE];
  // The inclusive bounds, in global interior coordinates. NPB's box is not symmetric.
  const int low[3] = {0, 0, 1};
  const int high[3] = {NX - 3, NY - 4, NZ - 3};
  double sum = 0;
  for (int face = 0; face < 6; ++face) {
    const int normal = face / 2;
    // The two axes within the face.
    const int a = (normal + 1) % 3;
    const int b = (normal + 2) % 3;
    const int width = high[a] - low[a] + 1;
    for (int i = get_local_id(0); i < width * (high[b] - low[b] + 1); i += WORK_GROUP_SIZE) {
      int point[3];
      point[normal] = face % 2 == 0 ? low[normal] : high[normal];
      point[a] = low[a] + i % width;
      point[b] = low[b] + i / width;
      if (point[2] < FIRST_Z || point[2] >= FIRST_Z + INTERIOR_Z) continue;
      double area = 1 / (get_inverse_h(a) * get_inverse_h(b));
      if (point[a] == low[a] || point[a] == high[a]) area /= 2;
      if (point[b] == low[b] || point[b] == high[b]) area /= 2;
      const size_t offset = locate_grid_point(zone, point[0], point[1], point[2] - FIRST_Z).offset;
      sum += area * compute_primitives(load_vector(state + offset)).pressure;
    }
  }
  sum = group_sum(sum, scratch);
  if (get_local_id(0) == 0) *integral = sum;
}
