// The convection step, by classical Runge-Kutta on each element, for both variants (convect in
// NPB).
//
// Layout: see mesh_layout.h and element_batch.clh. All four stages run while a batch is in local
// and private memory.
//
// Defines, besides those of gather_scatter.clh:
//   VELOCITY  along each axis
// Synchronization: see gather_scatter.clh.

#include "UA/kernels/gather_scatter.clh"

// The source 1 + cos(pi r), from r^2, where r is the distance from its center in radii. That is
// 2 cos(pi r / 2)^2, and the cosine's Taylor series has only powers of r^2. The first term that is
// omitted is below 2^-55 for r <= 1.
INLINE simd_double evaluate_source(simd_double r_squared) {
  double coefficients[11] = {1};
  FOR_UNROLLED(k, 10)
    coefficients[k + 1] = coefficients[k] * (-M_PI * M_PI / 4) / ((2 * k + 1) * (2 * k + 2));
  simd_double cosine = coefficients[10];
  FOR_UNROLLED(k, 10) cosine = cosine * r_squared + coefficients[9 - k];
  return r_squared <= 1 ? 2 * cosine * cosine : (simd_double)0;
}

// The geometry of the work-item's elements.
typedef struct {
  simd_double half_side;
  simd_double center[3];
} element_geometry;

INLINE void load_geometry(const mesh_view* mesh, uint batch, element_geometry* geometry) {
  geometry->half_side = load_half_sides(mesh, batch);
  FOR_UNROLLED(axis, 3) {
    double positions[LANE_COUNT];
    FOR_UNROLLED(lane, LANE_COUNT)
      positions[lane] = 2 * mesh->cells[get_first_element(batch) + lane].position[axis] + 1;
    geometry->center[axis] = geometry->half_side * load_lanes(positions);
  }
}

// It is exact at the ends of an element.
INLINE simd_double get_coordinate(const element_geometry* geometry, int axis, int node) {
  return geometry->center[axis] + geometry->half_side * node_positions[node];
}

INLINE bool is_any_lane_at_most(simd_double values, double limit) {
#if LANE_COUNT > 1
  return any(values <= limit);
#else
  return values <= limit;
#endif
}

// `center` is that of the source.
INLINE void evaluate_column_source(const element_geometry* geometry, int c, double3 center,
                                   double inverse_radius, simd_double source[5]) {
  const simd_double x = (get_coordinate(geometry, 0, get_column_x(c)) - center.x) * inverse_radius;
  const simd_double y = (get_coordinate(geometry, 1, get_column_y(c)) - center.y) * inverse_radius;
  const simd_double planar_squared = x * x + y * y;
  FOR_UNROLLED(i, 5) source[i] = 0;
  if (!is_any_lane_at_most(planar_squared, 1)) return;
  FOR_UNROLLED(i, 5) {
    const simd_double z = (get_coordinate(geometry, 2, i) - center.z) * inverse_radius;
    source[i] = evaluate_source(planar_squared + z * z);
  }
}

// Returns `value`, or 0 if the coordinate is on the boundary.
INLINE simd_double mask_boundary(simd_double value, simd_double coordinate) {
  return coordinate == 0 || coordinate == 1 ? (simd_double)0 : value;
}

// Sets `field` to T*, and stores its contributions to the initial guess. T is `field` if
// `is_field_current`, and otherwise Q u. The source's center is that at the start of the step.
KERNEL convect(MESH_PARAMETERS, global const double* restrict u, global simd_double* restrict field,
               global double* restrict contributions, uint is_field_current, double time_step,
               double center_x, double center_y, double center_z, double radius) {
  local batch_memory memory;
  const mesh_view mesh = MESH_VIEW;
  const linear_combination solution = {u, u, 0, false};
  const double inverse_radius = 1 / radius;
  column_indices indices[COLUMNS_PER_ITEM];
  find_column_indices(sizes, indices);
  const batch_range range = get_batch_range(sizes);
  FOR_GROUP_BATCHES(batch, range) {
    element_geometry geometry;
    load_geometry(&mesh, batch, &geometry);
    const simd_double speed = VELOCITY / geometry.half_side;
    item_columns temperature, slope_sum, source;
    if (is_field_current) {
      FOR_ITEM_COLUMNS(c) {
        FOR_UNROLLED(z, 5) temperature[c][z] = field[get_field_index(batch, c, z)];
      }
    }
    gather_batch(&mesh, batch, indices, &solution, !is_field_current, &memory, temperature);
    FOR_ITEM_COLUMNS(c) {
      FOR_UNROLLED(z, 5) slope_sum[c][z] = 0;
    }

    // memory.nodes has the argument of each stage.
    NO_UNROLL for (int stage = 0; stage < 4; ++stage) {
      const double elapsed_time = (stage + 1) / 2 * (time_step / 2);
      const double next_step = stage < 2 ? time_step / 2 : time_step;
      const double weight = stage == 0 || stage == 3 ? 1 : 2;
      const double3 center = (double3)(center_x, center_y, center_z) + VELOCITY * elapsed_time;
      multiply_along_x_and_y(DERIVATIVE, &memory);
      FOR_ITEM_COLUMNS(c) {
        // The two middle stages are at the same time.
        if (stage != 2) evaluate_column_source(&geometry, c, center, inverse_radius, source[c]);
        simd_double argument[5], derivatives[5];
        load_column(&memory, c, argument);
        sum_along_axes(DERIVATIVE, &memory, c, argument, derivatives);
        FOR_UNROLLED(z, 5) {
          const simd_double slope = source[c][z] - speed * derivatives[z];
          slope_sum[c][z] += weight * slope;
          argument[z] = temperature[c][z] + next_step * slope;
        }
        store_column(&memory, c, argument);
      }
      synchronize_batch();
    }

    FOR_ITEM_COLUMNS(c) {
      const simd_double step = mask_boundary(
          mask_boundary(time_step * (1.0 / 6), get_coordinate(&geometry, 0, get_column_x(c))),
          get_coordinate(&geometry, 1, get_column_y(c)));
      FOR_UNROLLED(z, 5) {
        const simd_double node_step =
            z % 4 == 0 ? mask_boundary(step, get_coordinate(&geometry, 2, z)) : step;
        temperature[c][z] += node_step * slope_sum[c][z];
        field[get_field_index(batch, c, z)] = temperature[c][z];
      }
    }
    scatter_batch(SCATTER_WEIGHTED, &mesh, batch, indices, temperature, 0, &memory, contributions);
  }
}
