#include "MG/launch_config.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

mg::LaunchConfig configure_mg(const std::string& arguments, clu::DeviceModel model,
                              size_t part_index = 0) {
  LaunchFixture fixture(mg::get_descriptor(), arguments, clu::make_model_device(model), part_index);
  return mg::configure_launch(fixture.get_inputs());
}

/// Expects the launches to compute each of `planes` once, in tasks that start at even planes.
void expect_mg_launches_cover(std::vector<mg::LevelLaunch> launches, IndexRange planes) {
  std::ranges::sort(launches, {},
                    [](const mg::LevelLaunch& launch) { return launch.planes.first; });
  size_t end_z = planes.first;
  for (const mg::LevelLaunch& launch : launches) {
    EXPECT_EQ(launch.planes.first, end_z);
    EXPECT_EQ(launch.planes.first % 2, 0);
    EXPECT_EQ(launch.planes_per_task % 2, 0);
    EXPECT_GE(launch.group_count, 1);
    end_z = launch.planes.end();
  }
  EXPECT_EQ(end_z, planes.end());
}

void expect_valid_mg_level(const mg::LevelConfig& level) {
  expect_mg_launches_cover({level.restriction}, level.planes);
  std::vector<mg::LevelLaunch> prolongations = level.prolongations;
  if (level.overlapped_prolongation) prolongations.push_back(*level.overlapped_prolongation);
  expect_mg_launches_cover(prolongations, level.planes);
  if (!level.is_distributed) {
    EXPECT_EQ(level.get_field_size(), level.n * level.n * level.row_length);
    return;
  }
  size_t end_z = 0;
  for (const IndexRange slab : level.slabs) {
    EXPECT_EQ(slab.first, end_z);
    EXPECT_GE(slab.count, MG_HALO_WIDTH);
    end_z = slab.end();
  }
  EXPECT_EQ(end_z, level.n);
}

TEST(MgLaunchConfig, CoversEveryLevelWithinTheLimitsOfEveryDevice) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const char* problem : {"S", "W", "A", "B", "C", "D", "E", "F", "--problem n=8"}) {
      for (const char* variant : {"cpu", "gpu"}) {
        for (const size_t part_count : {1, 3}) {
          const std::string arguments = fmt::format("{} --variant {} {}", problem, variant,
                                                    part_count == 1 ? "" : "--weights 1,3,2");
          SCOPED_TRACE(device.name + ": " + arguments);
          for (size_t part = 0; part < part_count; ++part) {
            const mg::LaunchConfig config = configure_mg(arguments, model, part);
            EXPECT_LE(config.work_group.size, device.max_work_group_size);
            EXPECT_LE(config.local_memory_size, device.local_memory_size);
            EXPECT_LE(std::bit_width(config.levels.back().get_field_size()), config.index_bits);
            EXPECT_EQ(config.levels.back().is_distributed, part_count > 1);
            for (const mg::LevelConfig& level : config.levels) expect_valid_mg_level(level);
          }
        }
      }
    }
  }
}

TEST(MgLaunchConfig, HasTheMeasuredValuesForClassCOnTheH100) {
  const mg::LaunchConfig config = configure_mg("C", clu::DeviceModel::h100);
  EXPECT_EQ(config.work_group.size, 476);
  EXPECT_EQ(config.work_group.groups_per_compute_unit, 1);
  EXPECT_EQ(config.local_memory_size, 32672);
  EXPECT_EQ(config.index_bits, 32);
  EXPECT_EQ(config.ring_buffer_size, 0);
  // 8 x 22 tiles of 64 x 24 points, in three ranges along z.
  EXPECT_EQ(config.levels.back().restriction.planes_per_task, 172);
  EXPECT_EQ(config.levels.back().restriction.group_count, 8 * 22 * 3);
}

TEST(MgLaunchConfig, Uses64BitIndicesFromClassE) {
  EXPECT_EQ(configure_mg("D", clu::DeviceModel::h100).index_bits, 32);
  EXPECT_EQ(configure_mg("E", clu::DeviceModel::h100).index_bits, 64);
}

TEST(MgLaunchConfig, OverlapsTheHaloExchangeOnlyForSlabsOfAtLeast64Planes) {
  const auto is_overlapped = [](const std::string& arguments) {
    return configure_mg(arguments, clu::DeviceModel::h100)
        .levels.back()
        .overlapped_prolongation.has_value();
  };
  EXPECT_TRUE(is_overlapped("--problem n=128 --weights 1,1"));
  EXPECT_FALSE(is_overlapped("--problem n=128 --weights 7,9"));
  EXPECT_FALSE(is_overlapped("--problem n=128"));
}

TEST(MgLaunchConfig, PadsRowsToTwoVectorsExceptOnLevelsThatPartsExchange) {
  const mg::LaunchConfig unsplit = configure_mg("S --set lanes=8", clu::DeviceModel::cpu_16_cores);
  for (const mg::LevelConfig& level : unsplit.levels)
    EXPECT_EQ(level.row_length, std::max<size_t>(level.n, 16)) << "n=" << level.n;

  // The finest replicated level is gathered from parts whose lane counts may differ.
  for (const size_t n : {4, 8, 16, 32, 64}) {
    const mg::LaunchConfig split = configure_mg(fmt::format("--problem n={} --weights 1,1", n),
                                                clu::DeviceModel::cpu_16_cores);
    const auto gathered =
        std::ranges::find(split.levels, true, &mg::LevelConfig::is_distributed) - 1;
    EXPECT_EQ(gathered->row_length, gathered->n) << "n=" << n;
  }
}

TEST(MgLaunchConfig, FusesTheRestrictionOnlyForAnUnsplitProblemWhoseStripsFitACpusCache) {
  const auto is_fused = [](const std::string& arguments) {
    return configure_mg(arguments, clu::DeviceModel::cpu_16_cores).has_fused_restriction;
  };
  for (const char* arguments : {"W", "B", "C"}) EXPECT_TRUE(is_fused(arguments)) << arguments;
  for (const char* arguments : {"S", "D", "B --weights 1,1", "B --variant gpu"})
    EXPECT_FALSE(is_fused(arguments)) << arguments;
}

TEST(MgLaunchConfig, IsPersistentOnlyForASmallUnsplitProblemOnACpu) {
  const auto is_persistent = [](const std::string& arguments) {
    return configure_mg(arguments, clu::DeviceModel::cpu_16_cores).is_persistent;
  };
  EXPECT_TRUE(is_persistent("--problem n=64"));
  EXPECT_FALSE(is_persistent("--problem n=128"));
  EXPECT_FALSE(is_persistent("--problem n=64 --weights 1,1"));
  EXPECT_FALSE(is_persistent("--problem n=64 --variant gpu"));
}

}  // namespace
}  // namespace npb::test
