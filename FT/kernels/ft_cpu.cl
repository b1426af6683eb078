// FT's CPU variant: Stockham FFTs of LANE_COUNT lines at a time. The transforms along x and y are
// fused, so that a plane stays in the cache between them.
//
// Layout: an element has the real parts of LANE_COUNT points, and then their imaginary parts
// (AoSoA). With L = LANE_COUNT:
//
//   field     [z][x / L][y], lane x % L         with the padded strides Z_STRIDE and X_BLOCK_STRIDE
//   spectrum  [point of a plane / L][z]         the points are numbered as in tables.clh
//   y_slab    the field itself with one part; otherwise as in repack.cl
//
// The lanes of that layout are different lines along y or z. For lines along x, each tile of L x L
// points is transposed in place, and an inverse transform leaves the field in this form:
//
//   field     [z][x / L][y / L][x % L], lane y % L
//
// Bands. A large plane does not fit into a core's cache. The inverse transform along y then begins
// with a stage of radix BAND_COUNT (decimation in frequency) in the pass along z. That leaves
// BAND_COUNT independent bands of BAND_HEIGHT adjacent rows, each of which does fit. Row r of band
// b ends up with y = r BAND_COUNT + b. The first stage writes to a further part of the scratch
// buffer:
//
//   scratch   | the lines of line_fft_cpu.clh | [work-item][band][SCRATCH_LINE_STRIDE] |
//
// Defines, besides those of tables.clh and line_fft_cpu.clh:
//   BAND_COUNT                a power of two up to RADIX; 1 with several parts
//   LANE_COUNT                divides NX, NY and X_BLOCK_WIDTH
//   X_BLOCK_STRIDE, Z_STRIDE  of the field, in elements
//   IS_DISTRIBUTED            whether there are several parts
//   Y_SLAB_PLANE_PITCH        with several parts, the points from one plane of y_slab to the next
// Synchronization: none. Each work-item (a worker) has its own range of planes or lines.

#include "FT/kernels/line_fft_cpu.clh"
#include "FT/kernels/tables.clh"
#include "common/kernels/random.clh"

#define X_BLOCK_COUNT (NX / LANE_COUNT)
#define BAND_HEIGHT (NY / BAND_COUNT)
#define Z_LINE_COUNT ((size_t)X_BLOCK_COUNT * ROW_COUNT)

STATIC_ASSERT(NX % LANE_COUNT == 0 && NY % (BAND_COUNT * LANE_COUNT) == 0,
              a_band_is_complete_tiles);
STATIC_ASSERT(BAND_COUNT <= (IS_DISTRIBUTED ? 1 : RADIX), one_butterfly_has_a_row_of_every_band);
STATIC_ASSERT(X_BLOCK_STRIDE >= NY && Z_STRIDE >= X_BLOCK_COUNT * X_BLOCK_STRIDE,
              the_strides_cover_the_field);
STATIC_ASSERT(IS_DISTRIBUTED
                  ? X_BLOCK_WIDTH % LANE_COUNT == 0 && Y_SLAB_PLANE_PITCH % LANE_COUNT == 0
                  : X_BLOCK_WIDTH == LANE_COUNT,
              the_y_slab_is_complete_elements);

// Transposes the tiles of the LANE_COUNT rows that start at `rows`.
INLINE void transpose_tiles(global complex_t* rows) {
  for (size_t x_block = 0; x_block < X_BLOCK_COUNT; ++x_block) {
    global complex_t* tile = rows + x_block * X_BLOCK_STRIDE;
    simd_double re[LANE_COUNT];
    simd_double im[LANE_COUNT];
    FOR_UNROLLED(i, LANE_COUNT) re[i] = tile[i].re;
    FOR_UNROLLED(i, LANE_COUNT) im[i] = tile[i].im;
    transpose_lanes(re);
    transpose_lanes(im);
    FOR_UNROLLED(i, LANE_COUNT) tile[i] = make_complex(re[i], im[i]);
  }
}

// The tiles of `rows` must be transposed.
INLINE line_view make_x_line(global complex_t* rows) {
  return make_line(rows, 1, X_BLOCK_STRIDE - LANE_COUNT);
}

INLINE line_view make_z_line(global complex_t* y_slab, size_t index) {
  return IS_DISTRIBUTED ? make_line(y_slab + index, Y_SLAB_PLANE_PITCH / LANE_COUNT, 0)
                        : make_line(y_slab + index / ROW_COUNT * X_BLOCK_STRIDE + index % ROW_COUNT,
                                    Z_STRIDE, 0);
}

INLINE void transform_x(global complex_t* rows, global const double2* restrict twiddles,
                        global complex_t* scratch) {
  const stage_options options = {0};
  transform_line(make_x_line(rows), make_x_line(rows), NX, twiddles + X_TABLE_OFFSET, scratch,
                 options);
}

// Transforms the `height` rows that start at `rows`, which are a plane or a band.
INLINE void transform_y(global complex_t* rows, uint height,
                        global const double2* restrict twiddles, global complex_t* scratch) {
  const stage_options options = {.prefetch_offset = X_BLOCK_STRIDE,
                                 .log2_table_ratio = popcount(NY / height - 1)};
  for (size_t x_block = 0; x_block < X_BLOCK_COUNT; ++x_block) {
    const line_view line = make_line(rows + x_block * X_BLOCK_STRIDE, 1, 0);
    transform_line(line, line, height, twiddles + Y_TABLE_OFFSET, scratch, options);
  }
}

// Generates the initial field (compute_initial_conditions in NPB), and transforms it along x and y.
KERNEL generate_planes(global complex_t* field, global const double2* restrict twiddles,
                       global complex_t* scratch) {
  FOR_ITEM_RANGE(z, PLANE_COUNT) {
    global complex_t* plane = field + z * Z_STRIDE;
    for (size_t y = 0; y < NY; y += LANE_COUNT) {
      simd_ulong state = compute_random_states(2 * NX * ((FIRST_PLANE + z) * NY + y) + 1, 2 * NX);
      for (size_t x = 0; x < NX; ++x) {
        *locate_element(make_x_line(plane + y), x) =
            make_complex(to_uniform(state), to_uniform(state * MULTIPLIER));
        state *= MULTIPLIER * MULTIPLIER;
      }
      transform_x(plane + y, twiddles, scratch);
      transpose_tiles(plane + y);
    }
    transform_y(plane, NY, twiddles, scratch);
  }
}

// The last pass of the forward transform.
KERNEL transform_z(global complex_t* y_slab, global complex_t* spectrum,
                   global const double2* restrict twiddles, global complex_t* scratch) {
  const stage_options options = {
      .is_input_interleaved = IS_DISTRIBUTED, .store_nontemporal = true, .prefetch_offset = 2};
  FOR_ITEM_RANGE(index, Z_LINE_COUNT) {
    transform_line(make_z_line(y_slab, index), make_line(spectrum + index * NZ, 1, 0), NZ,
                   twiddles + Z_TABLE_OFFSET, scratch, options);
  }
}

// The product of the decay factors along x and y, for the spectrum's line `index`.
INLINE simd_double compute_xy_factor(global const double* decay_factors, size_t index) {
  return load_lanes(decay_factors + X_TABLE_OFFSET + GET_X_FREQUENCY(index * LANE_COUNT)) *
         decay_factors[Y_TABLE_OFFSET + GET_Y_FREQUENCY(index * LANE_COUNT)];
}

// Applies the decay factors and the first stage along y to the spectrum's lines
// first_index + b BAND_HEIGHT, and stores the result for band b in line b of `band_lines`.
INLINE void split_into_bands(global const complex_t* restrict spectrum, size_t first_index,
                             global const double* restrict decay_factors,
                             global complex_t* restrict band_lines) {
  simd_double xy_factors[BAND_COUNT];
  double2 twiddles[BAND_COUNT];
  NO_UNROLL for (int band = 0; band < BAND_COUNT; ++band) {
    xy_factors[band] = compute_xy_factor(decay_factors, first_index + band * BAND_HEIGHT);
    const double angle_over_pi = 2.0 * (band * (first_index % NY)) / NY;
    twiddles[band] = (double2)(cospi(angle_over_pi), sinpi(angle_over_pi));
  }
  NO_UNROLL for (size_t z = 0; z < NZ; ++z) {
    complex_t v[RADIX];
    FOR_UNROLLED(band, BAND_COUNT)
      v[band] = scale_complex(spectrum[(first_index + band * BAND_HEIGHT) * NZ + z],
                              xy_factors[band] * decay_factors[Z_TABLE_OFFSET + z]);
    transform_in_registers(v, BAND_COUNT);
    FOR_UNROLLED(band, BAND_COUNT)
      band_lines[band * SCRATCH_LINE_STRIDE + z] =
          band == 0 ? v[band] : multiply_twiddle(v[band], twiddles[band].x, twiddles[band].y);
  }
}

// The first pass of an inverse transform, which applies the decay factors (evolve in NPB).
KERNEL evolve_z(global complex_t* spectrum, global complex_t* y_slab,
                global const double2* restrict twiddles,
                global const double* restrict decay_factors, global complex_t* scratch, uint step) {
  decay_factors += (size_t)step * TABLE_SIZE;
#if BAND_COUNT == 1
  stage_options options = {.evolve = true,
                           .z_factors = decay_factors + Z_TABLE_OFFSET,
                           .is_output_interleaved = IS_DISTRIBUTED,
                           .store_nontemporal = true,
                           .prefetch_offset = NZ};
  FOR_ITEM_RANGE(index, Z_LINE_COUNT) {
    options.xy_factor = compute_xy_factor(decay_factors, index);
    transform_line(make_line(spectrum + index * NZ, 1, 0), make_z_line(y_slab, index), NZ,
                   twiddles + Z_TABLE_OFFSET, scratch, options);
  }
#else
  const stage_options options = {.store_nontemporal = true};
  global complex_t* band_lines =
      scratch + (get_global_size(0) * SCRATCH_LINES_PER_WORKER + get_global_id(0) * BAND_COUNT) *
                    SCRATCH_LINE_STRIDE;
  FOR_ITEM_RANGE(task, X_BLOCK_COUNT * BAND_HEIGHT) {
    const size_t first_index = task / BAND_HEIGHT * NY + task % BAND_HEIGHT;
    split_into_bands(spectrum, first_index, decay_factors, band_lines);
    NO_UNROLL for (size_t band = 0; band < BAND_COUNT; ++band) {
      transform_line(make_line(band_lines + band * SCRATCH_LINE_STRIDE, 1, 0),
                     make_z_line(y_slab, first_index + band * BAND_HEIGHT), NZ,
                     twiddles + Z_TABLE_OFFSET, scratch, options);
    }
  }
#endif
}

// The passes along y and x of an inverse transform, for a range of this part's planes.
KERNEL transform_planes(global complex_t* field, global const double2* restrict twiddles,
                        global complex_t* scratch, uint first_plane, uint plane_count) {
  FOR_ITEM_RANGE(band, plane_count * BAND_COUNT) {
    global complex_t* rows =
        field + (first_plane + band / BAND_COUNT) * Z_STRIDE + band % BAND_COUNT * BAND_HEIGHT;
    transform_y(rows, BAND_HEIGHT, twiddles, scratch);
    for (size_t y = 0; y < BAND_HEIGHT; y += LANE_COUNT) {
      transpose_tiles(rows + y);
      transform_x(rows + y, twiddles, scratch);
    }
  }
}
