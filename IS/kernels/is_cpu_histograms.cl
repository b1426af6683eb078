// IS's CPU variant for a key range that fits the caches: privatized histograms, followed by a
// prefix sum.
//
// In count_keys, each work-item (a worker) counts a range of the keys in its own histogram. A
// counter has one byte, so that the histogram stays in the cache. When it wraps around, it carries
// 256 into `ranks`, which the host has set to zero. In rank_slices, each work-item adds up the
// histograms and the carries of one slice of the key range, and scans them.
//
// Layout, besides that of keys.clh:
//   histograms[WORKER_COUNT][KEY_RANGE]       the counts modulo 256
//   slice_totals[WORKER_COUNT][SLICE_COUNT]   the number of a worker's keys in each slice
// Defines, besides those of keys.clh:
//   WORKER_COUNT  the work-items of count_keys
//   SLICE_COUNT   the work-items of rank_slices; a slice is a multiple of KEY_BLOCK_SIZE values
// Synchronization: the carries are atomic. Everything else has a single writer in each launch.

#include "IS/kernels/cpu_scan.clh"

#define SLICE_SIZE (KEY_RANGE / SLICE_COUNT)
#define COUNTER_MODULUS 256
// In keys.
#define PREFETCH_DISTANCE 512

STATIC_ASSERT(KEY_RANGE % (SLICE_COUNT * KEY_BLOCK_SIZE) == 0, slices_are_complete_blocks);

KERNEL count_keys(global uint* restrict keys, global uchar* restrict histograms,
                  global rank_t* restrict ranks, global ulong* restrict slice_totals,
                  uint iteration) {
  const size_t worker = get_global_id(0);
  global uchar* counts = histograms + worker * KEY_RANGE;
  slice_totals += worker * SLICE_COUNT;
  for (size_t block = 0; block < KEY_RANGE / KEY_BLOCK_SIZE; ++block)
    ((global uchar16*)counts)[block] = 0;
  for (size_t slice = 0; slice < SLICE_COUNT; ++slice) slice_totals[slice] = 0;

  const size_t first = KEY_BLOCK_SIZE * RANGE_BEGIN(worker, KEY_COUNT / KEY_BLOCK_SIZE);
  const size_t end = KEY_BLOCK_SIZE * RANGE_BEGIN(worker + 1, KEY_COUNT / KEY_BLOCK_SIZE);
  overwrite_keys(keys, first, end, iteration);
  for (size_t i = first; i < end; i += KEY_BLOCK_SIZE) {
    PREFETCH(keys + i + PREFETCH_DISTANCE);
    FOR_UNROLLED(k, KEY_BLOCK_SIZE) {
      const uint key = keys[i + k];
      if (__builtin_expect(++counts[key] == 0, 0)) {
        ATOMIC_ADD_RANK(&ranks[key], (rank_t)COUNTER_MODULUS);
        slice_totals[key / SLICE_SIZE] += COUNTER_MODULUS;
      }
    }
  }

  for (size_t slice = 0; slice < SLICE_COUNT; ++slice) {
    ulong total = 0;
    for (size_t v = 0; v < SLICE_SIZE; ++v) total += counts[slice * SLICE_SIZE + v];
    slice_totals[slice] += total;
  }
}

KERNEL rank_slices(global const uint* restrict keys, global const uchar16* restrict histograms,
                   global rank_t* ranks, global const ulong* restrict slice_totals,
                   global const ulong* test_indices, global ulong* test_ranks, uint iteration) {
  const size_t slice = get_global_id(0);
  rank_t base_rank = 0;
  for (size_t worker = 0; worker < WORKER_COUNT; ++worker) {
    for (size_t lower_slice = 0; lower_slice < slice; ++lower_slice)
      base_rank += slice_totals[worker * SLICE_COUNT + lower_slice];
  }

  global rank16_t* rank_blocks = (global rank16_t*)ranks;
  for (size_t block = slice * SLICE_SIZE / KEY_BLOCK_SIZE;
       block < (slice + 1) * SLICE_SIZE / KEY_BLOCK_SIZE; ++block) {
    rank16_t counts = rank_blocks[block];
    for (size_t worker = 0; worker < WORKER_COUNT; ++worker) {
      const uchar16 worker_counts = histograms[worker * (KEY_RANGE / KEY_BLOCK_SIZE) + block];
      counts += JOIN(convert_, JOIN(RANK_TYPE, 16))(worker_counts);
    }
    rank_blocks[block] = rank_block(counts, &base_rank);
  }

  for (int test = 0; test < TEST_COUNT; ++test) {
    record_test_rank(keys, ranks, test_indices, test_ranks, test, slice * SLICE_SIZE,
                     (slice + 1) * SLICE_SIZE, iteration);
  }
}
