// LU's sweeps in the GPU variant: a skewed wavefront within each tile, and a pipeline of tiles.
// Read tiles.clh first, for the tiling, the sweep coordinates and the argument against deadlock.
// The lower sweep replaces dt R in `work` with the intermediate solution (relax.clh). The upper
// sweep reads that, and updates `state`.
//
// Roles (warp specialization). A step's latency bounds the sweep, so the solvers, which compute the
// points, leave the traffic between tiles to other warps, the exchangers. By local ID:
//
//     | solvers: [local_z][lane] | idle | exchangers: [team][member] |
//     0               COLUMN_COUNT      FIRST_EXCHANGER_ID           WORK_GROUP_SIZE
//
// Wavefronts. A solver owns the column of points along y at (local_x, local_z) in its tile, and
// in step s it computes y = s - local_x - local_z. Its three predecessors were thus computed in
// step s - 1: one by itself, and two by adjacent solvers. With a 4 x 3 tile, y is
//
//                     step 0            step 1            step 2            step 5
//     local_z 2     -  -  -  -        -  -  -  -        0  -  -  -        3  2  1  0
//     local_z 1     -  -  -  -        0  -  -  -        1  0  -  -        4  3  2  1
//     local_z 0     0  -  -  -        1  0  -  -        2  1  0  -        5  4  3  2
//     local_x       0  1  2  3                                            - is idle
//
// The fields are skewed in the same way (layout.clh), so the solvers of one plane access the
// single row s - local_z, which coalesces. Contributions pass along y in registers, along x and z
// through local memory (local_tile.clh), and between tiles through tile_exchange.clh.
//
// Persistent form (STEPS_PER_LAUNCH = 0). A work-group runs all STEP_COUNT steps of a tile,
// spinning where a halo value has not arrived, and then acquires the next tile.
//
// Multi-launch form (STEPS_PER_LAUNCH = S > 0). Each tile has its own work-group, and a launch runs
// the global steps [global_step, global_step + S). A tile starts S + lag global steps after its
// predecessor (LU_TILE_START_STEP), where lag is as in tile_exchange.clh. With S = 4 and lag = 2:
//
//     launch           |  0          |  1          |  2          |
//     producer step    |  0  1  2  3 |  4  5  6  7 |  8  9 10 11 |    step s + 2 sends ...
//     consumer step    |             |        0  1 |  2  3  4  5 |    ... what step s receives
//
// Every value is sent exactly S global steps, and so one launch, before it is received. Between
// launches the contributions are in `saved_state`: [tile][axis][component][solver].
//
// Synchronization. Each step begins with one barrier, which all work-items of the group must reach,
// idle ones included; the range of steps depends only on the tile. In step s,
//   - the solvers read local tile s, compute, and write their contributions to local tile s + 1;
//   - the team of step s sends the outgoing values of local tile s;
//   - the team of step s + 1 receives the halo of local tile s + 1.
// An exchanger spins only on other work-groups, so nothing depends on how the work-items of one
// group are scheduled. An interior point of `state` or `work` is accessed by only one work-item.
//
// Defines, besides those of tiles.clh and relax.clh:
//   STEPS_PER_LAUNCH       0 for the persistent form
//   TEAM_COUNT, TEAM_SIZE  of the exchangers (tile_exchange.clh)
//   LOAD_DISTANCE          the steps by which a solver's loads precede their use

#include "LU/kernels/relax.clh"
#include "LU/kernels/tile_exchange.clh"

#define STEP_COUNT LU_STEP_COUNT(TILE_DEPTH, ROW_COUNT)
#define COLUMN_COUNT (X_BLOCK_WIDTH * TILE_DEPTH)
#define FIRST_EXCHANGER_ID (WORK_GROUP_SIZE - TEAM_COUNT * TEAM_SIZE)
#define SAVED_VALUES_PER_TILE ((size_t)(LU_SAVED_VALUES_PER_ITEM * COLUMN_COUNT))

// How many steps before its use a row of the fields is prefetched. Earlier prefetches of a large
// grid are evicted from the L2 cache before their use.
#define ROW_PREFETCH_DISTANCE (LOAD_DISTANCE + 2)
// The doubles between the addresses that adjacent lanes prefetch: a cache line of 128 bytes.
#define ROW_PREFETCH_STRIDE 16

STATIC_ASSERT(FIRST_EXCHANGER_ID >= COLUMN_COUNT, a_work_item_has_one_role);
STATIC_ASSERT(LANE_COUNT == 1, a_work_item_computes_one_point_in_a_step);
STATIC_ASSERT(LU_SAVED_VALUES_PER_ITEM * sizeof(double) == 3 * sizeof(vector5),
              the_saved_state_has_all_contributions);

// The global memory through which contributions pass.
typedef struct {
  slot_pointer exchange_buffer;         // between tiles
  global const double* receive_buffer;  // from the preceding part
  global double* send_buffer;           // to the following part
  global double* saved_state;           // between launches
  volatile global uint* progress;       // the tile counter and the timeout flag
} contribution_buffers;

// The column of points that a work-item owns.
typedef struct {
  int item;              // the local ID
  int local_x, local_z;  // within the tile, in sweep coordinates
  int plane;             // within this part, in sweep coordinates
  int lane, x;           // within the x block and within the grid, in grid coordinates
  bool is_interior;      // false for the padding of an incomplete tile
  size_t offset;         // of row 0 in a field; it is within the field even for padding
} tile_column;

INLINE tile_column locate_column(zone_t zone, int2 tile, int direction) {
  tile_column column;
  // For a solver the remainder changes nothing, but tells the compiler the range of the value.
  column.item = (uint)get_local_id(0) % COLUMN_COUNT;
  column.lane = column.item % X_BLOCK_WIDTH;
  column.local_x = ORIENT_INDEX(direction, column.lane, X_BLOCK_WIDTH);
  column.local_z = column.item / X_BLOCK_WIDTH;
  column.plane = tile.y * TILE_DEPTH + column.local_z;
  const int block = ORIENT_INDEX(direction, tile.x, X_BLOCK_COUNT);
  column.x = block * X_BLOCK_WIDTH + column.lane;
  column.is_interior = column.x < INTERIOR_X && column.plane < INTERIOR_Z;
  const int z = ORIENT_INDEX(direction, min(column.plane, INTERIOR_Z), INTERIOR_Z);
  column.offset = make_grid_point(zone, block, column.lane, 0, z).offset;
  return column;
}

// The offset from column.offset of the point that a work-item computes in a step. For an idle step
// it is that of a boundary or padding point, so that loads need no condition.
INLINE int get_row_offset(zone_t zone, tile_column column, int step, int direction) {
  (void)zone;
  const int row = clamp(step - column.local_z, -1, ROW_COUNT);
  return ORIENT_INDEX(direction, row, ROW_COUNT) * ROW_STRIDE;
}

// Lane i prefetches double ROW_PREFETCH_STRIDE * i of the row, clamped to the last one.
// `state` and `work` include column.offset.
INLINE void prefetch_rows(zone_t zone, global const double* state, global const double* work,
                          tile_column column, int step, int direction) {
  const int offset = get_row_offset(zone, column, step, direction) +
                     min(ROW_PREFETCH_STRIDE * column.lane, ROW_STRIDE - 1) - column.lane;
  PREFETCH(state + offset);
  PREFETCH(work + offset);
}

// The steps [begin, end) of a tile that one launch runs. The range may be empty.
typedef struct {
  int begin, end;
} step_range;

INLINE step_range get_step_range(zone_t zone, int2 tile, int global_step) {
  (void)zone;
  const int step =
      global_step - LU_TILE_START_STEP(tile.x, tile.y, X_BLOCK_WIDTH, TILE_DEPTH, STEPS_PER_LAUNCH);
  const step_range steps = {IS_PERSISTENT ? 0 : max(step, 0),
                            IS_PERSISTENT ? STEP_COUNT : min(step + STEPS_PER_LAUNCH, STEP_COUNT)};
  return steps;
}

// The first of a work-item's saved values, which have a stride of COLUMN_COUNT.
INLINE global double* locate_saved_values(zone_t zone, global double* saved_state, int2 tile,
                                          int item) {
  return saved_state + (get_tile_index(zone, tile) * SAVED_VALUES_PER_TILE + item);
}

// Loads what the preceding launch saved, unless the tile starts in this launch.
INLINE void restore_contributions(global const double* saved_values, step_range steps,
                                  vector5 contributions[3]) {
  FOR_UNROLLED(k, LU_SAVED_VALUES_PER_ITEM) {
    if (steps.begin > 0)
      contributions[k / COMPONENT_COUNT].c[k % COMPONENT_COUNT] = saved_values[k * COLUMN_COUNT];
  }
}

// Stores the contributions for the next launch, unless the tile ends in this launch.
INLINE void save_contributions(zone_t zone, global double* saved_values, step_range steps,
                               const vector5 contributions[3]) {
  (void)zone;
  FOR_UNROLLED(k, LU_SAVED_VALUES_PER_ITEM) {
    if (steps.end < STEP_COUNT)
      saved_values[k * COLUMN_COUNT] = contributions[k / COMPONENT_COUNT].c[k % COMPONENT_COUNT];
  }
}

// The values of `state` and `work` at a point.
typedef struct {
  vector5 state, work;
} point_values;

INLINE point_values load_point(global const double* state, global const double* work, int offset) {
  const point_values point = {load_vector(state + offset), load_vector(work + offset)};
  return point;
}

// Computes the column's point of this step, and stores it in `output`, which includes
// column.offset. `contributions` is as in relax_point().
//
// An idle work-item leaves the contributions unchanged, and so forwards them in the next step.
// Before the first interior point they are zero; after the last, no interior point reads them.
INLINE void update_point(zone_t zone, global double* output, contribution_buffers buffers,
                         tile_column column, int step, point_values point, vector5 contributions[3],
                         int direction) {
  const int y = step - column.local_x - column.local_z;
  if (!column.is_interior || y < 0 || y >= INTERIOR_Y) return;
  const size_t message_offset =
      get_message_offset(zone, column.x, ORIENT_INDEX(direction, y, INTERIOR_Y));
  // The first part of a sweep receives nothing, and its buffer keeps its initial zeros.
  if (IS_DISTRIBUTED && column.plane == 0) {
    FOR_UNROLLED(c, COMPONENT_COUNT)
      contributions[2].c[c] = buffers.receive_buffer[message_offset + c];
  }
  store_vector(relax_point(point.state, point.work, contributions, direction),
               output + get_row_offset(zone, column, step, direction));
  if (IS_DISTRIBUTED && column.plane == INTERIOR_Z - 1)
    FOR_UNROLLED(c, COMPONENT_COUNT)
      buffers.send_buffer[message_offset + c] = contributions[2].c[c];
}

// An exchanger's work before the barrier that precedes `step`. A slot of the next launch is not
// polled, since this launch may be writing it.
INLINE void prepare_halo(zone_t zone, halo_slots* slots, int step, step_range steps,
                         volatile global uint* progress, local double* local_tile) {
  receive_halo(zone, slots, step, progress, local_tile);
  if (step + TEAM_COUNT < steps.end) poll_slots(zone, slots, step + TEAM_COUNT);
}

// Runs this launch's steps of one tile. The loop is software-pipelined: each step issues the global
// loads of a later one, whose latency the arithmetic then hides.
INLINE void sweep_tile(global double* restrict state, global double* restrict work,
                       contribution_buffers buffers, tile_entry entry, int global_step,
                       local double (*local_tiles)[LOCAL_TILE_SIZE], int direction) {
  const zone_t zone = GET_ZONE(entry);
  const int2 tile = GET_TILE(entry);
  const step_range steps = get_step_range(zone, tile, global_step);
  if (steps.begin >= steps.end) return;
  const bool is_solver = get_local_id(0) < COLUMN_COUNT;
  const int exchanger_index = (int)get_local_id(0) - FIRST_EXCHANGER_ID;

  const tile_column column = locate_column(zone, tile, direction);
  state += GET_FIELD_OFFSET(entry) + column.offset;
  work += GET_FIELD_OFFSET(entry) + column.offset;
  global double* saved_values = locate_saved_values(
      zone, buffers.saved_state + GET_FIRST_TILE(entry) * SAVED_VALUES_PER_TILE, tile, column.item);
  vector5 contributions[3] = {make_zero_vector(), make_zero_vector(), make_zero_vector()};
  point_values points[LOAD_DISTANCE];
  halo_slots slots = make_halo_slots(zone, (uint)exchanger_index % TEAM_SIZE, tile,
                                     buffers.exchange_buffer + GET_EXCHANGE_OFFSET(entry));
  // The next step whose halo this work-item's team receives. The team has received the current step
  // if this is TEAM_COUNT ahead of it. For other work-items it is negative, and matches no step.
  int team_step = exchanger_index < 0 ? -TEAM_COUNT - 1 : steps.begin + exchanger_index / TEAM_SIZE;
  if (is_solver) {
    restore_contributions(saved_values, steps, contributions);
    write_local_contributions(local_tiles[0], column.local_z, column.local_x, contributions);
    FOR_UNROLLED(k, LOAD_DISTANCE) {
      points[k] = load_point(state, work, get_row_offset(zone, column, steps.begin + k, direction));
    }
    FOR_UNROLLED(k, LOAD_DISTANCE) {
      FOR_UNROLLED(c, COMPONENT_COUNT) FORCE_LOAD_COMPLETION(points[k].state.c[c]);
      FOR_UNROLLED(c, COMPONENT_COUNT) FORCE_LOAD_COMPLETION(points[k].work.c[c]);
    }
  } else if (exchanger_index >= 0 && team_step < steps.end) {
    poll_slots(zone, &slots, team_step);
    if (team_step == steps.begin) {
      prepare_halo(zone, &slots, team_step, steps, buffers.progress, local_tiles[0]);
      team_step += TEAM_COUNT;
    }
  }

  NO_UNROLL for (int first_step = steps.begin; first_step < steps.end;
                 first_step += LOAD_DISTANCE) {
    FOR_UNROLLED(k, LOAD_DISTANCE) {
      const int step = first_step + k;
      const int parity = (LOAD_DISTANCE % 2 == 0 ? k : step - steps.begin) % 2U;
      local double* current_tile = local_tiles[parity];
      local double* next_tile = local_tiles[1 - parity];
      // The loads must precede the barrier, or a compiler moves them below this step's arithmetic.
      const point_values point = points[k];
      if (is_solver) {
        points[k] =
            load_point(state, work, get_row_offset(zone, column, step + LOAD_DISTANCE, direction));
        prefetch_rows(zone, state, work, column, step + ROW_PREFETCH_DISTANCE, direction);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      if (LOAD_DISTANCE > 1 && step >= steps.end) continue;
      if (is_solver) {
        read_local_contributions(current_tile, column.local_z, column.local_x, contributions);
        update_point(zone, direction > 0 ? work : state, buffers, column, step, point,
                     contributions, direction);
        write_local_contributions(next_tile, column.local_z, column.local_x, contributions);
      } else {
        if (team_step == step + TEAM_COUNT) send_halo(&slots, step, current_tile);
        if (team_step == step + 1 && team_step < steps.end) {
          prepare_halo(zone, &slots, team_step, steps, buffers.progress, next_tile);
          team_step += TEAM_COUNT;
        }
      }
    }
  }
  if (is_solver) save_contributions(zone, saved_values, steps, contributions);
}

// A macro, since the two kernels differ only in a constant, and local arrays must be declared in a
// kernel. LU_LOCAL_MEMORY_SIZE must cover those arrays.
//
// Work-item 0 broadcasts the index of the next tile through `order_index`. The barriers of
// sweep_tile() separate the reads of one index from the write of the next, and the barrier here
// separates the last reads of the local tiles from the first writes for the next tile.
#define DEFINE_SWEEP(name, direction)                                                         \
  KERNEL name(global double* restrict state, global double* restrict work,                    \
              slot_pointer exchange_buffer, global const double* receive_buffer,              \
              global double* send_buffer, global double* saved_state,                         \
              volatile global uint* progress, global const tile_entry* tile_order,            \
              lu_launch_arguments launch) {                                                   \
    local uint order_index[1];                                                                \
    local double local_tiles[LU_LOCAL_TILE_COUNT][LOCAL_TILE_SIZE];                           \
    const contribution_buffers buffers = {exchange_buffer, receive_buffer, send_buffer,       \
                                          saved_state, progress};                             \
    do {                                                                                      \
      if (get_local_id(0) == 0)                                                               \
        *order_index =                                                                        \
            IS_PERSISTENT ? acquire_next_tile(progress, launch.tile_count) : get_group_id(0); \
      barrier(CLK_LOCAL_MEM_FENCE);                                                           \
      if (*order_index >= launch.tile_count) break;                                           \
      sweep_tile(state, work, buffers, tile_order[launch.first_tile + *order_index],          \
                 launch.global_step, local_tiles, direction);                                 \
    } while (IS_PERSISTENT);                                                                  \
  }

DEFINE_SWEEP(lower_sweep, 1)
DEFINE_SWEEP(upper_sweep, -1)
