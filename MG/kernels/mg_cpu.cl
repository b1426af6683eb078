// MG's level kernels in the CPU variant, each of which is one launch.
//
// Layout and defines: those of strips_cpu.clh.
// Synchronization: none. A work-group has one work-item.

#include "MG/kernels/strips_cpu.clh"

#define DEFINE_CPU_KERNEL(name, mode)                                                              \
  KERNEL name(global const double* restrict u, global const double* restrict rhs,                  \
              global const double* restrict coarse_solution, global double* restrict coarse_rhs,   \
              global double* restrict result, global double2* restrict partial_norms,              \
              mg_level_range range, global simd_double* ring_buffers) {                            \
    const level_fields fields = {u, rhs, coarse_solution, coarse_rhs, result};                     \
    process_strips(fields, partial_norms, ring_buffers, specialize_range(range), get_global_id(0), \
                   mode);                                                                          \
  }

DEFINE_LEVEL_KERNELS(DEFINE_CPU_KERNEL)

#if HAS_FUSED_RESTRICTION
// prolong_and_smooth_finest, followed by restrict_residual_finest from `result` to `coarse_rhs`.
DEFINE_CPU_KERNEL(prolong_and_restrict, PROLONG | FINEST | FUSED)
DEFINE_CPU_KERNEL(prolong_and_restrict_with_norms, PROLONG | FINEST | FUSED | NORMS)
#endif
