#include "IS/is.hpp"

#include <random>

#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using IsKeys = std::vector<cl_uint>;

IsKeys generate_is_keys(size_t log2_keys, size_t log2_key_range) {
  Generator generator(314159265);
  IsKeys keys(pow2(log2_keys));
  for (cl_uint& key : keys) {
    double sum = 0;
    for (int k = 0; k < 4; ++k) sum += generator.next();
    key = static_cast<cl_uint>(std::ldexp(sum, static_cast<int>(log2_key_range) - 2));
  }
  return keys;
}

size_t compute_is_checksum(const IsKeys& values) {
  size_t sum = 0;
  for (size_t i = 0; i < values.size(); ++i) sum += (i + 1) * values[i];
  return sum % pow2(48);
}

Json compute_is_results(IsKeys keys, size_t key_range, cl_uint iteration_count) {
  for (cl_uint t = 1; t <= iteration_count; ++t) {
    keys[t] = t;
    keys[t + iteration_count] = static_cast<cl_uint>(key_range - t);
  }
  std::ranges::sort(keys);
  IsKeys ranks(key_range);
  for (cl_uint v = 0; v < key_range; ++v) {
    ranks[v] = static_cast<cl_uint>(std::ranges::lower_bound(keys, v) - keys.begin());
  }
  return {{"rank_checksum", compute_is_checksum(ranks)},
          {"sorted_checksum", compute_is_checksum(keys)}};
}

const is::RankingBuffers& get_is_buffers(const BenchmarkInstance& instance) {
  return dynamic_cast<is::Is&>(*instance.benchmark).get_buffers();
}

FOR_EACH_VARIANT(Is);

TEST_P(Is, MatchesReferenceValues) {
  const Json expected = load_checkpoints("kernels", "is");
  const auto instance = create_initialized_instance(is::get_descriptor(), "S" + variant());
  const IsKeys keys = get_is_buffers(*instance).keys.read();
  EXPECT_EQ(Json(IsKeys(keys.begin(), keys.begin() + 16)), expected["first_keys"]);
  EXPECT_EQ(compute_is_checksum(keys), expected["key_checksum"]);

  instance->benchmark->run();
  const IsKeys ranks = get_is_buffers(*instance).ranks.read();
  for (size_t i = 0; i < expected["probe_values"].size(); ++i) {
    EXPECT_EQ(ranks.at(expected["probe_values"][i]), expected["probe_ranks"][i]);
  }
  const Json results = instance->benchmark->verify().results;
  EXPECT_EQ(results["rank_checksum"], expected["rank_checksum"]);
  EXPECT_EQ(results["sorted_checksum"], expected["sorted_checksum"]);
}

TEST_P(Is, MatchesSortingForEdgeCaseSizes) {
  struct Case {
    size_t log2_keys, log2_key_range;
    cl_uint iteration_count;
    std::string gpu_settings;
  };
  for (const Case& c :
       {Case{4, 4, 7, ""}, Case{18, 4, 3, ""}, Case{7, 17, 40, ""},
        Case{12, 10, 700, "--set partition_work_group_size=16 --set keys_per_item=4"},
        // The low keys have 32 bits, and are counted in global memory.
        Case{15, 21, 2, "--set bucket_count=2"}}) {
    const std::string command = fmt::format(
        "npb-is --problem log2_keys={} --problem log2_key_range={} --problem iterations={} "
        "--set rank_bits={}{} {}",
        c.log2_keys, c.log2_key_range, c.iteration_count, c.log2_keys % 2 == 0 ? 32 : 64, variant(),
        GetParam() == "gpu" ? c.gpu_settings : "");
    EXPECT_EQ(run_and_parse_report(command)["results"],
              compute_is_results(generate_is_keys(c.log2_keys, c.log2_key_range),
                                 pow2(c.log2_key_range), c.iteration_count))
        << command;
  }
}

void expect_ranks_of_any_distribution(const std::string& options) {
  const auto instance = create_initialized_instance(is::get_descriptor(), "S" + options);
  constexpr cl_uint key_range = 2048;
  std::mt19937 random(1);
  for (cl_uint width = 1; width <= key_range; width *= 2) {
    const auto minimum = static_cast<cl_uint>(random() % (key_range - width + 1));
    IsKeys keys(get_is_buffers(*instance).keys.size());
    for (cl_uint& key : keys) key = minimum + static_cast<cl_uint>(random() % width);
    if (random() % 2 == 0) std::ranges::sort(keys);
    get_is_buffers(*instance).keys.write(keys);
    instance->benchmark->run();
    EXPECT_EQ(instance->benchmark->verify().results, compute_is_results(keys, key_range, 10))
        << width;
  }
}

TEST_P(Is, RanksKeysOfAnyDistribution) { expect_ranks_of_any_distribution(variant()); }

TEST(IsCpuBuckets, RankKeysOfAnyDistribution) {
  expect_ranks_of_any_distribution(" --variant cpu --set cpu_bucket_count=8");
}

TEST(IsCpuBuckets, MatchSortingForEdgeCaseSizesAndUnderOclgrind) {
  // The first has empty lists, and the second the widest buckets.
  for (const auto& [prefix, log2_keys, log2_key_range, rank_bits] :
       {std::tuple{"", 4, 5, 32},
        {"", 17, 17, 64},
        {"oclgrind --data-races --compute-units 3 ", 12, 6, 32}}) {
    const ProcessResult process =
        run_shell_command(fmt::format("{}npb-is --variant cpu --set cpu_bucket_count=2 --problem "
                                      "log2_keys={} --problem log2_key_range={} "
                                      "--problem iterations=2 --set rank_bits={} --json -",
                                      prefix, log2_keys, log2_key_range, rank_bits));
    EXPECT_EQ(process.err, "");
    EXPECT_EQ(
        Json::parse(process.out)["results"],
        compute_is_results(generate_is_keys(log2_keys, log2_key_range), pow2(log2_key_range), 2));
  }
}

TEST_P(Is, WritesNoKeyBeyondItsPart) {
  // Part 0 has 64 keys. The second key that iteration 1 overwrites, number 101, is another part's.
  LaunchFixture fixture(is::get_descriptor(),
                        "--problem log2_keys=8 --problem log2_key_range=7 --problem iterations=100 "
                        "--weights 1,3" +
                            variant(),
                        get_default_device());
  clu::Context context(get_default_device(), clu::Sources(), false);
  comm::Communicator communicator;
  comm::DeviceCommunicator device_communicator(communicator, context);
  const BenchmarkEnvironment environment{fixture.get_inputs(), context, communicator,
                                         device_communicator};
  const is::KeyLayout layout = is::configure_key_layout(environment);
  ASSERT_EQ(layout.indices.count, 64);
  is::RankingBuffers buffers;
  buffers.keys = context.declare_buffer<cl_uint>("keys and guard elements", 256);
  buffers.ranks = context.declare_buffer<cl_uint>("ranks", layout.get_key_range());
  buffers.test_indices = context.declare_buffer<cl_ulong>("test indices", 5);
  buffers.test_ranks = context.declare_buffer<cl_ulong>("test ranks", 5);
  const is::Ranker rank_keys = is::create_ranker(environment, layout, buffers);
  context.build();
  context.allocate();
  rank_keys(1);
  IsKeys expected(256);
  expected[1] = 1;
  EXPECT_EQ(buffers.keys.read(), expected);
}

TEST(IsCounters, FallsBackToGlobalCountersOnOverflow) {
  // With 2 buckets the segments are long, and with 64 they are short.
  for (const auto& [counter_bits, bucket_count, rank_bits] :
       {std::tuple{16, 2, 32}, {8, 64, 32}, {8, 2, 64}, {16, 64, 64}}) {
    const std::string arguments = fmt::format(
        "--variant gpu --problem log2_keys=18 --problem log2_key_range=13 --problem iterations=1 "
        "--set counter_bits={} "
        "--set partition_work_group_size=64 --set keys_per_item=8 --set bucket_count={} "
        "--set rank_bits={}",
        counter_bits, bucket_count, rank_bits);
    SCOPED_TRACE(arguments);
    const auto instance = create_initialized_instance(is::get_descriptor(), arguments);
    IsKeys keys = get_is_buffers(*instance).keys.read();
    std::fill_n(keys.begin(), 70000, 100);
    std::fill_n(keys.rbegin(), 65536, 2001);
    get_is_buffers(*instance).keys.write(keys);
    instance->benchmark->run();
    EXPECT_EQ(instance->benchmark->verify().results, compute_is_results(keys, 8192, 1));
  }
}

TEST(IsVerification, DetectsOneIncorrectRank) {
  const auto instance = create_initialized_instance(is::get_descriptor(), "S");
  instance->benchmark->run();
  IsKeys ranks = get_is_buffers(*instance).ranks.read();
  ++ranks.at(1000);
  get_is_buffers(*instance).ranks.write(ranks);
  EXPECT_FALSE(instance->benchmark->verify().checks.back().passed());
}

}  // namespace
}  // namespace npb::test
