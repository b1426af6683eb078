#include "IS/launch_config.hpp"

#include "IS/kernels/is_layout.h"

namespace npb::is {
namespace {

constexpr TunableInfo rank_group_tunable{
    "rank_work_group_size", "The work-group size of the kernel that counts and ranks a bucket.",
    "rank_group"};
constexpr TunableInfo partition_group_tunable{
    "partition_work_group_size",
    "The work-group size of the kernel that sorts a tile of keys by bucket.", "partition_group"};
constexpr TunableInfo bucket_count_tunable{
    "bucket_count",
    "The number of buckets into which the key range is divided. With more buckets, each has a "
    "smaller histogram and its keys are read in shorter segments.",
    "buckets"};
constexpr TunableInfo counter_bits_tunable{
    "counter_bits",
    "The width in bits of a bucket's counters in local memory. With 0, the counters are in global "
    "memory."};
constexpr TunableInfo keys_per_item_tunable{
    "keys_per_item",
    "The number of keys that a work-item of the partition kernel keeps in registers. A tile has "
    "this many keys for each work-item."};

constexpr TunableInfo cpu_bucket_count_tunable{"cpu_bucket_count",
                                               "The number of buckets into which the keys are "
                                               "partitioned. With more buckets, each has a smaller "
                                               "histogram. With 1, there is no partition, and each "
                                               "core has a histogram of the whole key range."};

/// More ranges than compute units balance the load, and hide a GPU's memory latency.
constexpr size_t streaming_groups_per_compute_unit = 8;
constexpr size_t slices_per_compute_unit = 4;

/// With more buckets than this, the segments are so short that loading them limits the speed.
constexpr size_t max_efficient_bucket_count = 1024;
constexpr size_t max_bucket_count = 4096;
/// The ranks are scanned four at a time, and local counters are cleared 16 bytes at a time.
constexpr size_t min_values_per_bucket = 4;
constexpr size_t min_histogram_size = 16;
/// Keys are 8/3 times as dense at the middle of the range as on average. With at most this mean
/// count, an 8-bit counter is then 18 standard deviations from an overflow.
constexpr size_t max_mean_8_bit_count = 32;
/// One work-item loads this many 16-bit low keys at once. Longer segments are counted by teams.
constexpr size_t max_short_segment_length = 16;

/// A work-item loads its keys four at a time.
constexpr size_t min_keys_per_item = 4;
constexpr size_t max_keys_per_item = 64;
constexpr size_t preferred_keys_per_item = 32;
/// The registers that a work-item of partition_keys needs besides one for each key.
constexpr size_t partition_overhead_register_count = 16;
/// The registers that a work-item of rank_buckets needs.
constexpr size_t rank_register_count = 32;

size_t compute_histogram_size(const KeyLayout& layout, size_t bucket_count, size_t counter_bits) {
  return counter_bits / 8 * layout.get_key_range() / bucket_count;
}

size_t compute_rank_local_memory(const KeyLayout& layout, size_t bucket_count, size_t counter_bits,
                                 size_t work_group_size) {
  return compute_histogram_size(layout, bucket_count, counter_bits) +
         RANKING_SCRATCH_SIZE(work_group_size);
}

/// The sorted tile, a write offset for each bucket, and the scratch arrays.
size_t compute_partition_local_memory(const KeyLayout& layout, size_t bucket_count,
                                      size_t keys_per_tile, size_t work_group_size) {
  return keys_per_tile * LOW_KEY_SIZE(layout.key_bits - floor_log2(bucket_count)) +
         bucket_count * sizeof(cl_uint) + PARTITION_SCRATCH_SIZE(work_group_size);
}

/// The sizes of the GPU variant that fit a device.
struct BucketLimits {
  const clu::Device& device;
  const KeyLayout& layout;
  size_t rank_group_size;

  [[nodiscard]] bool allows_histogram(size_t bucket_count, size_t counter_bits) const {
    const bool is_likely_to_overflow =
        counter_bits == 8 && layout.indices.count > max_mean_8_bit_count * layout.get_key_range();
    return !is_likely_to_overflow &&
           compute_rank_local_memory(layout, bucket_count, counter_bits, rank_group_size) <=
               device.local_memory_size;
  }

  /// The 16-bit bucket offsets of a tile may take at most one byte for each of its keys.
  [[nodiscard]] bool allows_tile(size_t bucket_count, size_t keys_per_item,
                                 size_t work_group_size) const {
    const size_t keys_per_tile = keys_per_item * work_group_size;
    return keys_per_tile <= MAX_KEYS_PER_TILE &&
           keys_per_tile >= bucket_count * sizeof(cl_ushort) &&
           compute_partition_local_memory(layout, bucket_count, keys_per_tile, work_group_size) <=
               device.local_memory_size;
  }
};

struct BucketDefaults {
  size_t bucket_count;
  size_t partition_group_size;
};

/// Prefers the fewest buckets that occupy all the compute units and let two histograms fit into the
/// local memory of one, since more buckets only shorten the segments. If the segments are short
/// even then, one histogram of 16-bit counters may fill the local memory, and the tiles are larger.
BucketDefaults compute_bucket_defaults(const BucketLimits& limits) {
  size_t count = std::bit_ceil(limits.device.compute_unit_count);
  while (count < limits.layout.get_key_range() && !limits.allows_histogram(count / 2 + 1, 32))
    count *= 2;
  if (count <= max_efficient_bucket_count) return {count, 512};
  while (count > max_efficient_bucket_count && limits.allows_histogram(count / 2, 16)) count /= 2;
  return {count, 1024};
}

/// The number of work-groups whose registers fit into a compute unit.
size_t count_resident_groups(const clu::Device& device, size_t work_group_size,
                             size_t registers_per_item) {
  return std::max<size_t>(
      1, device.architecture.registers_per_compute_unit / (work_group_size * registers_per_item));
}

size_t choose_cpu_bucket_count(const LaunchInputs& inputs, const KeyLayout& layout) {
  // Private histograms are faster while they fit into a shared cache of this size, or each into its
  // core's.
  constexpr size_t shared_cache_size = pow2(25);
  constexpr size_t core_cache_size = pow2(20);
  // The four-byte counters of a bucket of this many values fit into a core's cache.
  constexpr size_t preferred_values_per_bucket = pow2(14);
  constexpr size_t max_values_per_bucket = pow2(16);  // a low key has 16 bits
  // The ends of more lists than this are evicted from the L1 cache.
  constexpr size_t max_cached_bucket_count = 512;
  // NPB's key is the sum of four uniform numbers, so four evenly spaced buckets always have the
  // same total.
  constexpr size_t buckets_per_worker = 4;
  const size_t key_range = layout.get_key_range();
  const size_t worker_count = inputs.device.compute_unit_count;
  const size_t preferred_count = std::max(
      {std::min(key_range / preferred_values_per_bucket, max_cached_bucket_count),
       std::bit_ceil(buckets_per_worker * worker_count), key_range / max_values_per_bucket});
  // The partial chunks must not outweigh the keys.
  const bool has_enough_keys =
      worker_count * preferred_count * KEYS_PER_CHUNK <= layout.indices.count;
  const bool are_histograms_cached =
      key_range <= core_cache_size || worker_count * key_range <= shared_cache_size;
  return inputs.tuning.choose(
      cpu_bucket_count_tunable,
      list_powers_of_two(1, std::min(key_range / KEY_BLOCK_SIZE, 4 * preferred_count)),
      !are_histograms_cached && has_enough_keys ? preferred_count : 1,
      [&](size_t count) { return count == 1 || count * max_values_per_bucket >= key_range; });
}

CpuBucketConfig configure_cpu_buckets(const LaunchInputs& inputs, const KeyLayout& layout,
                                      size_t bucket_count) {
  const size_t key_count = layout.indices.count;
  const size_t worker_count = inputs.device.compute_unit_count;
  const size_t keys_per_worker = round_up(ceil_div(key_count, worker_count), KEY_BLOCK_SIZE);
  const size_t chunks_per_worker = keys_per_worker / KEYS_PER_CHUNK + bucket_count;
  const size_t low_key_size = worker_count * chunks_per_worker * KEYS_PER_CHUNK * sizeof(cl_ushort);
  return {worker_count, bucket_count, chunks_per_worker,
          std::max(key_count, low_key_size / sizeof(cl_uint))};
}

CpuHistogramConfig configure_cpu_histograms(const LaunchInputs& inputs, const KeyLayout& layout) {
  const size_t key_count = layout.indices.count;
  const size_t histogram_size = layout.get_key_range() * sizeof(cl_uchar);
  const size_t unit_count = inputs.device.compute_unit_count;
  // The histograms are limited to the memory that the sorted keys need anyway.
  const size_t worker_count =
      std::clamp<size_t>(key_count * sizeof(cl_uint) / histogram_size, 1, unit_count);
  return {.worker_count = worker_count,
          .slice_count = std::min(std::bit_ceil(slices_per_compute_unit * unit_count),
                                  layout.get_key_range() / KEY_BLOCK_SIZE),
          .work_word_count = std::max(key_count, worker_count * histogram_size / sizeof(cl_uint))};
}

}  // namespace

CpuRankerConfig configure_cpu_ranker(const LaunchInputs& inputs, const KeyLayout& layout) {
  const size_t bucket_count = choose_cpu_bucket_count(inputs, layout);
  if (bucket_count == 1) return configure_cpu_histograms(inputs, layout);
  return configure_cpu_buckets(inputs, layout, bucket_count);
}

GpuRankerConfig configure_gpu_ranker(const LaunchInputs& inputs, const KeyLayout& layout) {
  const clu::Device& device = inputs.device;
  Tuning& tuning = inputs.tuning;
  const size_t key_range = layout.get_key_range();
  const size_t rank_group_size = inputs.choose_work_group_size(rank_group_tunable, 1024);
  const BucketLimits limits{device, layout, rank_group_size};
  const BucketDefaults defaults = compute_bucket_defaults(limits);
  const size_t partition_group_size =
      inputs.choose_work_group_size(partition_group_tunable, defaults.partition_group_size);

  const std::vector<size_t> key_counts = list_powers_of_two(min_keys_per_item, max_keys_per_item);
  const size_t bucket_count = tuning.choose(
      bucket_count_tunable,
      list_powers_of_two(1, std::min(key_range / min_values_per_bucket, max_bucket_count)),
      defaults.bucket_count, [&](size_t count) {
        return std::ranges::any_of(key_counts, [&](size_t key_count) {
          return limits.allows_tile(count, key_count, partition_group_size);
        });
      });
  const size_t counter_bits =
      tuning.choose(counter_bits_tunable, {0, 8, 16, 32}, 32, [&](size_t bits) {
        return bits == 0 ||
               (compute_histogram_size(layout, bucket_count, bits) >= min_histogram_size &&
                limits.allows_histogram(bucket_count, bits));
      });
  // A small problem has smaller tiles, so that every compute unit gets one.
  const size_t keys_per_item = tuning.choose(
      keys_per_item_tunable, key_counts,
      std::min(layout.indices.count / (device.compute_unit_count * partition_group_size),
               preferred_keys_per_item),
      [&](size_t count) { return limits.allows_tile(bucket_count, count, partition_group_size); });

  const size_t keys_per_tile = keys_per_item * partition_group_size;
  const size_t resident_partition_group_count = count_resident_groups(
      device, partition_group_size, keys_per_item + partition_overhead_register_count);
  const size_t resident_rank_group_count =
      std::clamp<size_t>(device.architecture.local_memory_per_compute_unit /
                             (compute_histogram_size(layout, bucket_count, counter_bits) + 1),
                         1, count_resident_groups(device, rank_group_size, rank_register_count));
  return {.bucket_count = bucket_count,
          .low_bits = floor_log2(key_range / bucket_count),
          .counter_bits = counter_bits,
          .keys_per_tile = keys_per_tile,
          .tile_count = ceil_div(layout.indices.count, keys_per_tile),
          .partition_work_group = {partition_group_size, resident_partition_group_count},
          .rank_work_group = {rank_group_size, resident_rank_group_count},
          .has_short_segments = keys_per_tile <= bucket_count * max_short_segment_length,
          .partition_local_memory_size = compute_partition_local_memory(
              layout, bucket_count, keys_per_tile, partition_group_size),
          .rank_local_memory_size =
              compute_rank_local_memory(layout, bucket_count, counter_bits, rank_group_size)};
}

size_t get_streaming_group_count(const clu::Device& device) {
  return streaming_groups_per_compute_unit * device.compute_unit_count;
}

}  // namespace npb::is
