// IS's CPU variant for a key range whose private histograms exceed the caches: a one-pass radix
// partition, followed by a histogram and a prefix sum of each bucket. Its work does not grow with
// the number of workers.
//
// In partition_keys, each work-item (a worker) appends the low bits of a range of the keys to its
// own list for their bucket. A list is a chain of chunks, so no pass has to count the keys first.
// In rank_buckets, worker w takes the buckets w, w + WORKER_COUNT and so on, which balances a
// smooth distribution, and counts the lists of all the workers.
//
//     list_ends[worker][bucket] ------------------------------------------.
//                                                                         v
//     low_keys   | full chunk | ...  | full chunk | ...  | partial chunk  .... |
//                  ^-- previous_chunks --'  ^-- previous_chunks --'
//
// Layout, besides that of keys.clh:
//   low_keys[WORKER_COUNT][CHUNKS_PER_WORKER][KEYS_PER_CHUNK]
//   previous_chunks[WORKER_COUNT][CHUNKS_PER_WORKER]   the chunk before each, except a list's first
//   list_ends[WORKER_COUNT][BUCKET_COUNT]              the index in low_keys of a list's next key
//   key_offsets[WORKER_COUNT][BUCKET_COUNT + 1]        the worker's keys in all the lower buckets
// Defines, besides those of keys.clh:
//   WORKER_COUNT       the work-items of both kernels
//   LOW_BITS           log2 of the values in a bucket, from 4 to 16
//   CHUNKS_PER_WORKER  enough for a worker's keys and a partial chunk for each bucket
// Synchronization: none. Everything has a single writer in each launch.

#include "IS/kernels/cpu_scan.clh"

#define BUCKET_SIZE (1UL << LOW_BITS)
#define BUCKET_COUNT (KEY_RANGE / BUCKET_SIZE)
#define KEY_BLOCK_COUNT (KEY_COUNT / KEY_BLOCK_SIZE)
#define LOW_KEYS_PER_CACHE_LINE 32
// In keys.
#define PREFETCH_DISTANCE 512

STATIC_ASSERT(BUCKET_SIZE >= KEY_BLOCK_SIZE && LOW_BITS <= 16, a_low_key_is_a_ushort);
STATIC_ASSERT(CHUNKS_PER_WORKER >= BUCKET_COUNT + CEIL_DIV(KEY_BLOCK_COUNT, WORKER_COUNT) * 1UL *
                                                      KEY_BLOCK_SIZE / KEYS_PER_CHUNK,
              the_chunks_suffice_for_any_keys);

KERNEL partition_keys(global uint* restrict keys, global ushort* restrict low_keys,
                      global uint* restrict previous_chunks, global ulong* restrict list_ends,
                      global ulong* restrict key_offsets, uint iteration) {
  const size_t worker = get_global_id(0);
  list_ends += worker * BUCKET_COUNT;
  key_offsets += worker * (BUCKET_COUNT + 1);
  // Until the prefix sum below, element b + 1 counts the keys in the full chunks of bucket b.
  for (size_t bucket = 0; bucket <= BUCKET_COUNT; ++bucket) key_offsets[bucket] = 0;
  size_t free_chunk = worker * CHUNKS_PER_WORKER;
  for (size_t bucket = 0; bucket < BUCKET_COUNT; ++bucket)
    list_ends[bucket] = free_chunk++ * KEYS_PER_CHUNK;

  const size_t first = KEY_BLOCK_SIZE * RANGE_BEGIN(worker, KEY_BLOCK_COUNT);
  const size_t end = KEY_BLOCK_SIZE * RANGE_BEGIN(worker + 1, KEY_BLOCK_COUNT);
  overwrite_keys(keys, first, end, iteration);
  for (size_t i = first; i < end; i += KEY_BLOCK_SIZE) {
    PREFETCH(keys + i + PREFETCH_DISTANCE);
    FOR_UNROLLED(k, KEY_BLOCK_SIZE) {
      const uint key = keys[i + k];
      const size_t bucket = key >> LOW_BITS;
      size_t index = list_ends[bucket];
      low_keys[index++] = key % BUCKET_SIZE;
      if (__builtin_expect(index % KEYS_PER_CHUNK == 0, 0)) {
        key_offsets[bucket + 1] += KEYS_PER_CHUNK;
        previous_chunks[free_chunk] = index / KEYS_PER_CHUNK - 1;
        index = free_chunk++ * KEYS_PER_CHUNK;
        for (int j = 0; j < KEYS_PER_CHUNK; j += LOW_KEYS_PER_CACHE_LINE)
          PREFETCH_FOR_WRITE(low_keys + index + KEYS_PER_CHUNK + j);
      }
      list_ends[bucket] = index;
    }
  }
  for (size_t bucket = 0; bucket < BUCKET_COUNT; ++bucket)
    key_offsets[bucket + 1] += key_offsets[bucket] + list_ends[bucket] % KEYS_PER_CHUNK;
}

// Counts the `key_count` low keys of the list that ends at `list_end`, from its last chunk to its
// first.
INLINE void count_list(global const ushort* restrict low_keys,
                       global const uint* restrict previous_chunks, size_t list_end,
                       size_t key_count, global rank_t* restrict counts) {
  size_t chunk = list_end / KEYS_PER_CHUNK;
  for (size_t i = chunk * KEYS_PER_CHUNK; i < list_end; ++i) ++counts[low_keys[i]];
  for (size_t remaining = key_count / KEYS_PER_CHUNK; remaining > 0; --remaining) {
    chunk = previous_chunks[chunk];
    PREFETCH(previous_chunks + previous_chunks[chunk]);
    global const ushort* next_keys = low_keys + previous_chunks[chunk] * (size_t)KEYS_PER_CHUNK;
    for (int j = 0; j < KEYS_PER_CHUNK; j += LOW_KEYS_PER_CACHE_LINE) PREFETCH(next_keys + j);
    UNROLL_BY(16)
    for (int j = 0; j < KEYS_PER_CHUNK; ++j) ++counts[low_keys[chunk * KEYS_PER_CHUNK + j]];
  }
}

KERNEL rank_buckets(global const uint* restrict keys, global const ushort* restrict low_keys,
                    global const uint* restrict previous_chunks,
                    global const ulong* restrict list_ends,
                    global const ulong* restrict key_offsets, global rank_t* ranks,
                    global const ulong* test_indices, global ulong* test_ranks, uint iteration) {
  for (size_t bucket = get_global_id(0); bucket < BUCKET_COUNT; bucket += WORKER_COUNT) {
    global rank_t* counts = ranks + bucket * BUCKET_SIZE;
    global rank16_t* blocks = (global rank16_t*)counts;
    for (size_t block = 0; block < BUCKET_SIZE / KEY_BLOCK_SIZE; ++block) blocks[block] = 0;

    rank_t base_rank = 0;
    for (size_t worker = 0; worker < WORKER_COUNT; ++worker) {
      global const ulong* offsets = key_offsets + worker * (BUCKET_COUNT + 1) + bucket;
      base_rank += offsets[0];
      count_list(low_keys, previous_chunks, list_ends[worker * BUCKET_COUNT + bucket],
                 offsets[1] - offsets[0], counts);
    }
    for (size_t block = 0; block < BUCKET_SIZE / KEY_BLOCK_SIZE; ++block)
      blocks[block] = rank_block(blocks[block], &base_rank);

    for (int test = 0; test < TEST_COUNT; ++test) {
      record_test_rank(keys, ranks, test_indices, test_ranks, test, bucket * BUCKET_SIZE,
                       (bucket + 1) * BUCKET_SIZE, iteration);
    }
  }
}
