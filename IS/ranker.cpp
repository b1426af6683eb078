#include "IS/ranker.hpp"

#include "IS/kernels/is_layout.h"
#include "IS/launch_config.hpp"

namespace npb::is {
namespace {

Ranker declare_cpu_kernels(const BenchmarkEnvironment& environment, const KeyLayout& layout,
                           const CpuHistogramConfig& config, RankingBuffers& buffers) {
  clu::Context& context = environment.context;
  buffers.work = context.declare_buffer<cl_uint>("work", config.work_word_count);
  const auto slice_totals =
      context.declare_buffer<cl_ulong>("slice totals", config.worker_count * config.slice_count);

  clu::Program& program = context.declare_program(
      "IS/kernels/is_cpu_histograms.cl", {1},
      make_key_defines(environment.problem, layout) +
          clu::Defines{{"WORKER_COUNT", config.worker_count}, {"SLICE_COUNT", config.slice_count}});
  const clu::Kernel count_keys =
      program.declare_kernel("count_keys", config.worker_count, {buffers.keys.size_bytes()});
  const clu::Kernel rank_slices =
      program.declare_kernel("rank_slices", config.slice_count, {buffers.ranks.size_bytes()});

  return [=](cl_uint iteration) {
    buffers.ranks.fill(0);
    count_keys(buffers.keys, buffers.work, buffers.ranks, slice_totals, iteration);
    rank_slices(buffers.keys, buffers.work, buffers.ranks, slice_totals, buffers.test_indices,
                buffers.test_ranks, iteration);
  };
}

Ranker declare_cpu_kernels(const BenchmarkEnvironment& environment, const KeyLayout& layout,
                           const CpuBucketConfig& config, RankingBuffers& buffers) {
  clu::Context& context = environment.context;
  const size_t worker_count = config.worker_count;
  buffers.work = context.declare_buffer<cl_uint>("work", config.work_word_count);
  const auto previous_chunks =
      context.declare_buffer<cl_uint>("previous chunks", worker_count * config.chunks_per_worker);
  const auto list_ends =
      context.declare_buffer<cl_ulong>("list ends", worker_count * config.bucket_count);
  const auto key_offsets =
      context.declare_buffer<cl_ulong>("key offsets", worker_count * (config.bucket_count + 1));

  clu::Program& program = context.declare_program(
      "IS/kernels/is_cpu_buckets.cl", {1},
      make_key_defines(environment.problem, layout) +
          clu::Defines{{"WORKER_COUNT", worker_count},
                       {"LOW_BITS", layout.key_bits - floor_log2(config.bucket_count)},
                       {"CHUNKS_PER_WORKER", config.chunks_per_worker}});
  const size_t low_key_bytes = layout.indices.count * sizeof(cl_ushort);
  const clu::Kernel partition_keys = program.declare_kernel(
      "partition_keys", worker_count, {buffers.keys.size_bytes() + low_key_bytes});
  const clu::Kernel rank_buckets = program.declare_kernel(
      "rank_buckets", worker_count, {low_key_bytes + buffers.ranks.size_bytes()});

  return [=](cl_uint iteration) {
    partition_keys(buffers.keys, buffers.work, previous_chunks, list_ends, key_offsets, iteration);
    rank_buckets(buffers.keys, buffers.work, previous_chunks, list_ends, key_offsets, buffers.ranks,
                 buffers.test_indices, buffers.test_ranks, iteration);
  };
}

Ranker create_cpu_ranker(const BenchmarkEnvironment& environment, const KeyLayout& layout,
                         RankingBuffers& buffers) {
  return std::visit(
      [&](const auto& config) { return declare_cpu_kernels(environment, layout, config, buffers); },
      configure_cpu_ranker(environment, layout));
}

/// Sorts the low keys of each segment, which partition_keys stores in any order.
template <class LowKey>
void sort_segments(std::span<LowKey> low_keys, std::span<const cl_ushort> bucket_offsets,
                   const GpuRankerConfig& config) {
  for (size_t tile = 0; tile < config.tile_count; ++tile) {
    const std::span<const cl_ushort> offsets =
        bucket_offsets.subspan(tile * (config.bucket_count + 1));
    for (size_t bucket = 0; bucket < config.bucket_count; ++bucket) {
      const size_t begin = tile * config.keys_per_tile + offsets[bucket];
      const size_t end = tile * config.keys_per_tile + offsets[bucket + 1];
      // A faulty kernel can store any offsets.
      if (begin < end && end <= low_keys.size())
        std::ranges::sort(low_keys.subspan(begin, end - begin));
    }
  }
}

Ranker create_gpu_ranker(const BenchmarkEnvironment& environment, const KeyLayout& layout,
                         RankingBuffers& buffers) {
  const GpuRankerConfig config = configure_gpu_ranker(environment, layout);
  clu::Context& context = environment.context;
  buffers.work = context.declare_segmented_buffer<cl_uint>("work", layout.indices.count);
  const auto bucket_offsets = context.declare_buffer<cl_ushort>(
      "bucket offsets", config.tile_count * (config.bucket_count + 1));

  const clu::Defines defines =
      make_key_defines(environment.problem, layout) +
      clu::Defines{{"LOW_BITS", config.low_bits}, {"KEYS_PER_TILE", config.keys_per_tile}};
  clu::Program& partition_program = context.declare_program("IS/kernels/is_gpu_partition.cl",
                                                            config.partition_work_group, defines);
  clu::Program& rank_program = context.declare_program(
      config.has_short_segments ? "IS/kernels/is_gpu_rank_short_segments.cl"
                                : "IS/kernels/is_gpu_rank_long_segments.cl",
      config.rank_work_group,
      defines + clu::Defines{{"COUNTER_BITS", config.counter_bits},
                             {"LOG2_WORK_GROUP_SIZE", floor_log2(config.rank_work_group.size)}});

  const size_t low_key_bytes = layout.indices.count * LOW_KEY_SIZE(config.low_bits);
  const clu::Kernel partition_keys = partition_program.declare_kernel(
      "partition_keys", config.tile_count, {buffers.keys.size_bytes() + low_key_bytes});
  partition_keys.set_canonicalizer([=, work = buffers.work](clu::LaunchOutputs& outputs) {
    const std::span<const cl_ushort> offsets = outputs.get_elements<cl_ushort>(bucket_offsets);
    if (LOW_KEY_SIZE(config.low_bits) == sizeof(cl_ushort)) {
      sort_segments(outputs.get_elements<cl_ushort>(work), offsets, config);
    } else {
      sort_segments(outputs.get_elements<cl_uint>(work), offsets, config);
    }
  });
  const clu::Kernel rank_buckets = rank_program.declare_kernel(
      "rank_buckets", config.bucket_count, {low_key_bytes + buffers.ranks.size_bytes()});

  return [=](cl_uint iteration) {
    partition_keys(buffers.keys, buffers.work, bucket_offsets, iteration);
    rank_buckets(buffers.keys, buffers.work, bucket_offsets, buffers.ranks, buffers.test_indices,
                 buffers.test_ranks, iteration);
  };
}

}  // namespace

Ranker create_ranker(const BenchmarkEnvironment& environment, const KeyLayout& layout,
                     RankingBuffers& buffers) {
  return environment.select_variant(create_cpu_ranker, create_gpu_ranker, environment, layout,
                                    buffers);
}

}  // namespace npb::is
