// Initializes the fields of all zones, copies their faces and computes their norms. Both variants
// process one point at a time here, so LANE_COUNT is 1.
//
// Each zone has GROUPS_PER_ZONE consecutive work-groups, except in finish_norms. zone.clh has the
// layout of the fields, and faces.clh that of the face buffer. `partial_sums` is
// [zone][work-group][component].
//
// Defines, besides those of a multi-zone program in zone.clh:
//   ZONE_COUNT            of this part
//   GROUPS_PER_ZONE       as above
//   SPANS_UNIT_CUBE       1 if the coordinates of every zone end at 1 (LU-MZ). With 0 they are
//                         multiples of the spacing (BT-MZ and SP-MZ).
//   ERROR_HAS_BOUNDARY    1 if the sum for the error norm includes the boundary points
// Synchronization: only the barriers within group_sum().

#include "MZ/kernels/faces.clh"
#include "common/cfd/kernels/exact.clh"
#include "common/kernels/reduce.clh"

#define ZONE_INDEX ((uint)get_group_id(0) / GROUPS_PER_ZONE)

// Divides [0, count) into one contiguous range for each work-group of a zone.
#define ZONE_RANGE_BEGIN(count, step) \
  ((ulong)(count) * (get_group_id(0) % GROUPS_PER_ZONE + (step)) / GROUPS_PER_ZONE)
#define FOR_ZONE_RANGE(i, count)                                                                 \
  for (ulong i = ZONE_RANGE_BEGIN(count, 0) + get_local_id(0), end = ZONE_RANGE_BEGIN(count, 1); \
       i < end; i += WORK_GROUP_SIZE)

// The coordinates of a point, whose `position` is -1 on the lower boundary. Padding is clamped to
// the boundary.
INLINE void compute_coordinates(zone_t zone, const int position[3], double xi[3]) {
  FOR_UNROLLED(axis, 3) {
    const int last = get_grid_size(zone, axis) - 1;
    xi[axis] = clamp(position[axis] + 1, 0, last) / (SPANS_UNIT_CUBE ? last : get_inverse_h(axis));
  }
}

// Stores the exact solution or, with `is_initial`, the initial state. It fills the padding too, so
// that SIMD lanes outside the interior compute with a physical state.
KERNEL initialize_state(global double* state, uint is_initial,
                        global const struct ZoneEntry* zones) {
  const zone_t zone = load_zone(zones, ZONE_INDEX);
  const uint width = Z_STRIDE / X_BLOCK_STRIDE * X_BLOCK_WIDTH;
  const uint points_per_plane = Z_STRIDE / COMPONENT_COUNT;
  // The stored points are numbered from x = -1, row -1 and z = -1.
  FOR_ZONE_RANGE(i, (INTERIOR_Z + 3L) * points_per_plane) {
    const uint index_in_plane = i % points_per_plane;
    const int x = (int)(index_in_plane % width) - 1;
    const int row = (int)(index_in_plane / width) - 1;
    const int position[3] = {x, row - IS_SKEWED * ((x + X_BLOCK_WIDTH) % X_BLOCK_WIDTH),
                             (int)(i / points_per_plane) - 1};
    double xi[3];
    compute_coordinates(zone, position, xi);
    bool is_inside[3];
    FOR_UNROLLED(axis, 3)
      is_inside[axis] =
          is_initial && position[axis] >= 0 && position[axis] < get_grid_size(zone, axis) - 2;
    // NASA starts the upper faces at the coordinate 1, wherever the zone ends.
    if (is_inside[2] && position[1] == INTERIOR_Y) xi[1] = 1;
    if (is_inside[2] && is_inside[1] && position[0] == INTERIOR_X) xi[0] = 1;
    const size_t offset =
        zone.offset + get_zone_point_offset(zone, position[0], position[1], position[2]);
    FOR_UNROLLED(c, COMPONENT_COUNT) {
      state[offset + c * X_BLOCK_WIDTH] = is_inside[0] && is_inside[1] && is_inside[2]
                                              ? compute_initial_value(c, xi)
                                              : compute_exact_solution(c, xi);
    }
  }
}

// Copies the remote faces and, with `includes_local`, all the others. `slots` is [zone][face].
INLINE void copy_faces(global double* state, global double* faces,
                       global const struct ZoneEntry* zones, global const struct FaceSlot* slots,
                       uint zone_index, uint includes_local, bool is_pack) {
  const zone_t zone = load_zone(zones, zone_index);
  FOR_UNROLLED(face, FACE_COUNT) {
    const struct FaceSlot slot = slots[FACE_COUNT * zone_index + face];
    const uint length = get_face_length(zone, face);
    FOR_ZONE_RANGE(i, includes_local || slot.is_remote ? length * INTERIOR_Z : 0)
    copy_face_point(zone, state + zone.offset, locate_layer(faces, slot, is_pack), face,
                    (uint)i % length, (uint)i / length, is_pack);
  }
}

KERNEL pack_faces(global double* state, global double* faces, global const struct ZoneEntry* zones,
                  global const struct FaceSlot* slots, uint first_zone, uint includes_local) {
  copy_faces(state, faces, zones, slots, first_zone + ZONE_INDEX, includes_local, true);
}

KERNEL unpack_faces(global double* state, global double* faces,
                    global const struct ZoneEntry* zones, global const struct FaceSlot* slots,
                    uint first_zone, uint includes_local) {
  copy_faces(state, faces, zones, slots, first_zone + ZONE_INDEX, includes_local, false);
}

// Stores each work-group's sums of squares of the field, or of its difference from the exact
// solution.
KERNEL sum_squares(global const double* field, global double* partial_sums, uint subtract_exact,
                   global const struct ZoneEntry* zones) {
  local double scratch[WORK_GROUP_SIZE];
  const zone_t zone = load_zone(zones, ZONE_INDEX);
  const int margin = ERROR_HAS_BOUNDARY && subtract_exact;
  const uint width = INTERIOR_X + 2 * margin, height = INTERIOR_Y + 2 * margin;
  vector5 sum = make_zero_vector();
  FOR_ZONE_RANGE(i, (ulong)width * height * (INTERIOR_Z + 2 * margin)) {
    const uint line = i / width;
    const int position[3] = {(int)(i % width) - margin, (int)(line % height) - margin,
                             (int)(line / height) - margin};
    const size_t offset =
        zone.offset + get_zone_point_offset(zone, position[0], position[1], position[2]);
    vector5 x = load_vector(field + offset);
    if (subtract_exact) {
      double xi[3];
      compute_coordinates(zone, position, xi);
      FOR_UNROLLED(c, COMPONENT_COUNT) x.c[c] -= compute_exact_solution(c, xi);
    }
    FOR_UNROLLED(c, COMPONENT_COUNT) sum.c[c] += x.c[c] * x.c[c];
  }
  FOR_UNROLLED(c, COMPONENT_COUNT) {
    const double total = group_sum(sum.c[c], scratch);
    if (get_local_id(0) == 0) partial_sums[get_group_id(0) * COMPONENT_COUNT + c] = total;
  }
}

// Stores `scale` times the sum of the zones' root mean squares, with one work-group for each
// component.
KERNEL finish_norms(global const double* partial_sums, global double* norms, double scale,
                    global const struct ZoneEntry* zones) {
  local double scratch[WORK_GROUP_SIZE];
  const uint c = get_group_id(0);
  double norm_sum = 0;
  for (uint index = get_local_id(0); index < ZONE_COUNT; index += WORK_GROUP_SIZE) {
    const zone_t zone = load_zone(zones, index);
    double sum = 0;
    for (uint group = 0; group < GROUPS_PER_ZONE; ++group)
      sum += partial_sums[(index * GROUPS_PER_ZONE + group) * COMPONENT_COUNT + c];
    norm_sum += sqrt(sum / ((double)INTERIOR_X * INTERIOR_Y * INTERIOR_Z));
  }
  norm_sum = group_sum(norm_sum, scratch);
  if (get_local_id(0) == 0) norms[c] = scale * norm_sum;
}
