// The untimed kernels of both variants of IS: key generation and the full verification.
//
// Layout: as in keys.clh and verification.clh, and sorted[KEY_COUNT] for the sorted keys. Any
// number of work-groups may be launched.
// Defines: those of keys.clh, and SEED.
// Synchronization: only the reductions within a work-group, and the atomics in scatter_keys.

#include "IS/kernels/verification.clh"
#include "common/kernels/random.clh"

#define SAMPLES_PER_KEY 4
// The sum of four samples of 46 bits.
#define SAMPLE_SUM_BITS 48

// A key is the high bits of a sum of uniform samples (create_seq in NPB).
KERNEL generate_keys(SEGMENTED(global uint*, keys)) {
  ulong state =
      compute_random_state(SAMPLES_PER_KEY * (FIRST_KEY_INDEX + FIRST_IN_GROUP_RANGE(KEY_COUNT)));
  const ulong skip_multiplier = compute_skip_ahead_multiplier(SAMPLES_PER_KEY * WORK_GROUP_SIZE);
  FOR_GROUP_RANGE(i, KEY_COUNT) {
    ulong sum = 0;
    ulong sample = state;
    FOR_UNROLLED(k, SAMPLES_PER_KEY) {
      sample *= MULTIPLIER;
      sum += sample & STATE_MASK;
    }
    *LOCATE(keys, i) = sum >> (SAMPLE_SUM_BITS - KEY_BITS);
    state *= skip_multiplier;
  }
}

// Computes the checksum of the ranks, and counts those that decrease or are too large. Sorting does
// not suffice to verify them, since it never reads the rank of a value that no key has.
KERNEL verify_ranks(global const rank_t* ranks, global ulong2* sums) {
  local ulong scratch[WORK_GROUP_SIZE];
  ulong checksum = 0;
  ulong error_count = 0;
  FOR_GROUP_RANGE(v, KEY_RANGE) {
    checksum += (v + 1) * ranks[v];
    error_count += ranks[v] > KEY_COUNT || (v > 0 && ranks[v] < ranks[v - 1]);
  }
  store_group_sums(checksum, error_count, sums, scratch);
}

// The last step of a counting sort (full_verify in NPB). It increments, and so destroys, `ranks`.
KERNEL scatter_keys(SEGMENTED(global const uint*, keys), global rank_t* ranks,
                    SEGMENTED(global uint*, sorted)) {
  FOR_GROUP_RANGE(i, KEY_COUNT) {
    const uint key = *LOCATE(keys, i);
    const rank_t index = ATOMIC_ADD_RANK(&ranks[key], (rank_t)1);
    if (index < KEY_COUNT) *LOCATE(sorted, index) = key;
  }
}

// Computes the checksum of the sorted keys, and counts those that are out of order. The host fills
// `sorted` with invalid keys before scatter_keys, so an element that was not written also counts.
KERNEL verify_sorted_keys(SEGMENTED(global const uint*, sorted), global ulong2* sums) {
  local ulong scratch[WORK_GROUP_SIZE];
  ulong checksum = 0;
  ulong error_count = 0;
  FOR_GROUP_RANGE(i, KEY_COUNT) {
    const uint key = *LOCATE(sorted, i);
    checksum += (i + 1) * key;
    error_count += key >= KEY_RANGE || (i > 0 && key < *LOCATE(sorted, i - 1));
  }
  store_group_sums(checksum, error_count, sums, scratch);
}
