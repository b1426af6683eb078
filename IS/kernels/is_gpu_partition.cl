// The first kernel of a GPU iteration: each work-group sorts one tile by bucket, with a counting
// sort in local memory.
//
// Layout: see buckets.clh. A work-item keeps its keys in registers, as quads of four consecutive
// keys. Its quad q is number q * WORK_GROUP_SIZE + item of the tile, so that the loads coalesce.
// Defines: those of buckets.clh. KEYS_PER_TILE is a multiple of 4 * WORK_GROUP_SIZE.
// Synchronization: barriers and local atomics. The order of the keys within a segment is arbitrary.

#include "IS/kernels/buckets.clh"

#define SCAN_TYPE uint
#include "common/kernels/scan.clh"

#define QUADS_PER_ITEM (KEYS_PER_TILE / WORK_GROUP_SIZE / 4)
#define BUCKETS_PER_ITEM CEIL_DIV(BUCKET_COUNT, WORK_GROUP_SIZE)
#define ARE_TILES_COMPLETE (KEY_COUNT % KEYS_PER_TILE == 0)

// Loops over the quads of work-item `item` that exist in the tile that starts at key `first`.
#define FOR_EACH_QUAD(q, item, first)         \
  UNROLL for (uint q = 0; q < QUADS_PER_ITEM; \
              ++q) if (ARE_TILES_COMPLETE || 4 * (q * WORK_GROUP_SIZE + item) < KEY_COUNT - first)

STATIC_ASSERT(KEYS_PER_TILE % (4 * WORK_GROUP_SIZE) == 0, work_items_have_complete_quads);
STATIC_ASSERT(sizeof(scan_scratch) <= PARTITION_SCRATCH_SIZE(WORK_GROUP_SIZE),
              the_host_reserves_enough_scratch_memory);

// Replaces the key count of each bucket in `write_offsets` with the offset of its segment, and
// copies the offsets to the tile's row of bucket_offsets. Returns the tile's key count.
INLINE uint scan_bucket_sizes(local uint* write_offsets, global ushort* bucket_offsets, size_t tile,
                              local scan_scratch* scratch) {
  const uint item = get_scan_index();
  const uint first_bucket = min(item * BUCKETS_PER_ITEM, BUCKET_COUNT);
  const uint end_bucket = min(first_bucket + BUCKETS_PER_ITEM, BUCKET_COUNT);
  uint item_total = 0;
  for (uint bucket = first_bucket; bucket < end_bucket; ++bucket)
    item_total += write_offsets[bucket];
  uint total;
  uint offset = group_scan(item_total, &total, scratch);
  bucket_offsets += tile * (BUCKET_COUNT + 1);
  for (uint bucket = first_bucket; bucket < end_bucket; ++bucket) {
    const uint size = write_offsets[bucket];
    bucket_offsets[bucket] = write_offsets[bucket] = offset;
    offset += size;
  }
  if (item == 0) bucket_offsets[BUCKET_COUNT] = total;
  return total;
}

KERNEL partition_keys(SEGMENTED(global uint*, keys), SEGMENTED(global uint4* restrict, low_keys),
                      global ushort* restrict bucket_offsets, uint iteration) {
  local uint write_offsets[BUCKET_COUNT];
  local uint4 sorted_tile[VECTORS_PER_TILE];
  local scan_scratch scratch;
  const uint item = get_local_id(0);
  const size_t tile = get_group_id(0);
  const size_t first = tile * KEYS_PER_TILE;
  const size_t end =
      ARE_TILES_COMPLETE ? first + KEYS_PER_TILE : MIN(first + KEYS_PER_TILE, KEY_COUNT);

  if (item == 0) overwrite_keys(SEGMENTS(keys), first, end, iteration);
  for (uint bucket = item; bucket < BUCKET_COUNT; bucket += WORK_GROUP_SIZE)
    write_offsets[bucket] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  // Count the keys of each bucket.
  uint item_keys[QUADS_PER_ITEM][4];
  FOR_EACH_QUAD(q, item, first)
    vstore4(((global const uint4*)LOCATE(keys, first))[q * WORK_GROUP_SIZE + item], 0,
            item_keys[q]);
  FOR_EACH_QUAD(q, item, first) {
    FOR_UNROLLED(k, 4) atomic_inc(&write_offsets[item_keys[q][k] >> LOW_BITS]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  const uint key_count = scan_bucket_sizes(write_offsets, bucket_offsets, tile, &scratch);
  barrier(CLK_LOCAL_MEM_FENCE);

  // Scatter in local memory, so that the stores to global memory coalesce.
  FOR_EACH_QUAD(q, item, first) {
    FOR_UNROLLED(k, 4) {
      const uint index = atomic_inc(&write_offsets[item_keys[q][k] >> LOW_BITS]);
      ((local low_key_t*)sorted_tile)[index] = item_keys[q][k] % VALUES_PER_BUCKET;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  UNROLL for (uint step = 0; step < CEIL_DIV(VECTORS_PER_TILE, WORK_GROUP_SIZE); ++step) {
    const uint index = step * WORK_GROUP_SIZE + item;
    if (index * KEYS_PER_VECTOR < key_count)
      LOCATE(low_keys, first / KEYS_PER_VECTOR)[index] = sorted_tile[index];
  }
}
