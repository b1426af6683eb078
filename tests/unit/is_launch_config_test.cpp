#include "IS/distribution_config.hpp"
#include "IS/launch_config.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

constexpr std::array is_problems{"S",
                                 "W",
                                 "A",
                                 "B",
                                 "C",
                                 "D",
                                 "E",
                                 "--problem log2_keys=6 --problem log2_key_range=4",
                                 "--problem log2_keys=7 --problem log2_key_range=17",
                                 "--problem log2_keys=33 --problem log2_key_range=4"};

/// Calls `check` with the ranked keys of every part of every problem, on every model device.
void for_each_is_layout(
    const std::function<void(const LaunchInputs&, const is::KeyLayout&)>& check) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const std::string problem : is_problems) {
      // Index 3 is a run with one part.
      for (size_t part = 0; part <= 3; ++part) {
        SCOPED_TRACE(fmt::format("{}, {}, part {}", device.name, problem, part));
        LaunchFixture fixture(is::get_descriptor(), problem + (part < 3 ? " --weights 3,1,2" : ""),
                              device, part % 3);
        const LaunchInputs inputs = fixture.get_inputs();
        const is::KeyLayout layout = is::configure_key_layout(inputs);
        check(inputs, part < 3 ? is::configure_distribution(inputs, layout).ranked_layout : layout);
      }
    }
  }
}

TEST(IsLaunchConfig, GpuTilesCoverTheKeysWithinDeviceLimits) {
  for_each_is_layout([](const LaunchInputs& inputs, const is::KeyLayout& layout) {
    const is::GpuRankerConfig config = is::configure_gpu_ranker(inputs, layout);
    EXPECT_LE(config.partition_work_group.size, inputs.device.max_work_group_size);
    EXPECT_LE(config.rank_work_group.size, inputs.device.max_work_group_size);
    EXPECT_LE(config.partition_local_memory_size, inputs.device.local_memory_size);
    EXPECT_LE(config.rank_local_memory_size, inputs.device.local_memory_size);
    EXPECT_LE(config.keys_per_tile, MAX_KEYS_PER_TILE);
    EXPECT_EQ(config.keys_per_tile % (4 * config.partition_work_group.size), 0);
    EXPECT_GE(config.tile_count * config.keys_per_tile, layout.indices.count);
    EXPECT_LT((config.tile_count - 1) * config.keys_per_tile, layout.indices.count);
    EXPECT_EQ(config.bucket_count << config.low_bits, layout.get_key_range());
  });
}

TEST(IsLaunchConfig, CpuWorkBufferFitsHistogramsAndSortedKeys) {
  for_each_is_layout([](const LaunchInputs& inputs, const is::KeyLayout& layout) {
    const is::CpuRankerConfig form = is::configure_cpu_ranker(inputs, layout);
    if (const auto* config = std::get_if<is::CpuHistogramConfig>(&form)) {
      EXPECT_GE(config->worker_count, 1);
      EXPECT_LE(config->worker_count, inputs.device.compute_unit_count);
      EXPECT_GE(config->work_word_count, layout.indices.count);
      EXPECT_GE(config->work_word_count * sizeof(cl_uint),
                config->worker_count * layout.get_key_range());
      EXPECT_EQ(layout.get_key_range() % (config->slice_count * KEY_BLOCK_SIZE), 0);
    } else {
      const auto& buckets = std::get<is::CpuBucketConfig>(form);
      EXPECT_EQ(buckets.work_word_count, layout.indices.count);
      EXPECT_LE(layout.get_key_range() / buckets.bucket_count, pow2(16));
    }
    EXPECT_EQ(layout.indices.count % KEY_BLOCK_SIZE, 0);
    EXPECT_EQ(layout.rank_bits, inputs.problem.get_count("log2_keys") < 32 ? 32 : 64);
  });
}

TEST(IsLaunchConfig, PartsAgreeOnValueRangesAndMessageSizes) {
  constexpr size_t part_count = 3;
  size_t key_exchange_count = 0;
  for (const std::string problem : is_problems) {
    SCOPED_TRACE(problem);
    std::vector<is::DistributionConfig> configs(part_count);
    for (size_t part = 0; part < part_count; ++part) {
      LaunchFixture fixture(is::get_descriptor(), problem + " --weights 3,1,2",
                            clu::make_model_device(clu::device_models.at(part)), part);
      const LaunchInputs inputs = fixture.get_inputs();
      const is::KeyLayout layout = is::configure_key_layout(inputs);
      configs[part] = is::configure_distribution(inputs, layout);
      const std::vector<IndexRange>& values = configs[part].value_ranges;
      EXPECT_EQ(values[part].first, part == 0 ? 0 : configs[part - 1].value_ranges[part - 1].end());
      EXPECT_EQ(values.back().end(), layout.get_key_range());
      EXPECT_GE(configs[part].ranked_layout.get_key_range(), values[part].count);
    }
    if (!configs[0].exchanges_keys()) continue;
    ++key_exchange_count;
    for (size_t source = 0; source < part_count; ++source) {
      for (size_t destination = 0; destination < part_count; ++destination) {
        EXPECT_EQ(configs[source].send_partitions.at(destination).capacity,
                  configs[destination].receive_ranges.at(source).count);
      }
    }
  }
  EXPECT_GT(key_exchange_count, 0);
}

TEST(IsLaunchConfig, CountsClassDInLocalMemoryOf64KiB) {
  for (const clu::DeviceModel model :
       {clu::DeviceModel::mi250x, clu::DeviceModel::arc_a770, clu::DeviceModel::generic_gpu}) {
    LaunchFixture fixture(is::get_descriptor(), "D", clu::make_model_device(model));
    const LaunchInputs inputs = fixture.get_inputs();
    EXPECT_EQ(is::configure_gpu_ranker(inputs, is::configure_key_layout(inputs)).counter_bits, 8);
  }
}

TEST(IsLaunchConfig, MatchesMeasuredConfigurationForClassCOnH100) {
  LaunchFixture fixture(is::get_descriptor(), "C", clu::make_model_device(clu::DeviceModel::h100));
  const LaunchInputs inputs = fixture.get_inputs();
  const is::GpuRankerConfig config =
      is::configure_gpu_ranker(inputs, is::configure_key_layout(inputs));
  EXPECT_EQ(config.bucket_count, 512);
  EXPECT_EQ(config.counter_bits, 32);
  EXPECT_EQ(config.keys_per_tile, 16384);
  EXPECT_EQ(config.tile_count, 8192);
  EXPECT_EQ(config.partition_work_group.size, 512);
  EXPECT_EQ(config.partition_work_group.groups_per_compute_unit, 2);
  EXPECT_EQ(config.rank_work_group.size, 1024);
  EXPECT_EQ(config.rank_work_group.groups_per_compute_unit, 2);
  EXPECT_FALSE(config.has_short_segments);
}

}  // namespace
}  // namespace npb::test
