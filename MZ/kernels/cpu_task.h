// A work-item's task within one zone, in the CPU variant of BT-MZ and SP-MZ. Both the host and the
// kernels include this file. zone_adi_cpu.clh describes the tasks.

#ifndef NPB_MZ_CPU_TASK_H
#define NPB_MZ_CPU_TASK_H

struct CpuTask {
  unsigned int zone_index;
  unsigned int copies_faces;  // 0 or 1
  // The planes whose residual and solves along x and y it computes.
  unsigned int first_plane;
  unsigned int plane_count;
  // The lines along z that it solves, numbered as in solve_z_lines().
  unsigned int first_line;
  unsigned int line_count;
  // In doubles: the storage in the work field that it uses for the zone.
  unsigned long work_offset;
};

#endif
