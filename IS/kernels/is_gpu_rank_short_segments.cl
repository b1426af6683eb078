// The kernel rank_buckets for short segments: one work-item counts each segment, and no work-item
// waits for another until all are counted.
//
// Layout and defines: see rank_buckets.clh.
// Synchronization: one barrier, which orders the counting after clear_histogram().

#include "IS/kernels/histogram.clh"

INLINE offset_sums count_bucket(SEGMENTED(global const uint4*, low_keys),
                                global const ushort* bucket_offsets, histogram_t histogram,
                                uint item, local uint* segments) {
  (void)segments;
  offset_sums sums = {0, 0};
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  // The load of each segment's offsets is software-pipelined by one step.
  uint next_segment = item < TILE_COUNT ? load_segment(bucket_offsets, item) : 0;
  for (size_t tile = item; tile < TILE_COUNT; tile += WORK_GROUP_SIZE) {
    const uint segment = next_segment;
    if (tile + WORK_GROUP_SIZE < TILE_COUNT)
      next_segment = load_segment(bucket_offsets, tile + WORK_GROUP_SIZE);
    sums.begin += get_segment_begin(segment);
    sums.end += get_segment_end(segment);
    count_segment(LOCATE(low_keys, tile * VECTORS_PER_TILE), segment, 0, 1, histogram);
  }
  return sums;
}

#include "IS/kernels/rank_buckets.clh"
