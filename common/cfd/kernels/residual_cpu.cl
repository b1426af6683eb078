// work = scale R(state) in the CPU variant. Each work-item computes a range of complete planes.
//
// Layout and defines: see layout.clh; LANE_COUNT is X_BLOCK_WIDTH.
// Synchronization: none, as the work-items write disjoint planes.

#include "common/cfd/kernels/residual.clh"

#if IS_MULTI_ZONE
// Here a work-item computes one plane of one zone.
KERNEL compute_residual(global const double* restrict state, global const double* restrict forcing,
                        global double* restrict work, double scale,
                        global const struct FaceShift* face_shifts, ZONE_LAUNCH_PARAMETERS) {
  (void)face_shifts;
  const struct GroupTask task = load_group_task(tasks, first_zone, INTERIOR_Z, 0, false);
  const zone_t zone = load_zone(zones, task.zone_index);
  compute_plane_residual(zone, state + zone.offset, forcing + zone.offset, work + zone.offset,
                         task.group_index, 0, ROW_COUNT, scale);
}
#else
// It always computes every plane, so `plane_mask` must select them all.
KERNEL compute_residual(global const double* restrict state, global const double* restrict forcing,
                        global double* restrict work, double scale, uint plane_mask) {
  (void)plane_mask;
  FOR_ITEM_RANGE(z, INTERIOR_Z)
    compute_plane_residual(SINGLE_ZONE, state, forcing, work, z, 0, ROW_COUNT, scale);
}
#endif
