#include "EP/launch_config.hpp"

namespace npb::ep {
namespace {

constexpr TunableInfo lanes_tunable{
    "lanes", "The number of doubles in a SIMD vector. Each lane generates another range of pairs."};
constexpr TunableInfo work_group_size_tunable{
    "work_group_size", "The work-group size of the kernels that generate and sum the pairs.",
    "group"};
constexpr TunableInfo groups_per_compute_unit_tunable{
    "groups_per_compute_unit",
    "The approximate number of work-groups in the launch for each compute unit. More work-groups "
    "balance the load better, and each has a fixed cost to skip ahead in the random stream.",
    "groups_per_unit"};

/// With several parts, the pairs are divided into this many equal blocks, and a part gets complete
/// blocks. It is a power of two, so that the size of a block is one too.
constexpr size_t distribution_block_count = 4096;
/// Where the problem is large enough, a lane has at least this many pairs, which amortizes the
/// skip-ahead.
constexpr size_t preferred_min_pairs_per_lane = 64;
/// The kernel counts a lane's pairs in 32 bits.
constexpr size_t max_pairs_per_lane = pow2(30);

struct GroupShape {
  size_t work_group_size;
  size_t lane_count;
};

GroupShape choose_cpu_group_shape(const LaunchInputs& inputs) {
  // A pair is one long chain of dependent operations. A vector that spans several registers
  // interleaves independent chains, which hides their latency.
  constexpr size_t registers_per_vector = 4;
  return {
      .work_group_size = 1,
      .lane_count = inputs.tuning.choose(lanes_tunable, list_powers_of_two(1, 16),
                                         registers_per_vector * inputs.device.native_vector_width)};
}

GroupShape choose_gpu_group_shape(const LaunchInputs& inputs) {
  return {.work_group_size = inputs.choose_work_group_size(work_group_size_tunable, 256),
          .lane_count = 1};
}

/// A display driver's watchdog resets a GPU whose kernel runs for more than about 0.6 s. At the
/// lowest rates of double precision, with and without fast units, these launches take about 0.1 s.
size_t get_max_pairs_per_launch(const clu::Device& device) {
  if (device.runs_groups_as_threads()) return SIZE_MAX;
  return std::bit_floor(device.compute_unit_count *
                        pow2(device.architecture.has_fast_fp64 ? 27 : 22));
}

}  // namespace

LaunchConfig configure_launch(const LaunchInputs& inputs) {
  const comm::Decomposition& decomposition = inputs.decomposition;
  const size_t global_pair_count = pow2(inputs.problem.get_count("log2_pairs"));
  const size_t block_size = decomposition.is_distributed()
                                ? ceil_div(global_pair_count, distribution_block_count)
                                : global_pair_count;
  const IndexRange pairs = decomposition.split("the pair count", global_pair_count,
                                               block_size)[decomposition.get_part_index()];

  const GroupShape shape =
      inputs.select_variant(choose_cpu_group_shape, choose_gpu_group_shape, inputs);
  const size_t lanes_per_group = shape.work_group_size * shape.lane_count;
  const size_t groups_per_compute_unit =
      inputs.tuning.choose(groups_per_compute_unit_tunable, list_powers_of_two(4, 256), 64);
  const size_t target_group_count =
      std::bit_floor(groups_per_compute_unit * inputs.device.compute_unit_count);

  const size_t pairs_per_launch = std::min(pairs.count, get_max_pairs_per_launch(inputs.device));
  const size_t min_pairs_per_lane =
      std::clamp<size_t>(pairs.count / lanes_per_group, 1, preferred_min_pairs_per_lane);
  const size_t target_pairs_per_lane =
      std::clamp(pairs_per_launch / (target_group_count * lanes_per_group), min_pairs_per_lane,
                 max_pairs_per_lane);
  // A power of two up to block_size divides pairs.count, so no lane has an incomplete range.
  const size_t pairs_per_lane = std::min(block_size, std::bit_floor(target_pairs_per_lane));
  const size_t launch_count = ceil_div(pairs.count, pairs_per_launch);
  return {.pairs = pairs,
          .lane_count = shape.lane_count,
          .work_group_size = shape.work_group_size,
          .pairs_per_lane = pairs_per_lane,
          .group_count = ceil_div(pairs.count, launch_count * pairs_per_lane * lanes_per_group),
          .launch_count = launch_count};
}

}  // namespace npb::ep
