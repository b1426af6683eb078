// The sizes and arguments of MG's 2.5-D blocking, which both the host and the kernels use.
// stencil.clh, strips_cpu.clh and mg_gpu.cl have the diagrams.

// A kernel fuses two stencils of radius 1, so it reads this many points beyond its outputs.
#define MG_HALO_WIDTH 2
// The points along one axis that a task reads for `size` outputs.
#define MG_WITH_HALO(size) ((size) + 2 * MG_HALO_WIDTH)
// The planes that a distributed level stores on each side of its slab: the halo, and one padding
// plane that software pipelining loads but never uses.
#define MG_GHOST_PLANE_COUNT (MG_HALO_WIDTH + 1)

// GPU variant: the work-group size, and the local memory in doubles. A local plane has one padding
// row and one padding element at each end.
#define MG_WORK_GROUP_SIZE(tile_x, tile_y, points_per_item) \
  (MG_WITH_HALO(tile_x) * MG_WITH_HALO(tile_y) / (points_per_item))
#define MG_LOCAL_PLANE_COUNT 2
#define MG_LOCAL_PLANE_SIZE(tile_x, tile_y) (MG_WITH_HALO(tile_x) * (MG_WITH_HALO(tile_y) + 2) + 2)

// CPU variant: a restriction reads this many points of the solution before and after its strip,
// along y and z. With a fused restriction, the smoother computes those too.
#define MG_MARGIN_BEFORE 1
#define MG_MARGIN_AFTER 2

// CPU variant: the ring buffers of a work-item, in doubles. Each row is padded by a cache line, so
// that successive rows map to different cache sets.
#define MG_RING_COUNT 2
#define MG_RING_PLANE_COUNT(is_fused) ((is_fused) ? 5 : 3)
#define MG_RING_ROW_COUNT(strip_height, is_fused) \
  (MG_WITH_HALO(strip_height) + ((is_fused) ? MG_MARGIN_BEFORE + MG_MARGIN_AFTER : 0))
#define MG_RING_ROW_PADDING 8
#define MG_RING_SIZE(strip_height, n, is_fused)                                \
  (MG_RING_PLANE_COUNT(is_fused) * MG_RING_ROW_COUNT(strip_height, is_fused) * \
   ((n) + MG_RING_ROW_PADDING))

// CPU variant: the doubles that a field stores for a row, which are at least two vectors.
#define MG_ROW_LENGTH(n, lane_count) ((n) > 2 * (lane_count) ? (n) : 2 * (lane_count))
#define MG_FIELD_SIZE(n, lane_count) ((n) * (n)*MG_ROW_LENGTH(n, lane_count))

// The persistent CPU kernel has the coarse levels in one buffer. A field is at least four times as
// large as that of the coarser level, so these offsets leave room for all of those.
#define MG_COARSE_RHS_OFFSET(n, lane_count) MG_FIELD_SIZE(n, lane_count)
#define MG_COARSE_SOLUTION_OFFSET(n, lane_count) (2 * MG_FIELD_SIZE(n, lane_count))

// The origin of a replicated level, of which every part stores all the planes and no ghost planes.
#define MG_REPLICATED 0x7fffffff

// The scalar arguments of a level kernel.
typedef struct {
  unsigned int n;  // the side of the level
  // The launch computes the planes [begin_z, end_z). These three values are even.
  int begin_z;
  int end_z;
  int planes_per_task;
  // The z of the first stored plane of this level and of the coarser one, or MG_REPLICATED.
  int origin;
  int coarse_origin;
} mg_level_range;
