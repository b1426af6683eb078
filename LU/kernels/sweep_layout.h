// The sizes, constants and argument layout of LU's sweeps that both the host and the kernels use.
// In the macros, `width` is X_BLOCK_WIDTH, `depth` is TILE_DEPTH and `row_count` is ROW_COUNT.
// Sizes are in doubles unless a comment says otherwise. tiles.clh defines a tile, a strip and a
// contribution, lu_gpu.cl a step and a wavefront, and tile_exchange.clh a slot.

#ifndef NPB_LU_SWEEP_LAYOUT_H
#define NPB_LU_SWEEP_LAYOUT_H

#include "common/cfd/kernels/zone_table.h"

// The last argument of every sweep kernel.
typedef struct {
  unsigned int first_tile;  // the start of this launch's range of `tile_order`
  unsigned int tile_count;
  unsigned int epoch;  // the number of the sweep, from 1; only the CPU variant reads it
  int global_step;     // only the GPU variant reads it, and only if STEPS_PER_LAUNCH > 0
} lu_launch_arguments;

// An element of `tile_order` in a multi-zone program.
struct ZoneTile {
  struct ZoneEntry zone;
  int x, z;
  unsigned long first_tile;       // the index of the zone's first tile among those of all zones
  unsigned long exchange_offset;  // of the zone's range of the exchange buffer
};

// The contributions that one strip passes to the next part (tiles.clh).
#define LU_STRIP_MESSAGE_SIZE(strip_width, interior_y) \
  (COMPONENT_COUNT * (strip_width) * (interior_y))

// The indices in the `progress` buffer of uints. The CPU variant also has a counter of steps for
// each tile, which start in the next 64-byte cache line.
#define LU_TILE_COUNTER_INDEX 0
#define LU_TIMEOUT_FLAG_INDEX 1
#define LU_FIRST_TILE_PROGRESS_INDEX 16

// The CPU variant's exchange buffer (lu_cpu.cl) has a z face for each x block, followed by an x
// face for each plane.
#define LU_CPU_Z_FACE_SIZE(width, row_count) (COMPONENT_COUNT * (width) * (row_count))
#define LU_CPU_X_FACE_SIZE(width, row_count) (COMPONENT_COUNT * ((row_count) + (width)))

// The wavefronts of a tile in the GPU variant (lu_gpu.cl). A tile runs one step more, which sends
// the contributions of its last wavefront.
#define LU_WAVEFRONT_COUNT(depth, row_count) ((row_count) + (depth)-1)
#define LU_STEP_COUNT(depth, row_count) (LU_WAVEFRONT_COUNT(depth, row_count) + 1)
// The global step at which tile (x, z) runs its step 0, if steps_per_launch > 0.
#define LU_TILE_START_STEP(x, z, width, depth, steps_per_launch) \
  ((x) * ((steps_per_launch) + (width)) + (z) * ((steps_per_launch) + (depth)))
// What a work-item saves between launches: its contributions along the three axes.
#define LU_SAVED_VALUES_PER_ITEM (3 * COMPONENT_COUNT)

// The GPU variant's local memory (local_tile.clh).
#define LU_LOCAL_TILE_COUNT 2
#define LU_LOCAL_TILE_SIZE(width, depth) (2 * COMPONENT_COUNT * ((depth) + 1) * ((width) + 1))
// In bytes. The last 16 are for the index of the current tile, with its alignment padding.
#define LU_LOCAL_MEMORY_SIZE(width, depth) \
  (sizeof(double) * LU_LOCAL_TILE_COUNT * LU_LOCAL_TILE_SIZE(width, depth) + 16)

// The GPU variant's exchange buffer (tile_exchange.clh).
#define LU_SLOTS_PER_STEP(width, depth) (COMPONENT_COUNT * ((depth) + (width)))
#define LU_SLOTS_PER_TILE(width, depth, row_count) \
  (LU_WAVEFRONT_COUNT(depth, row_count) * LU_SLOTS_PER_STEP(width, depth))
// Every byte of an empty slot has this value.
#define LU_SENTINEL_BYTE 0xff

#endif
