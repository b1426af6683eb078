#include "IS/distributed_ranker.hpp"

#include <numeric>
#include <utility>

#include "IS/launch_config.hpp"

namespace npb::is {

DistributedRanker::DistributedRanker(const BenchmarkEnvironment& environment,
                                     const KeyLayout& local_layout, RankingBuffers& buffers)
    : part_index_(environment.decomposition.get_part_index()),
      communicator_(environment.communicator),
      device_communicator_(environment.device_communicator),
      config_(configure_distribution(environment, local_layout)),
      buffers_(buffers),
      local_keys_(buffers.keys) {
  clu::Context& context = environment.context;
  const size_t part_count = environment.decomposition.get_part_count();
  const IndexRange values = config_.value_ranges[part_index_];
  global_ranks_ = context.declare_buffer<cl_uint>("global ranks",
                                                  values.count * local_layout.get_words_per_rank());
  if (config_.exchanges_keys()) {
    const SendPartition& last = config_.send_partitions.back();
    send_partitions_ = context.declare_buffer<SendPartition>("send partitions", part_count);
    send_counts_ = context.declare_buffer<cl_uint>("send counts", part_count);
    send_buffer_ = context.declare_buffer<cl_uint>("sent keys", last.offset + last.capacity);
    buffers.keys =
        context.declare_buffer<cl_uint>("received keys", config_.ranked_layout.indices.count);
  } else {
    received_ranks_ = context.declare_buffer<cl_uint>("received ranks", global_ranks_.size());
  }
  test_indices_ =
      context.declare_buffer<cl_ulong>("global test indices", buffers.test_indices.size());
  test_keys_ = context.declare_buffer<cl_uint>("test keys", test_indices_.size());

  clu::Program& program = context.declare_program(
      "IS/kernels/is_distributed.cl", {environment.get_default_work_group_size()},
      make_key_defines(environment.problem, local_layout) +
          clu::Defines{clu::make_origin_define("FIRST_VALUE", values.first),
                       {"VALUE_COUNT", values.count},
                       {"GLOBAL_KEY_COUNT", get_global_key_count(environment.problem)},
                       {"PART_COUNT", part_count}});
  const size_t group_count = get_streaming_group_count(environment.device);
  const size_t rank_bytes = global_ranks_.size_bytes();
  accumulate_ranks_ = program.declare_kernel("accumulate_ranks", group_count, {3 * rank_bytes});
  pack_keys_ = program.declare_kernel("pack_keys", group_count, {3 * local_keys_.size_bytes()});
  add_rank_offset_ = program.declare_kernel("add_rank_offset", group_count, {2 * rank_bytes});
  // For each test, these read an index or a key, and copy one element.
  const size_t test_bytes = test_indices_.size_bytes() + 2 * test_keys_.size_bytes();
  gather_test_keys_ = program.declare_kernel("gather_test_keys", 1, {test_bytes});
  gather_test_ranks_ = program.declare_kernel("gather_test_ranks", 1, {test_bytes});
  checksum_global_ranks_ = program.declare_kernel("checksum_global_ranks", group_count);
  checksum_keys_ = program.declare_kernel("checksum_keys", group_count);
}

void DistributedRanker::reset(const std::vector<cl_ulong>& test_indices) const {
  test_indices_.write(test_indices);
  if (config_.exchanges_keys()) send_partitions_.write(config_.send_partitions);
}

void DistributedRanker::run_iterations(const Ranker& rank_keys, size_t iteration_count) const {
  if (config_.exchanges_keys()) return run_with_key_exchange(rank_keys, iteration_count);
  run_with_table_reduction(rank_keys, iteration_count);
}

void DistributedRanker::checksum_global_ranks(const clu::Buffer<cl_ulong2>& sums) const {
  checksum_global_ranks_(global_ranks_, sums);
}

void DistributedRanker::checksum_keys(const clu::Buffer<cl_ulong2>& sums) const {
  checksum_keys_(local_keys_, sums);
}

void DistributedRanker::allreduce_test_keys() const {
  gather_test_keys_(local_keys_, test_indices_, test_keys_);
  device_communicator_.allreduce_sum(test_keys_);
}

void DistributedRanker::run_with_table_reduction(const Ranker& rank_keys,
                                                 size_t iteration_count) const {
  const size_t words_per_rank = config_.ranked_layout.get_words_per_rank();
  rank_keys(1);
  for (cl_uint iteration = 1; iteration <= iteration_count; ++iteration) {
    allreduce_test_keys();
    for (const size_t peer : device_communicator_.get_peer_ranks()) {
      const IndexRange values = config_.value_ranges[peer];
      device_communicator_.enqueue_send(
          peer, buffers_.ranks, {values.first * words_per_rank, values.count * words_per_rank});
      device_communicator_.post_receive(peer, received_ranks_, {0, global_ranks_.size()});
    }
    global_ranks_.fill(0);
    accumulate_ranks_(global_ranks_, buffers_.ranks,
                      cl_ulong{config_.value_ranges[part_index_].first});
    if (iteration < iteration_count) rank_keys(iteration + 1);
    for (const size_t peer : device_communicator_.get_peer_ranks()) {
      device_communicator_.receive(peer, received_ranks_, {0, global_ranks_.size()});
      accumulate_ranks_(global_ranks_, received_ranks_, cl_ulong{0});
    }
    gather_test_ranks_(global_ranks_, test_keys_, buffers_.test_ranks, iteration);
  }
}

std::vector<size_t> DistributedRanker::send_keys(cl_uint iteration) const {
  send_buffer_.fill(0);
  send_counts_.fill(0);
  pack_keys_(local_keys_, send_partitions_, send_buffer_, send_counts_, iteration);
  const std::vector<cl_uint> counts = send_counts_.read();
  for (size_t peer = 0; peer < counts.size(); ++peer) {
    const SendPartition& partition = config_.send_partitions[peer];
    if (counts[peer] > partition.capacity) {
      throw Error(ExitStatus::verification_failed,
                  "IS key exchange: {} keys for part {} exceed the send buffer's capacity of {}; "
                  "the keys do not follow the expected distribution",
                  counts[peer], peer, partition.capacity);
    }
    device_communicator_.enqueue_send_zero_copy(peer, send_buffer_,
                                                {partition.offset, partition.capacity});
    device_communicator_.post_receive(peer, buffers_.keys, config_.receive_ranges[peer]);
  }
  return communicator_.allreduce_sum<size_t>({counts.begin(), counts.end()});
}

void DistributedRanker::run_with_key_exchange(const Ranker& rank_keys,
                                              size_t iteration_count) const {
  const auto rank_received_keys = [&](cl_uint iteration, const std::vector<size_t>& counts) {
    const cl_ulong rank_offset = std::reduce(counts.data(), counts.data() + part_index_);
    const cl_ulong padding_count = config_.ranked_layout.indices.count - counts[part_index_];
    rank_keys(iteration);
    add_rank_offset_(global_ranks_, buffers_.ranks, rank_offset, padding_count);
    gather_test_ranks_(global_ranks_, test_keys_, buffers_.test_ranks, iteration);
  };
  std::vector<size_t> counts;
  for (cl_uint iteration = 1; iteration <= iteration_count; ++iteration) {
    const std::vector<size_t> previous_counts = std::exchange(counts, send_keys(iteration));
    if (iteration > 1) rank_received_keys(iteration - 1, previous_counts);
    for (size_t peer = 0; peer < counts.size(); ++peer)
      device_communicator_.receive(peer, buffers_.keys, config_.receive_ranges[peer]);
    allreduce_test_keys();
    device_communicator_.finish();
  }
  rank_received_keys(static_cast<cl_uint>(iteration_count), counts);
}

}  // namespace npb::is
