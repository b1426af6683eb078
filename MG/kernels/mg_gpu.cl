// MG's level kernels in the GPU variant. stencil.clh describes the layout and the 2.5-D blocking.
//
// A work-group is one task, and its ID is [z range][tile y][tile x]. Its work-items cover the tile
// and its halo, and each has POINTS_PER_ITEM consecutive points along y. Each of the two stencils
// exchanges one plane through local memory, and accumulates its sums along z in registers.
//
//      <-- SPAN_X --->
//   p  p p p p p p p p       A local plane, for TILE_X = 4 and TILE_Y = 2.
//      2 2 2 2 2 2 2 2  ^
//      2 1 1 1 1 1 1 2  |    o  the tile, where the output of both stencils is valid
//      2 1 o o o o 1 2 SPAN_Y
//      2 1 o o o o 1 2  |    1  the inner halo, where only that of the first stencil is valid
//      2 1 1 1 1 1 1 2  |    2  the outer halo, where only the input is valid
//      2 2 2 2 2 2 2 2  v    p  padding, so that all work-items can read their neighbors
//      p p p p p p p p  p
//
// Defines, besides those of stencil.clh:
//   TILE_X, TILE_Y   the outputs of a work-group in a plane; TILE_Y is even. A tile may extend past
//                    the level.
//   POINTS_PER_ITEM  even, and a divisor of SPAN_Y
//   INDEX_BITS       32, or 64 if a field can have more than 2^32 points
// Synchronization: each stencil has one barrier, between writing and reading its local plane. The
// stencils alternate, so the barrier of one also separates the other's reads from its next writes.

#include "MG/kernels/stencil.clh"
#include "common/kernels/reduce.clh"
#include "common/kernels/segmented.clh"

#define SPAN_X MG_WITH_HALO(TILE_X)
#define SPAN_Y MG_WITH_HALO(TILE_Y)
#define LOCAL_PLANE_SIZE MG_LOCAL_PLANE_SIZE(TILE_X, TILE_Y)
#define LOCAL_BUFFER_SIZE (MG_LOCAL_PLANE_COUNT * LOCAL_PLANE_SIZE)
// The offset of the first halo point in a local plane.
#define LOCAL_PADDING (SPAN_X + 1)
// The coarse rows between which the points of a work-item are interpolated.
#define COARSE_ROW_COUNT (POINTS_PER_ITEM / 2 + 1)

STATIC_ASSERT(WORK_GROUP_SIZE == MG_WORK_GROUP_SIZE(TILE_X, TILE_Y, POINTS_PER_ITEM) &&
                  SPAN_Y % POINTS_PER_ITEM == 0,
              work_items_cover_the_tile_and_its_halo);
STATIC_ASSERT(TILE_Y % 2 == 0 && POINTS_PER_ITEM % 2 == 0, a_work_item_starts_at_an_even_y);
STATIC_ASSERT(LOCAL_PLANE_SIZE == SPAN_X * SPAN_Y + 2 * LOCAL_PADDING, a_local_plane_is_padded);
STATIC_ASSERT(MG_LOCAL_PLANE_COUNT == 2, each_stencil_has_a_local_plane);
STATIC_ASSERT(LOCAL_BUFFER_SIZE >= WORK_GROUP_SIZE, the_reduction_fits);

// A 64-bit index occupies two registers throughout the loop over z.
#if INDEX_BITS == 64
typedef ulong index_t;
#else
typedef uint index_t;
#endif

// The points of a work-item within a plane.
typedef struct {
  int x, y;          // of the first point, before wrapping around
  int local_offset;  // of the first point in a local plane
  uint offsets[POINTS_PER_ITEM];
  bool is_output[POINTS_PER_ITEM];
} item_points;

INLINE void locate_points(item_points* points, uint n) {
  const int item = get_local_id(0);
  const uint tile_count_x = CEIL_DIV(n, TILE_X);
  const uint tile_count_y = CEIL_DIV(n, TILE_Y);
  const int x_in_tile = item % SPAN_X - MG_HALO_WIDTH;
  const int y_in_tile = item / SPAN_X * POINTS_PER_ITEM - MG_HALO_WIDTH;
  const int x = get_group_id(0) % tile_count_x * TILE_X + x_in_tile;
  const int y = get_group_id(0) / tile_count_x % tile_count_y * TILE_Y + y_in_tile;
  points->x = x;
  points->y = y;
  points->local_offset =
      LOCAL_PADDING + (y_in_tile + MG_HALO_WIDTH) * SPAN_X + x_in_tile + MG_HALO_WIDTH;
  FOR_UNROLLED(j, POINTS_PER_ITEM) {
    points->offsets[j] = ((y + j) & (n - 1)) * n + (x & (n - 1));
    points->is_output[j] =
        (uint)x_in_tile < TILE_X && (uint)(y_in_tile + j) < TILE_Y && x < (int)n && y + j < (int)n;
  }
}

// The incomplete outputs of a stencil whose next input is plane z.
typedef struct {
  double previous[POINTS_PER_ITEM];  // of plane z - 1, without the contribution of plane z
  double current[POINTS_PER_ITEM];   // of plane z, with only the contribution of plane z - 1
} running_sums;

// Replaces the `values` of plane z with the stencil's outputs in plane z - 1. `local_points` is the
// work-item's first point in the stencil's local plane.
INLINE void apply_stencil(double values[POINTS_PER_ITEM], running_sums* sums,
                          local double* local_points, int stencil) {
  FOR_UNROLLED(j, POINTS_PER_ITEM) local_points[j * SPAN_X] = values[j];
  barrier(CLK_LOCAL_MEM_FENCE);
  // For the work-item's rows and one more at each end: the point, and the sum of its x neighbors.
  double centers[POINTS_PER_ITEM + 2];
  double x_sums[POINTS_PER_ITEM + 2];
  FOR_UNROLLED(j, POINTS_PER_ITEM + 2) {
    local const double* point = local_points + (j - 1) * SPAN_X;
    centers[j] = j == 0 || j == POINTS_PER_ITEM + 1
                     ? *point
                     : values[(j + POINTS_PER_ITEM - 1) % POINTS_PER_ITEM];
    x_sums[j] = point[-1] + point[1];
  }
  FOR_UNROLLED(j, POINTS_PER_ITEM) {
    const cross_section section = {centers[j + 1], x_sums[j + 1] + (centers[j] + centers[j + 2]),
                                   x_sums[j] + x_sums[j + 2]};
    const double adjacent_term = accumulate_weighted(-0.0, section, stencil, 1);
    values[j] = sums->previous[j] + adjacent_term;
    sums->previous[j] = accumulate_weighted(sums->current[j], section, stencil, 0);
    sums->current[j] = adjacent_term;
  }
}

// In each coarse row, the two points between which x is interpolated. For an odd x, both are the
// coarse point that coincides with it.
typedef struct {
  double pairs[COARSE_ROW_COUNT][2];
} coarse_points;

INLINE coarse_points load_coarse_points(SEGMENTED(global const double*, coarse),
                                        mg_level_range range, int x, int y, int coarse_z) {
  const uint m = range.n / 2;
  coarse_points points;
  const index_t plane = (index_t)get_plane_index(coarse_z, m, range.coarse_origin) * m * m;
  FOR_UNROLLED(j, COARSE_ROW_COUNT)
    FOR_UNROLLED(k, 2) {
      points.pairs[j][k] =
          *LOCATE(coarse, plane + (((y >> 1) - 1 + j) & (m - 1)) * m + (((x - k) >> 1) & (m - 1)));
    }
  return points;
}

// Computes half of the bilinear interpolation of a coarse plane at the work-item's points.
INLINE void interpolate_plane(double half_values[POINTS_PER_ITEM], coarse_points points) {
  double rows[COARSE_ROW_COUNT];
  FOR_UNROLLED(j, COARSE_ROW_COUNT) rows[j] = 0.125 * (points.pairs[j][0] + points.pairs[j][1]);
  FOR_UNROLLED(j, POINTS_PER_ITEM) half_values[j] = rows[(j + 1) / 2] + rows[j / 2 + 1];
}

// Adds Q coarse to the `values` of plane z. An even plane takes half of each adjacent coarse plane,
// and an odd plane takes half of the same one twice. `half_values` is the last interpolated coarse
// plane, and `next_coarse` the one after it.
INLINE void add_prolongation(double values[POINTS_PER_ITEM], double half_values[POINTS_PER_ITEM],
                             coarse_points* next_coarse, SEGMENTED(global const double*, coarse),
                             mg_level_range range, const item_points* points, int z,
                             bool is_odd_plane) {
  FOR_UNROLLED(j, POINTS_PER_ITEM) values[j] += half_values[j];
  if (!is_odd_plane) {
    interpolate_plane(half_values, *next_coarse);
    *next_coarse = load_coarse_points(SEGMENTS(coarse), range, points->x, points->y, (z >> 1) + 1);
  }
  FOR_UNROLLED(j, POINTS_PER_ITEM) values[j] += half_values[j];
}

INLINE index_t get_plane_offset(mg_level_range range, int z) {
  return (index_t)get_plane_index(z, range.n, range.origin) * range.n * range.n;
}

// Loads the inputs of iteration z: u in plane z, and rhs in plane z - 1.
INLINE void load_inputs(double u_values[POINTS_PER_ITEM], double rhs_values[POINTS_PER_ITEM],
                        SEGMENTED(global const double*, u), SEGMENTED(global const double*, rhs),
                        mg_level_range range, const item_points* points, int z, int mode) {
  FOR_UNROLLED(j, POINTS_PER_ITEM) {
    if (mode & FINEST) u_values[j] = *LOCATE(u, get_plane_offset(range, z) + points->offsets[j]);
    rhs_values[j] = *LOCATE(rhs, get_plane_offset(range, z - 1) + points->offsets[j]);
  }
}

// Prefetches the inputs of iteration z. Adjacent work-items take different rows, so one prefetch
// each covers the cache lines of all their points.
INLINE void prefetch_inputs(SEGMENTED(global const double*, u),
                            SEGMENTED(global const double*, rhs), mg_level_range range,
                            const item_points* points, int z, int mode) {
  const uint y = points->y + (uint)points->x % POINTS_PER_ITEM;
  const uint offset = (y & (range.n - 1)) * range.n + (points->x & (range.n - 1));
  if (mode & FINEST) PREFETCH(LOCATE(u, get_plane_offset(range, z) + offset));
  PREFETCH(LOCATE(rhs, get_plane_offset(range, z - 1) + offset));
}

INLINE void store_coarse_point(double value, SEGMENTED(global double*, coarse),
                               mg_level_range range, int fine_x, int fine_y, int coarse_z) {
  const uint m = range.n / 2;
  const index_t row = (index_t)get_plane_index(coarse_z, m, range.coarse_origin) * m + fine_y / 2;
  *LOCATE(coarse, row * m + fine_x / 2) = value;
}

INLINE void store_partial_norms(double square_sum, double max_abs, global double2* partial_norms,
                                local double* scratch) {
  barrier(CLK_LOCAL_MEM_FENCE);
  const double2 norms = (double2)(group_sum(square_sum, scratch), group_max(max_abs, scratch));
  if (get_local_id(0) == 0) partial_norms[get_group_id(0)] = norms;
}

INLINE void process_tile(SEGMENTED(global const double* restrict, u),
                         SEGMENTED(global const double* restrict, rhs),
                         SEGMENTED(global double* restrict, coarse),
                         SEGMENTED(global double* restrict, result),
                         global double2* restrict partial_norms, local double* local_planes,
                         mg_level_range range, int mode) {
  item_points points;
  locate_points(&points, range.n);
  const int first_z = range.begin_z + get_group_id(0) / CEIL_DIV(range.n, TILE_X) /
                                          CEIL_DIV(range.n, TILE_Y) * range.planes_per_task;
  const int end_z = min(first_z + range.planes_per_task, range.end_z);
  for (int i = get_local_id(0); i < LOCAL_BUFFER_SIZE; i += WORK_GROUP_SIZE) local_planes[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  local double* local_points = local_planes + points.local_offset;

  running_sums residual_sums = {{0}, {0}};
  running_sums output_sums = {{0}, {0}};
  double half_values[POINTS_PER_ITEM] = {0};
  double square_sum = 0;
  double max_abs = 0;
  // Software pipelining: each iteration loads the inputs of the next one before it computes.
  double next_u[POINTS_PER_ITEM];
  double next_rhs[POINTS_PER_ITEM];
  coarse_points next_coarse;
  load_inputs(next_u, next_rhs, SEGMENTS(u), SEGMENTS(rhs), range, &points, first_z - MG_HALO_WIDTH,
              mode);
  if (mode & PROLONG) {
    interpolate_plane(half_values, load_coarse_points(SEGMENTS(coarse), range, points.x, points.y,
                                                      first_z / 2 - 2));
    next_coarse = load_coarse_points(SEGMENTS(coarse), range, points.x, points.y, first_z / 2 - 1);
  }

  NO_UNROLL for (int even_z = first_z - MG_HALO_WIDTH; even_z < end_z + MG_HALO_WIDTH;
                 even_z += 2) {
    FOR_UNROLLED(is_odd_plane, 2) {
      const int z = even_z + is_odd_plane;
      double values[POINTS_PER_ITEM];
      FOR_UNROLLED(j, POINTS_PER_ITEM) values[j] = mode & FINEST ? next_u[j] : -0.0;
      FOR_UNROLLED(j, POINTS_PER_ITEM)
        *(mode == RESTRICT_RHS ? &values[j] : &residual_sums.previous[j]) += next_rhs[j];
      load_inputs(next_u, next_rhs, SEGMENTS(u), SEGMENTS(rhs), range, &points, z + 1, mode);
      // The plain restriction of the finest level is faster without this.
      if (mode != FINEST && z + 2 < end_z + MG_HALO_WIDTH)
        prefetch_inputs(SEGMENTS(u), SEGMENTS(rhs), range, &points, z + 2, mode);
      if (mode & PROLONG)
        add_prolongation(values, half_values, &next_coarse, SEGMENTS(coarse), range, &points, z,
                         is_odd_plane);

      // After this, `values` is the residual in plane z - 1.
      if (mode == RESTRICT_RHS) {
        barrier(CLK_LOCAL_MEM_FENCE);
      } else {
        apply_stencil(values, &residual_sums, local_points, OPERATOR);
      }
      FOR_UNROLLED(j, POINTS_PER_ITEM) {
        if (!(mode & NORMS) || !points.is_output[j] || z - 1 < first_z || z - 1 >= end_z) continue;
        square_sum += values[j] * values[j];
        max_abs = fmax(max_abs, fabs(values[j]));
      }

      // After this, `values` is the output in plane z - 2.
      apply_stencil(values, &output_sums, local_points + LOCAL_PLANE_SIZE,
                    mode & PROLONG ? SMOOTHER : RESTRICTION);
      FOR_UNROLLED(j, POINTS_PER_ITEM) {
        // The first local plane still has w in plane z, which is a term of that plane's result.
        if (mode & PROLONG) output_sums.current[j] += local_points[j * SPAN_X];
        if (!points.is_output[j] || z - 2 < first_z) continue;
        if (mode & PROLONG) {
          *LOCATE(result, get_plane_offset(range, z - 2) + points.offsets[j]) = values[j];
        } else if (is_odd_plane && j % 2 == 1 && (points.x & 1)) {
          store_coarse_point(values[j], SEGMENTS(coarse), range, points.x, points.y + j, z / 2 - 1);
        }
      }
    }
  }
  if (mode & NORMS) store_partial_norms(square_sum, max_abs, partial_norms, local_planes);
}

// `coarse` is coarse_solution for a prolongation, and coarse_rhs for a restriction. With separate
// parameters, the kernels would spill registers on Xe-HPC.
#define DEFINE_GPU_KERNEL(name, mode)                                                             \
  KERNEL name(                                                                                    \
      SEGMENTED(global const double* restrict, u), SEGMENTED(global const double* restrict, rhs), \
      SEGMENTED(global double* restrict, coarse), SEGMENTED(global double* restrict, result),     \
      global double2* restrict partial_norms, mg_level_range range) {                             \
    local double local_planes[LOCAL_BUFFER_SIZE];                                                 \
    process_tile(SEGMENTS(u), SEGMENTS(rhs), SEGMENTS(coarse), SEGMENTS(result), partial_norms,   \
                 local_planes, specialize_range(range), mode);                                    \
  }

DEFINE_LEVEL_KERNELS(DEFINE_GPU_KERNEL)
