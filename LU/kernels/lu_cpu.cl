// LU's sweeps in the CPU variant. Read tiles.clh first, for the tiling, the sweep coordinates and
// the argument against deadlock. The lower sweep computes dt R from `state` and `forcing` itself
// (kernel fusion), and stores the intermediate solution (relax.clh) in `work`. The upper sweep
// reads that, and updates `state`.
//
// A work-group has one work-item, which sweeps a tile plane by plane, and a plane in ROW_COUNT
// steps. A step computes one skewed row (layout.clh) as a SIMD vector: its lanes have the points
// y = step - lane, which do not depend on each other. Contributions pass along y in the same lane,
// along x by a shift of one lane, and otherwise through `exchange_buffer`:
//
//     | z faces: [tile x][step][component][lane]  | x faces: [plane][entry][component]  |
//
// A z face has the contributions to the next plane of an x block, and an x face has those to the
// next x block of a plane. Each is updated in place, and cleared by the first tile that uses it.
// Entry y + X_BLOCK_WIDTH - 1 of an x face belongs to y. With X_BLOCK_WIDTH = 4:
//
//     entry s + 3 --> | lane 0 > lane 1 > lane 2 > lane 3 | --> entry s         in step s
//                       y = s    s - 1    s - 2    s - 3
//
// With many cores, one wavefront of tiles cannot occupy them all. A tile is then swept in stages of
// STEPS_PER_STAGE steps on all its planes, and its successors follow it a stage or two behind.
//
// Synchronization. `progress` has a counter for each tile (sweep_layout.h), which is the sweep's
// epoch times STEPS_PER_EPOCH plus the completed steps, so it needs no reset. A stage starts when
// the predecessor along z has completed the same steps, and that along x another X_BLOCK_WIDTH - 1.
// store_release() and load_acquire() order the plain accesses to the faces, which are all that
// passes between tiles: a face is used by one line of tiles, each of which stays behind the one
// before, and no tile reads a part of a field that another writes in the same sweep. The persistent
// form therefore also requires HAS_CLANG_BUILTINS, for the fences. The multi-launch form runs this
// same code with one launch for each wavefront of tiles.
//
// Defines, besides those of tiles.clh and relax.clh:
//   LANE_COUNT       X_BLOCK_WIDTH
//   STEPS_PER_STAGE  0 if a tile is a single stage

#include "LU/kernels/relax.clh"
#include "LU/kernels/tiles.clh"
#include "common/cfd/kernels/residual.clh"

#define Z_FACE_SIZE LU_CPU_Z_FACE_SIZE(X_BLOCK_WIDTH, ROW_COUNT)
#define X_FACE_SIZE LU_CPU_X_FACE_SIZE(X_BLOCK_WIDTH, ROW_COUNT)

// How many steps before it is written a row is prefetched.
#define ROW_PREFETCH_DISTANCE 12

#define STEPS_PER_EPOCH 16384

STATIC_ASSERT(MAX_INTERIOR_Y + X_BLOCK_WIDTH < STEPS_PER_EPOCH, an_epoch_has_all_the_steps);
STATIC_ASSERT(WORK_GROUP_SIZE == 1 && LANE_COUNT == X_BLOCK_WIDTH, a_work_item_computes_a_row);
// Both sizes are linear in the row count, so the smallest and the largest cover every zone.
#define FACES_FIT(row_count)                                                 \
  (LU_CPU_Z_FACE_SIZE(X_BLOCK_WIDTH, row_count) == (row_count)*ROW_STRIDE && \
   LU_CPU_X_FACE_SIZE(X_BLOCK_WIDTH, row_count) >=                           \
       COMPONENT_COUNT * ((row_count) + X_BLOCK_WIDTH - 1))
STATIC_ASSERT(FACES_FIT(1) && FACES_FIT(MAX_INTERIOR_Y + X_BLOCK_WIDTH - 1),
              the_faces_have_an_entry_for_each_step);

typedef struct {
  global double* state;
  global const double* forcing;
  global double* work;
  global double* exchange_buffer;
  global double* receive_buffer;  // from the preceding part
  global double* send_buffer;     // to the following part
} sweep_buffers;

// Moves each contribution along x to the next lane. The first lane gets `face_entry`.
INLINE void shift_in_contribution(vector5* contribution, global const double* face_entry,
                                  int direction) {
  FOR_UNROLLED(c, COMPONENT_COUNT) {
    const simd_double incoming = face_entry[c];
    contribution->c[c] = direction > 0 ? shift_lanes(incoming, contribution->c[c], LANE_COUNT - 1)
                                       : shift_lanes(contribution->c[c], incoming, 1);
  }
}

// Stores the contribution along x of the last lane, in sweep coordinates.
INLINE void store_last_lane(vector5 contribution, global double* face_entry, int direction) {
  FOR_UNROLLED(c, COMPONENT_COUNT) {
    double lanes[LANE_COUNT];
    store_lanes(contribution.c[c], lanes);
    face_entry[c] = lanes[ORIENT_INDEX(direction, LANE_COUNT - 1, LANE_COUNT)];
  }
}

// Runs the steps [steps.x, steps.y) on one plane of one x block. `block` and `z` are in grid
// coordinates. `carried` has the contributions along x and y between the stages.
INLINE void sweep_plane(zone_t zone, global double* restrict state,
                        global const double* restrict forcing, global double* restrict work,
                        global double* restrict x_face, global double* restrict z_face, int block,
                        int z, int2 steps, vector5 carried[2], int direction) {
  vector5 contributions[3] = {make_zero_vector(), make_zero_vector(), make_zero_vector()};
  if (STEPS_PER_STAGE > 0 && steps.x > 0)
    FOR_UNROLLED(axis, 2) contributions[axis] = carried[axis];
  NO_UNROLL for (int step = steps.x; step < steps.y; ++step) {
    const grid_point p =
        make_grid_point(zone, block, 0, ORIENT_INDEX(direction, step, ROW_COUNT), z);
    shift_in_contribution(&contributions[0], x_face + COMPONENT_COUNT * (step + X_BLOCK_WIDTH - 1),
                          direction);
    contributions[2] = load_vector(z_face + step * ROW_STRIDE);
    const vector5 rhs =
        direction > 0 ? zero_outside(zone, p, compute_residual_at(zone, state, forcing, p, DT))
                      : load_vector(work + p.offset);
    // With zero inputs, a lane outside the interior computes a zero update and contributes zero.
    // Its input along z is from such a lane, and so is zero already.
    FOR_UNROLLED(axis, 2) contributions[axis] = zero_outside(zone, p, contributions[axis]);

    const vector5 result =
        relax_point(load_vector(state + p.offset), rhs, contributions, direction);
    global double* output = (direction > 0 ? work : state) + p.offset;
    store_vector(result, output);
    PREFETCH_BLOCK(PREFETCH_FOR_WRITE, output + direction * ROW_PREFETCH_DISTANCE * ROW_STRIDE);
    store_vector(contributions[2], z_face + step * ROW_STRIDE);
    store_last_lane(contributions[0], x_face + COMPONENT_COUNT * step, direction);
  }
  if (STEPS_PER_STAGE > 0)
    FOR_UNROLLED(axis, 2) carried[axis] = contributions[axis];
}

// Copies a block's z face to the send buffer if `is_send`, and otherwise from the receive buffer.
INLINE void copy_halo(zone_t zone, global double* z_face, global double* halo_buffer, int block,
                      int direction, bool is_send) {
  for (int y = 0; y < INTERIOR_Y; ++y) {
    for (int lane = 0; lane < min(X_BLOCK_WIDTH, INTERIOR_X - block * X_BLOCK_WIDTH); ++lane) {
      global double* face =
          z_face + ORIENT_INDEX(direction, y + lane, ROW_COUNT) * ROW_STRIDE + lane;
      global double* halo = halo_buffer + get_message_offset(zone, block * X_BLOCK_WIDTH + lane, y);
      FOR_UNROLLED(c, COMPONENT_COUNT)
        *(is_send ? &halo[c] : &face[c * X_BLOCK_WIDTH]) =
            is_send ? face[c * X_BLOCK_WIDTH] : halo[c];
    }
  }
}

// Whether the tile with `counter` has reached `target`. The difference is right even if they wrap
// around.
INLINE bool has_reached(volatile global uint* counter, uint target) {
  return as_int(load_acquire(counter) - target) >= 0;
}

// Waits until the steps before `end_step` can run. `counter` is the tile's own.
INLINE void wait_for_predecessors(zone_t zone, volatile global uint* progress,
                                  volatile global uint* counter, int2 tile, uint epoch_start,
                                  int end_step) {
  (void)zone;
  const int x_end_step = min(end_step + X_BLOCK_WIDTH - 1, ROW_COUNT);
  for (uint poll_count = 0;
       (tile.x > 0 && !has_reached(counter - 1, epoch_start + x_end_step)) ||
       (tile.y > 0 && !has_reached(counter - X_BLOCK_COUNT, epoch_start + end_step));
       ++poll_count) {
    if (has_timed_out(progress + LU_TIMEOUT_FLAG_INDEX, poll_count)) return;
  }
}

INLINE void sweep_tile(sweep_buffers buffers, volatile global uint* progress, tile_entry entry,
                       uint epoch_start, int direction) {
  const zone_t zone = GET_ZONE(entry);
  const int2 tile = GET_TILE(entry);
  buffers.state += GET_FIELD_OFFSET(entry);
  buffers.forcing += GET_FIELD_OFFSET(entry);
  buffers.work += GET_FIELD_OFFSET(entry);
  buffers.exchange_buffer += GET_EXCHANGE_OFFSET(entry);
  volatile global uint* counter =
      progress + LU_FIRST_TILE_PROGRESS_INDEX + GET_FIRST_TILE(entry) + get_tile_index(zone, tile);
  global double* z_face = buffers.exchange_buffer + tile.x * (size_t)Z_FACE_SIZE;
  for (int i = 0; tile.y == 0 && i < Z_FACE_SIZE; ++i) z_face[i] = 0;
  const int block = ORIENT_INDEX(direction, tile.x, X_BLOCK_COUNT);
  if (IS_DISTRIBUTED && tile.y == 0)
    copy_halo(zone, z_face, buffers.receive_buffer, block, direction, false);

  vector5 carried[TILE_DEPTH][2];
  const int stage_length = STEPS_PER_STAGE > 0 ? STEPS_PER_STAGE : ROW_COUNT;
  NO_UNROLL for (int first_step = 0; first_step < ROW_COUNT; first_step += stage_length) {
    const int2 steps = (int2)(first_step, min(first_step + stage_length, ROW_COUNT));
    wait_for_predecessors(zone, progress, counter, tile, epoch_start, steps.y);
    for (int plane = tile.y * TILE_DEPTH; plane < min((tile.y + 1) * TILE_DEPTH, INTERIOR_Z);
         ++plane) {
      global double* x_face = buffers.exchange_buffer + X_BLOCK_COUNT * (size_t)Z_FACE_SIZE +
                              plane * (size_t)X_FACE_SIZE;
      for (int i = 0; tile.x == 0 && first_step == 0 && i < X_FACE_SIZE; ++i) x_face[i] = 0;
      sweep_plane(zone, buffers.state, buffers.forcing, buffers.work, x_face, z_face, block,
                  ORIENT_INDEX(direction, plane, INTERIOR_Z), steps,
                  carried[plane - tile.y * TILE_DEPTH], direction);
    }
    store_release(counter, epoch_start + steps.y);
  }

  if (IS_DISTRIBUTED && tile.y == TILE_COUNT_Z - 1)
    copy_halo(zone, z_face, buffers.send_buffer, block, direction, true);
}

// Acquires and sweeps tiles until the launch has none left.
INLINE void sweep_tiles(sweep_buffers buffers, volatile global uint* progress,
                        global const tile_entry* tile_order, lu_launch_arguments launch,
                        int direction) {
  for (uint index; (index = acquire_next_tile(progress, launch.tile_count)) < launch.tile_count;)
    sweep_tile(buffers, progress, tile_order[launch.first_tile + index],
               launch.epoch * STEPS_PER_EPOCH, direction);
}

// The two kernels differ only in a constant.
#define DEFINE_SWEEP(name, direction)                                                  \
  KERNEL name(global double* state, global const double* forcing, global double* work, \
              global double* exchange_buffer, global double* receive_buffer,           \
              global double* send_buffer, volatile global uint* progress,              \
              global const tile_entry* tile_order, lu_launch_arguments launch) {       \
    const sweep_buffers buffers = {state,           forcing,        work,              \
                                   exchange_buffer, receive_buffer, send_buffer};      \
    sweep_tiles(buffers, progress, tile_order, launch, direction);                     \
  }

DEFINE_SWEEP(lower_sweep, 1)
DEFINE_SWEEP(upper_sweep, -1)
