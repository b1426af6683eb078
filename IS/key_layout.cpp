#include "IS/key_layout.hpp"

#include "IS/kernels/is_layout.h"

namespace npb::is {
namespace {

constexpr TunableInfo rank_bits_tunable{
    "rank_bits", "The width of a rank in bits. Problems with 2^32 keys or more require 64."};

}  // namespace

size_t get_global_key_count(const Problem& problem) { return pow2(problem.get_count("log2_keys")); }

std::vector<cl_ulong> get_test_indices(const Problem& problem) {
  return problem.class_data.value("test_indices", std::vector<cl_ulong>{0});
}

std::vector<IndexRange> split_keys(const LaunchInputs& inputs) {
  return inputs.decomposition.split("the key count", get_global_key_count(inputs.problem),
                                    KEY_BLOCK_SIZE);
}

KeyLayout configure_key_layout(const LaunchInputs& inputs) {
  const size_t rank_bits = inputs.tuning.choose(rank_bits_tunable, {32, 64}, 32, [&](size_t bits) {
    return inputs.problem.get_count("log2_keys") < bits;
  });
  return {split_keys(inputs)[inputs.decomposition.get_part_index()],
          inputs.problem.get_count("log2_key_range"), rank_bits};
}

clu::Defines make_key_defines(const Problem& problem, const KeyLayout& layout) {
  return {{"SEED", problem.class_data.at("seed").get<size_t>()},
          {"ITERATION_COUNT", problem.get_count("iterations")},
          {"TEST_COUNT", get_test_indices(problem).size()},
          clu::make_origin_define("FIRST_KEY_INDEX", layout.indices.first),
          {"KEY_COUNT", layout.indices.count},
          {"KEY_BITS", layout.key_bits},
          {"RANK_BITS", layout.rank_bits}};
}

}  // namespace npb::is
