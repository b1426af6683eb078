#include "IS/is.hpp"

#include "IS/launch_config.hpp"

namespace npb::is {
namespace {

/// The checksums are exact as doubles.
constexpr size_t checksum_modulus = pow2(48);
/// Keys are 8/3 times as dense at the middle of the range as on average, and a counter has 32 bits.
constexpr size_t max_log2_keys_per_value = 29;

ProblemSummary summarize(const Problem& problem) {
  const size_t key_count = get_global_key_count(problem);
  const size_t key_range = pow2(problem.get_count("log2_key_range"));
  const size_t iteration_count = problem.get_count("iterations");
  if (2 * iteration_count >= key_count || iteration_count >= key_range) {
    throw Error(ExitStatus::bad_input,
                "iterations ({}) must be less than half the number of keys ({}) and less than "
                "the key range ({}), since each one overwrites two keys with its number",
                iteration_count, key_count, key_range);
  }
  if (key_count / key_range > pow2(max_log2_keys_per_value)) {
    throw Error(ExitStatus::bad_input,
                "log2_keys may exceed log2_key_range by at most {}, since equal keys are "
                "counted in 32 bits; they are {} and {}",
                max_log2_keys_per_value, floor_log2(key_count), floor_log2(key_range));
  }
  return {std::to_string(key_count), iteration_count,
          static_cast<double>(iteration_count * key_count), "keys ranked"};
}

}  // namespace

Is::Is(const BenchmarkEnvironment& environment)
    : problem_(environment.problem),
      communicator_(environment.communicator),
      device_communicator_(environment.device_communicator),
      iteration_count_(problem_.get_count("iterations")),
      test_indices_(get_test_indices(problem_)) {
  clu::Context& context = environment.context;
  KeyLayout layout = configure_key_layout(environment);
  environment.enable_segmentation(layout.indices.count * sizeof(cl_uint));
  local_keys_ = buffers_.keys =
      context.declare_segmented_buffer<cl_uint>("keys", layout.indices.count);
  buffers_.test_indices = context.declare_buffer<cl_ulong>("test indices", test_indices_.size());
  buffers_.test_ranks =
      context.declare_buffer<cl_ulong>("test ranks", iteration_count_ * test_indices_.size());

  const size_t group_count = get_streaming_group_count(environment.device);
  const auto declare_common_program = [&](const KeyLayout& key_layout) {
    return &context.declare_program("IS/kernels/is_common.cl",
                                    {environment.get_default_work_group_size()},
                                    make_key_defines(problem_, key_layout));
  };
  clu::Program* program = declare_common_program(layout);
  generate_keys_ = program->declare_kernel("generate_keys", group_count);
  if (environment.decomposition.is_distributed()) {
    const DistributionConfig& distribution =
        distributed_ranker_.emplace(environment, layout, buffers_).get_config();
    // The remaining kernels process the keys that this part ranks.
    layout = distribution.ranked_layout;
    if (distribution.exchanges_keys()) program = declare_common_program(layout);
  }
  group_sums_ = context.declare_buffer<cl_ulong2>("group sums", group_count);
  verify_ranks_ = program->declare_kernel("verify_ranks", group_count);
  scatter_keys_ = program->declare_kernel("scatter_keys", group_count);
  verify_sorted_keys_ = program->declare_kernel("verify_sorted_keys", group_count);

  buffers_.ranks = context.declare_buffer<cl_uint>(
      "ranks", layout.get_key_range() * layout.get_words_per_rank());
  rank_keys_ = create_ranker(environment, layout, buffers_);
}

void Is::reset() {
  generate_keys_(local_keys_);
  if (distributed_ranker_) {
    // buffers_.test_indices stays zero. The test ranks that rank_keys_ records are then overwritten
    // with global ranks.
    distributed_ranker_->reset(test_indices_);
  } else {
    buffers_.test_indices.write(test_indices_);
  }
  buffers_.test_ranks.fill(0xff);
}

void Is::run_iterations(size_t iteration_count) const {
  if (distributed_ranker_) return distributed_ranker_->run_iterations(rank_keys_, iteration_count);
  for (cl_uint iteration = 1; iteration <= iteration_count; ++iteration) rank_keys_(iteration);
}

void Is::run() {
  run_iterations(iteration_count_);
  device_communicator_.allreduce_sum(buffers_.test_ranks);
}

Is::SumPair Is::allreduce_group_sums() const {
  std::vector<cl_ulong> totals(2);
  for (const cl_ulong2& sums : group_sums_.read()) {
    totals[0] += sums.s[0];
    totals[1] += sums.s[1];
  }
  totals = communicator_.allreduce_sum(totals);
  return {totals[0] % checksum_modulus, totals[1] % checksum_modulus};
}

std::vector<Check> Is::check_test_ranks() const {
  std::vector<Check> checks;
  if (!problem_.has_reference()) return checks;
  const std::vector<cl_ulong> ranks = buffers_.test_ranks.read();
  for (size_t iteration = 0; iteration < iteration_count_; ++iteration) {
    for (size_t test = 0; test < test_indices_.size(); ++test) {
      const double expected =
          problem_.class_data.at("test_ranks").at(test).get<double>() +
          problem_.class_data.at("rank_adjustments").at(iteration).at(test).get<double>();
      checks.push_back({fmt::format("test_ranks[{}][{}]", iteration, test),
                        {static_cast<double>(ranks[iteration * test_indices_.size() + test])},
                        {expected}});
    }
  }
  return checks;
}

VerificationResult Is::verify() {
  // The full verification: each part sorts the keys that it ranked. It needs no reference values,
  // so it also applies to class U.
  verify_ranks_(buffers_.ranks, group_sums_);
  const auto [rank_checksum, rank_error_count] = allreduce_group_sums();
  buffers_.work.fill(0xff);
  scatter_keys_(buffers_.keys, buffers_.ranks, buffers_.work);
  verify_sorted_keys_(buffers_.work, group_sums_);
  const auto [sorted_checksum, sorted_error_count] = allreduce_group_sums();

  SumPair checksums{rank_checksum, sorted_checksum};
  std::vector<Check> checks = check_test_ranks();
  if (distributed_ranker_) {
    // The checksum shows that the ranks of the parts were combined correctly.
    distributed_ranker_->checksum_global_ranks(group_sums_);
    checksums = allreduce_group_sums();
    distributed_ranker_->checksum_keys(group_sums_);
    checks.push_back({"rank_checksum",
                      {static_cast<double>(checksums[0])},
                      {static_cast<double>(allreduce_group_sums()[0])}});
  }
  checks.push_back(
      {"out_of_order", {static_cast<double>(rank_error_count + sorted_error_count)}, {0}});
  return {{{"rank_checksum", checksums[0]}, {"sorted_checksum", checksums[1]}}, std::move(checks)};
}

const BenchmarkDescriptor& get_descriptor() {
  using Kind = Parameter::Kind;
  static const BenchmarkDescriptor descriptor{"IS",
                                              "the ranking of integer keys",
                                              {{"log2_keys", Kind::integer, 4, 40},
                                               {"log2_key_range", Kind::integer, 4, 31},
                                               {"iterations", Kind::integer, 1, 100000}},
                                              summarize,
                                              create<Is>};
  return descriptor;
}

}  // namespace npb::is
