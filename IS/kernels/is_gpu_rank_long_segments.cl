// The kernel rank_buckets for long segments: a team of adjacent work-items counts each segment, so
// that its loads coalesce. The tiles are processed in batches of WORK_GROUP_SIZE.
//
// Layout: see rank_buckets.clh. segments[WORK_GROUP_SIZE] has the segments of the current batch.
// Defines, besides those of rank_buckets.clh:
//   LOG2_WORK_GROUP_SIZE
// Synchronization: barriers before and after each update of `segments`. The first one also orders
// the counting after clear_histogram().

#include "IS/kernels/histogram.clh"

STATIC_ASSERT(1 << LOG2_WORK_GROUP_SIZE == WORK_GROUP_SIZE, teams_divide_the_work_group);

INLINE offset_sums count_bucket(SEGMENTED(global const uint4*, low_keys),
                                global const ushort* bucket_offsets, histogram_t histogram,
                                uint item, local uint* segments) {
  offset_sums sums = {0, 0};
  for (size_t first_tile = 0; first_tile < TILE_COUNT; first_tile += WORK_GROUP_SIZE) {
    const uint tile_count = MIN(TILE_COUNT - first_tile, WORK_GROUP_SIZE);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const uint segment = segments[item] =
        item < tile_count ? load_segment(bucket_offsets, first_tile + item) : 0;
    sums.begin += get_segment_begin(segment);
    sums.end += get_segment_end(segment);
    barrier(CLK_LOCAL_MEM_FENCE);
    // A team is just large enough to count the batch's first segment in one step.
    const uint typical_length = get_segment_end(segments[0]) - get_segment_begin(segments[0]);
    const uint log2_team_size = min(32 - clz(typical_length / (VECTORS_PER_STEP * KEYS_PER_VECTOR)),
                                    (uint)LOG2_WORK_GROUP_SIZE);
    for (uint i = item >> log2_team_size; i < tile_count; i += WORK_GROUP_SIZE >> log2_team_size) {
      count_segment(LOCATE(low_keys, (first_tile + i) * VECTORS_PER_TILE), segments[i],
                    item & ((1 << log2_team_size) - 1), 1 << log2_team_size, histogram);
    }
  }
  return sums;
}

#include "IS/kernels/rank_buckets.clh"
