#include "CG/launch_config.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

cg::LaunchConfig configure_cg(const std::string& arguments, clu::DeviceModel model,
                              size_t part_index = 0) {
  LaunchFixture fixture(cg::get_descriptor(), arguments, clu::make_model_device(model), part_index);
  return cg::configure_launch(fixture.get_inputs());
}

void expect_cg_tiles_cover_matrix(const cg::MatrixLayout& layout) {
  EXPECT_GE(layout.get_padded_row_count(), layout.rows.count);
  EXPECT_EQ(layout.window_height % layout.slice_height, 0);
  EXPECT_LE(layout.window_height, pow2(16));
  EXPECT_LE(layout.get_max_block_width(), pow2(layout.column_index_bits));
  EXPECT_GT(layout.estimate_entry_capacity(), layout.rows.count * layout.get_mean_row_length());
  EXPECT_TRUE(layout.panels.front().columns.contains(layout.rows.first));

  // The blocks are adjacent in cyclic order.
  size_t column_count = 0;
  for (size_t block = 0; block < layout.get_block_count(); ++block) {
    const IndexRange columns = layout.get_block_columns(block);
    ASSERT_EQ(columns.first, (layout.panels.front().columns.first + column_count) % layout.n);
    ASSERT_LE(columns.count, layout.get_max_block_width());
    column_count += columns.count;
  }
  EXPECT_EQ(column_count, layout.n);
}

void expect_cg_fits_device(const cg::LaunchConfig& config, const clu::Device& device) {
  EXPECT_LE(config.spmv.work_group.size, device.max_work_group_size);
  EXPECT_LE(config.spmv.local_memory_size, device.local_memory_size);
  EXPECT_GE(config.spmv.group_count, 1);
  EXPECT_LE(config.vectors.work_group_size, device.max_work_group_size);
  EXPECT_GE(config.vectors.group_count, 1);
}

TEST(CgLaunchConfig, CoversTheMatrixWithinTheLimitsOfEveryDevice) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const char* problem :
         {"S", "W", "A", "B", "C", "D", "E", "F", "--problem n=3 --problem nonzer=1",
          "--problem n=1013", "--problem n=66001 --problem nonzer=1"}) {
      for (const char* variant : {"cpu", "gpu"}) {
        for (const size_t part_count : {1, 3}) {
          const std::string arguments = fmt::format("{} --variant {} {}", problem, variant,
                                                    part_count == 1 ? "" : "--weights 1,3,2");
          SCOPED_TRACE(device.name + ": " + arguments);
          size_t end_row = 0;
          for (size_t part = 0; part < part_count; ++part) {
            const cg::LaunchConfig config = configure_cg(arguments, model, part);
            expect_cg_tiles_cover_matrix(config.layout);
            expect_cg_fits_device(config, device);
            EXPECT_EQ(config.layout.rows.first, end_row);
            end_row = config.layout.rows.end();
            EXPECT_EQ(end_row == config.layout.n, part + 1 == part_count);
          }
        }
      }
    }
  }
}

TEST(CgLaunchConfig, HasTheMeasuredValuesForClassCOnTheH100) {
  const cg::LaunchConfig config = configure_cg("C", clu::DeviceModel::h100);
  EXPECT_FALSE(config.persistent);
  EXPECT_EQ(config.layout.get_block_count(), 11);
  EXPECT_EQ(config.layout.blocks_per_group, 1);
  EXPECT_EQ(config.layout.column_index_bits, 16);
  EXPECT_EQ(config.layout.slice_height, 32);
  EXPECT_EQ(config.layout.window_count, 12);
  EXPECT_EQ(config.layout.window_height, 12512);
  EXPECT_EQ(config.spmv.work_group.size, 1024);
  EXPECT_EQ(config.spmv.work_group.groups_per_compute_unit, 1);
  EXPECT_EQ(config.spmv.group_count, 132);
  EXPECT_EQ(config.spmv.local_memory_size, 8 * (12512 + 13637));
  EXPECT_EQ(config.vectors.work_group_size, 512);
  EXPECT_EQ(config.vectors.group_count, 293);
}

TEST(CgLaunchConfig, BlocksForTheCacheIfLocalMemoryIsTooSmall) {
  clu::Device device = clu::make_model_device(clu::DeviceModel::h100);
  device.local_memory_size = 48 * pow2(10);
  LaunchFixture fixture(cg::get_descriptor(), "D", device);
  const cg::LaunchConfig config = cg::configure_launch(fixture.get_inputs());
  EXPECT_EQ(config.layout.blocks_per_panel, 92);
  EXPECT_EQ(config.layout.blocks_per_group, 92);
  EXPECT_EQ(config.layout.column_index_bits, 16);
  EXPECT_EQ(config.spmv.work_group.size, 1024);
  EXPECT_EQ(config.spmv.work_group.groups_per_compute_unit, 1);
}

TEST(CgLaunchConfig, IsPersistentOnTheH100UpToClassA) {
  for (const auto& [problem, size] : {std::pair{"S", 128}, {"W", 512}, {"A", 512}}) {
    const cg::LaunchConfig config = configure_cg(problem, clu::DeviceModel::h100);
    EXPECT_TRUE(config.persistent) << problem;
    EXPECT_EQ(config.spmv.work_group.size, size) << problem;
    EXPECT_LE(config.spmv.group_count, 132) << problem;
  }
  for (const char* arguments : {"B", "A --weights 1,1"})
    EXPECT_FALSE(configure_cg(arguments, clu::DeviceModel::h100).persistent) << arguments;
  EXPECT_FALSE(configure_cg("A", clu::DeviceModel::mi250x).persistent);
}

TEST(CgLaunchConfig, HasNoGridBarrierIfACpuMustRepeatTheLaunches) {
  LaunchFixture fixture(
      cg::get_descriptor(), "A",
      clu::restrict_to_common_limits(clu::make_model_device(clu::DeviceModel::h100),
                                     clu::make_model_device(clu::DeviceModel::cpu_16_cores)));
  EXPECT_FALSE(cg::configure_launch(fixture.get_inputs()).persistent);
}

TEST(CgLaunchConfig, Uses32BitIndicesOnlyForBlocksWiderThan65536) {
  for (const clu::DeviceModel model : clu::device_models) {
    const auto get_index_bits = [&](size_t n) {
      return configure_cg(fmt::format("--problem n={} --set blocks_per_panel=1", n), model)
          .layout.column_index_bits;
    };
    EXPECT_EQ(get_index_bits(65536), 16);
    EXPECT_EQ(get_index_bits(65537), 32);
  }
}

}  // namespace
}  // namespace npb::test
