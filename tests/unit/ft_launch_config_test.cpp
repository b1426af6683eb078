#include "FT/launch_config.hpp"
#include "common/support/error.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// Calls `check` for every part of every problem, on every model device.
void for_each_ft_plan(const std::function<void(const LaunchInputs&, const ft::FftPlan&)>& check) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const std::string problem :
         {"S", "W", "A", "B", "C", "D", "E", "F", "--problem nx=1 --problem ny=4 --problem nz=4",
          "--problem nx=2 --problem ny=4 --problem nz=1024 --set radix=16"}) {
      // Index 3 is a run with one part.
      for (size_t part = 0; part <= 3; ++part) {
        SCOPED_TRACE(fmt::format("{}, {}, part {}", device.name, problem, part));
        LaunchFixture fixture(ft::get_descriptor(), problem + (part < 3 ? " --weights 3,1,2" : ""),
                              device, part % 3);
        const LaunchInputs inputs = fixture.get_inputs();
        check(inputs, ft::configure_fft_plan(inputs));
      }
    }
  }
}

TEST(FtLaunchConfig, GpuGroupsCoverTheSlabWithinDeviceLimits) {
  for_each_ft_plan([](const LaunchInputs& inputs, const ft::FftPlan& plan) {
    for (size_t axis = 0; axis < 3; ++axis) {
      const size_t length = plan.grid_size.at(axis);
      if ((length + length / plan.radix) * sizeof(cl_double) > inputs.device.local_memory_size) {
        EXPECT_THROW(ft::configure_gpu_axis(inputs, plan, axis), Error);
        continue;
      }
      const ft::GpuAxisConfig config = ft::configure_gpu_axis(inputs, plan, axis);
      EXPECT_LE(config.work_group.size, inputs.device.max_work_group_size);
      EXPECT_LE(config.local_memory_size, inputs.device.local_memory_size);
      EXPECT_EQ(config.group_count * config.lines_per_group * length,
                axis == 2 ? plan.get_y_slab_point_count() : plan.get_z_slab_point_count());
      EXPECT_EQ(config.lines_per_group % config.adjacent_line_count, 0);
      EXPECT_EQ(config.inner_count % config.adjacent_line_count, 0);
      EXPECT_EQ(length / config.items_per_line % std::min(plan.radix, length), 0);
      EXPECT_GE(pow2(config.stage_count * floor_log2(plan.radix)), length);
    }
  });
}

TEST(FtLaunchConfig, CpuBuffersCoverTheSlabAndTheLongestLine) {
  for_each_ft_plan([](const LaunchInputs& inputs, const ft::FftPlan& plan) {
    const ft::CpuFftConfig config = ft::configure_cpu_fft(inputs, plan);
    const size_t lane_count = config.layout.lane_count;
    EXPECT_EQ(plan.grid_size[1] % (config.band_count * lane_count), 0);
    EXPECT_LE(config.band_count, plan.is_distributed ? 1 : plan.radix);
    EXPECT_EQ(plan.get_x_block_width(lane_count) % lane_count, 0);
    EXPECT_EQ(plan.get_plane_pitch(plan.rows.count) % lane_count, 0);
    EXPECT_GE(config.field_size, 2 * plan.get_z_slab_point_count());
    EXPECT_GE(config.scratch_line_stride, std::ranges::max(plan.grid_size));
  });
}

TEST(FtLaunchConfig, HasBandsOnlyIfTheyFitTheCacheAndAPlaneDoesNot) {
  for (const auto& [arguments, expected_count] :
       {std::pair{"W", 1}, {"A", 4}, {"B", 4}, {"C", 1}, {"B --weights 1,1", 1}}) {
    LaunchFixture fixture(ft::get_descriptor(), arguments,
                          clu::make_model_device(clu::DeviceModel::cpu_16_cores));
    const LaunchInputs inputs = fixture.get_inputs();
    EXPECT_EQ(ft::configure_cpu_fft(inputs, ft::configure_fft_plan(inputs)).band_count,
              expected_count)
        << arguments;
  }
}

TEST(FtLaunchConfig, BatchesCoverThePlanesAndFitTheMessageBuffer) {
  for_each_ft_plan([](const LaunchInputs& inputs, const ft::FftPlan& plan) {
    const ft::TransposeConfig config = ft::configure_transpose(inputs, plan);
    size_t next_plane = plan.planes.first;
    for (const IndexRange batch : config.batches.at(inputs.decomposition.get_part_index())) {
      EXPECT_EQ(batch.first, next_plane);
      next_plane = batch.end();
      for (const IndexRange rows : config.rows)
        EXPECT_LE(2 * plan.get_plane_pitch(rows.count) * batch.count, config.message_buffer_size);
    }
    EXPECT_EQ(next_plane, plan.planes.end());
  });
}

TEST(FtLaunchConfig, MatchesMeasuredConfigurationForClassCOnH100) {
  LaunchFixture fixture(ft::get_descriptor(), "C", clu::make_model_device(clu::DeviceModel::h100));
  const LaunchInputs inputs = fixture.get_inputs();
  const ft::FftPlan plan = ft::configure_fft_plan(inputs);
  EXPECT_EQ(plan.radix, 8);
  for (size_t axis = 0; axis < 3; ++axis) {
    const ft::GpuAxisConfig config = ft::configure_gpu_axis(inputs, plan, axis);
    EXPECT_EQ(config.work_group.size, (ft::Size3{128, 512, 1024}.at(axis)));
    EXPECT_EQ(config.work_group.groups_per_compute_unit, (ft::Size3{8, 2, 1}.at(axis)));
    EXPECT_EQ(config.group_count, (ft::Size3{131072, 32768, 16384}.at(axis)));
    EXPECT_EQ(config.local_memory_size, (ft::Size3{9216, 36864, 73728}.at(axis)));
    EXPECT_EQ(config.stage_count, 3);
  }
}

}  // namespace
}  // namespace npb::test
