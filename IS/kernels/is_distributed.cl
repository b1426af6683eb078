// The kernels that combine the ranks of several parts. IS/distributed_ranker.hpp describes the two
// methods: the reduction of rank tables, and the exchange of keys.
//
// Layout, besides that of keys.clh, which describes the keys that this part generated:
//   global_ranks[VALUE_COUNT]  the ranks, among the keys of all parts, of this part's values
//   partitions[PART_COUNT]     the regions of send_buffer, ordered by first_value
//   send_buffer                | keys for part 0, zeros | keys for part 1, zeros | ...
//                              Each key is relative to the first_value of its partition.
// Defines, besides those of keys.clh:
//   FIRST_VALUE, VALUE_COUNT  the key values that this part owns
//   GLOBAL_KEY_COUNT          the keys of all parts
//   PART_COUNT
// Synchronization: barriers within a work-group. The work-groups of pack_keys reserve their ranges
// of send_buffer with atomics. Any number of work-groups may be launched.

#include "IS/kernels/verification.clh"

// Adds the ranks of this part's values among the keys of one part, which start at ranks[first].
KERNEL accumulate_ranks(global rank_t* restrict global_ranks, global const rank_t* restrict ranks,
                        ulong first) {
  FOR_GROUP_RANGE(v, VALUE_COUNT) global_ranks[v] += ranks[first + v];
}

// A binary search for the part that owns the value `key`.
INLINE uint find_owner(global const send_partition* partitions, uint key) {
  uint part = 0;
  for (uint step = 1U << (31 - clz((uint)PART_COUNT)); step > 0; step /= 2)
    if (part + step < PART_COUNT && partitions[part + step].first_value <= key) part += step;
  return part;
}

// Copies each key to the partition of its owner. send_counts[PART_COUNT] must start at zero. Keys
// beyond a partition's capacity are counted but not stored, and the host reports them as an error.
KERNEL pack_keys(global uint* keys, global const send_partition* partitions,
                 global uint* send_buffer, global uint* send_counts, uint iteration) {
  local uint write_offsets[PART_COUNT];
  const uint item = get_local_id(0);
  if (item == 0) {
    const ulong first = FIRST_IN_GROUP_RANGE(KEY_COUNT);
    overwrite_keys(keys, first,
                   min(first + GROUP_RANGE_SIZE(KEY_COUNT, get_num_groups(0)), (ulong)KEY_COUNT),
                   iteration);
  }
  for (uint part = item; part < PART_COUNT; part += WORK_GROUP_SIZE) write_offsets[part] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  FOR_GROUP_RANGE(i, KEY_COUNT) atomic_inc(&write_offsets[find_owner(partitions, keys[i])]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint part = item; part < PART_COUNT; part += WORK_GROUP_SIZE)
    write_offsets[part] = atomic_add(&send_counts[part], write_offsets[part]);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_GROUP_RANGE(i, KEY_COUNT) {
    const uint part = find_owner(partitions, keys[i]);
    const uint index = atomic_inc(&write_offsets[part]);
    if (index < partitions[part].capacity)
      send_buffer[partitions[part].offset + index] = keys[i] - partitions[part].first_value;
  }
}

// Converts the ranks among the received keys to global ranks. Lower parts received `rank_offset`
// keys. The messages were padded with `padding_count` zeros, which were ranked as keys.
KERNEL add_rank_offset(global rank_t* restrict global_ranks, global const rank_t* restrict ranks,
                       ulong rank_offset, ulong padding_count) {
  FOR_GROUP_RANGE(v, VALUE_COUNT)
    global_ranks[v] = rank_offset + (v == 0 ? 0 : ranks[v] - padding_count);
}

// The two gather kernels store zero for what another part owns, so a sum over the parts completes
// their output.
KERNEL gather_test_keys(global const uint* keys, global const ulong* test_indices,
                        global uint* test_keys) {
  FOR_GROUP_RANGE(test, TEST_COUNT) {
    const ulong i = test_indices[test] - FIRST_KEY_INDEX;
    test_keys[test] = i < KEY_COUNT ? keys[i] : 0;
  }
}

KERNEL gather_test_ranks(global const rank_t* global_ranks, global const uint* test_keys,
                         global ulong* test_ranks, uint iteration) {
  FOR_GROUP_RANGE(test, TEST_COUNT) {
    const ulong v = test_keys[test] - (ulong)FIRST_VALUE;
    test_ranks[(iteration - 1) * TEST_COUNT + test] = v < VALUE_COUNT ? global_ranks[v] : 0;
  }
}

// 1 + 2 + ... + k, modulo 2^64.
INLINE ulong compute_triangular_number(ulong k) {
  return k % 2 == 0 ? k / 2 * (k + 1) : (k + 1) / 2 * k;
}

// Computes the checksum of the ranks from the keys alone: a key adds 1 to the rank of every greater
// value.
KERNEL checksum_keys(global const uint* keys, global ulong2* sums) {
  local ulong scratch[WORK_GROUP_SIZE];
  ulong rank_checksum = 0;
  FOR_GROUP_RANGE(i, KEY_COUNT) {
    rank_checksum +=
        compute_triangular_number(KEY_RANGE) - compute_triangular_number(keys[i] + 1UL);
  }
  store_group_sums(rank_checksum, 0, sums, scratch);
}

// Computes the checksums of the ranks and of the sorted keys. In sorted order, each value above 0
// adds 1 to every key from its rank on.
KERNEL checksum_global_ranks(global const rank_t* global_ranks, global ulong2* sums) {
  local ulong scratch[WORK_GROUP_SIZE];
  ulong rank_checksum = 0;
  ulong sorted_checksum = 0;
  FOR_GROUP_RANGE(v, VALUE_COUNT) {
    rank_checksum += (FIRST_VALUE + v + 1) * global_ranks[v];
    if (FIRST_VALUE + v > 0) {
      sorted_checksum +=
          compute_triangular_number(GLOBAL_KEY_COUNT) - compute_triangular_number(global_ranks[v]);
    }
  }
  store_group_sums(rank_checksum, sorted_checksum, sums, scratch);
}
