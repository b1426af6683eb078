#pragma once

#include <variant>

#include "IS/key_layout.hpp"
#include "common/clu/program.hpp"

namespace npb::is {

/// The launches of kernels/is_cpu_histograms.cl.
struct CpuHistogramConfig {
  size_t worker_count;  ///< each has its own histogram
  size_t slice_count;
  size_t work_word_count;  ///< of the buffer for the histograms, and later for the sorted keys
};

/// The launches of kernels/is_cpu_buckets.cl.
struct CpuBucketConfig {
  size_t worker_count;
  size_t bucket_count;
  size_t chunks_per_worker;
  size_t work_word_count;  ///< of the buffer for the low keys, and later for the sorted keys
};

using CpuRankerConfig = std::variant<CpuHistogramConfig, CpuBucketConfig>;

/// The launches of the GPU variant, whose layout is in kernels/buckets.clh.
struct GpuRankerConfig {
  size_t bucket_count;  ///< also the work-groups of rank_buckets
  size_t low_bits;
  size_t counter_bits;
  size_t keys_per_tile;
  size_t tile_count;  ///< also the work-groups of partition_keys
  clu::WorkGroupConfig partition_work_group;
  clu::WorkGroupConfig rank_work_group;
  /// Whether one work-item counts each segment. Otherwise a team of work-items does.
  bool has_short_segments;
  // Upper bounds, in bytes.
  size_t partition_local_memory_size;
  size_t rank_local_memory_size;
};

CpuRankerConfig configure_cpu_ranker(const LaunchInputs& inputs, const KeyLayout& layout);
GpuRankerConfig configure_gpu_ranker(const LaunchInputs& inputs, const KeyLayout& layout);

/// The work-groups of the kernels that serve both variants, each of which loops over a range.
size_t get_streaming_group_count(const clu::Device& device);

}  // namespace npb::is
