// work = scale R(state) in the GPU variant.
//
// A work-item computes a segment of POINTS_PER_ITEM points along z, which reuse each other's loads
// and primitive variables (register blocking). The grid is traversed in bands of rows, so that the
// planes of a band stay in the cache while neighboring segments read them. A work-item's index is
//
//   [band][z segment][x block][row within the band][lane]
//
// Defines, besides those of layout.clh:
//   POINTS_PER_ITEM  at most INTERIOR_Z
//   BAND_COUNT       of the slab, or of each zone
//   GROUPS_PER_ZONE  the work-groups of the largest zone, in a multi-zone program
// Synchronization: none, as each point is written once.

#include "common/cfd/kernels/residual.clh"

#define ROWS_PER_BAND CEIL_DIV(ROW_COUNT, BAND_COUNT)
#define SEGMENT_COUNT CEIL_DIV(INTERIOR_Z, POINTS_PER_ITEM)

STATIC_ASSERT(POINTS_PER_ITEM <= INTERIOR_Z, a_segment_fits_the_slab);
STATIC_ASSERT(WORK_GROUP_SIZE % X_BLOCK_WIDTH == 0, the_local_id_gives_the_lane);

#if IS_MULTI_ZONE
STATIC_ASSERT(!(READS_ADJACENT_ZONES && IS_SKEWED), a_face_shift_has_no_skew);

// `face_shifts` is [zone][face], and is read only if READS_ADJACENT_ZONES.
KERNEL compute_residual(global const double* restrict state, global const double* restrict forcing,
                        global double* restrict work, double scale,
                        global const struct FaceShift* restrict face_shifts,
                        ZONE_LAUNCH_PARAMETERS) {
  const struct GroupTask task = load_group_task(tasks, first_zone, GROUPS_PER_ZONE, 0, false);
  zone_t zone = load_zone(zones, task.zone_index);
  zone.face_shifts = face_shifts + READS_ADJACENT_ZONES * FACE_COUNT * task.zone_index;
  state += zone.offset;
  forcing += zone.offset;
  work += zone.offset;
  const uint item = task.group_index * WORK_GROUP_SIZE + get_local_id(0);
  const uint plane_mask = INNER_PLANES | OUTER_PLANES;
  const uint column = item / X_BLOCK_WIDTH / ROWS_PER_BAND;
#else
// With several parts, `plane_mask` selects the INNER_PLANES, the OUTER_PLANES or both.
KERNEL compute_residual(global const double* restrict state, global const double* restrict forcing,
                        global double* restrict work, double scale, uint plane_mask) {
  const zone_t zone = SINGLE_ZONE;
  const size_t item = get_global_id(0);
  const size_t column = item / X_BLOCK_WIDTH / ROWS_PER_BAND;
#endif
  // `column` is the index [band][z segment][x block].
  const uint row =
      column / X_BLOCK_COUNT / SEGMENT_COUNT * ROWS_PER_BAND + item / X_BLOCK_WIDTH % ROWS_PER_BAND;
  // The last segment is moved back to end at INTERIOR_Z, and stores only the planes from stored_z
  // on.
  const int stored_z = column / X_BLOCK_COUNT % SEGMENT_COUNT * POINTS_PER_ITEM;
  const int first_z = min(stored_z, INTERIOR_Z - POINTS_PER_ITEM);
  grid_point p =
      make_grid_point(zone, column % X_BLOCK_COUNT, get_local_id(0) % X_BLOCK_WIDTH, row, first_z);
  if (!is_interior(zone, p)) return;
  const bool is_inner =
      first_z >= HALO_WIDTH && first_z + POINTS_PER_ITEM <= INTERIOR_Z - HALO_WIDTH;
  if (IS_DISTRIBUTED && (plane_mask & (is_inner ? INNER_PLANES : OUTER_PLANES)) == 0) return;
  FOR_UNROLLED(k, POINTS_PER_ITEM) {
    const vector5 residual = compute_residual_at(zone, state, forcing, p, scale);
    if (INTERIOR_Z % POINTS_PER_ITEM == 0 || first_z + k >= stored_z)
      store_vector(residual, work + p.offset);
    p.offset += Z_STRIDE;
    ++p.position[2];
  }
}
