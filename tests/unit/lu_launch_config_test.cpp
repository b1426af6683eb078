#include "LU/launch_config.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

struct LuConfig {
  cfd::FieldLayout layout;
  lu::SweepConfig sweeps;
};

LuConfig configure_lu(const std::string& arguments, const clu::Device& device,
                      size_t part_index = 0) {
  LaunchFixture fixture(lu::get_descriptor(), arguments, device, part_index);
  const cfd::FieldLayout layout = lu::configure_layout(fixture.get_inputs());
  return {layout, lu::configure_sweeps(fixture.get_inputs(), layout)};
}

void expect_valid_lu_config(const LuConfig& config, const clu::Device& device) {
  const lu::SweepConfig& sweeps = config.sweeps;
  const lu::Tiling& tiling = sweeps.tiling;
  EXPECT_LE(sweeps.work_group_size, device.max_work_group_size);
  EXPECT_LE(sweeps.local_memory_size, device.local_memory_size);
  EXPECT_EQ(tiling.tile_count_x, ceil_div(config.layout.interior[0], tiling.tile_width));
  EXPECT_EQ(tiling.tile_count_z, ceil_div(config.layout.interior[2], tiling.tile_depth));
  EXPECT_GT(tiling.start_delay_x, 0);
  EXPECT_GT(tiling.start_delay_z, 0);
  EXPECT_EQ(
      tiling.launch_mode == lu::LaunchMode::persistent,
      sweeps.fuses_residual ? device.architecture.has_clang_builtins : device.has_int64_atomics);
  const bool has_step_ranges = tiling.launch_mode == lu::LaunchMode::per_step_range;
  EXPECT_EQ(tiling.steps_per_launch > 0, has_step_ranges);
  EXPECT_EQ(sweeps.saved_state_size > 0, has_step_ranges);
  EXPECT_GE(sweeps.max_group_count, has_step_ranges ? tiling.get_tile_count() : 1);
}

TEST(LuLaunchConfig, RespectsLimitsAndCoversTheGridOnEveryDeviceModel) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const char* variant : {"cpu", "gpu"}) {
      for (const char* problem :
           {"S", "W", "A", "B", "C", "D", "E", "--problem grid=6x6x6", "--problem grid=131x7x37"}) {
        const std::string arguments = fmt::format("{} --variant {}", problem, variant);
        SCOPED_TRACE(device.name + " " + arguments);
        const LuConfig config = configure_lu(arguments, device);
        expect_valid_lu_config(config, device);
        EXPECT_EQ(config.sweeps.tiling.get_strip_count(), 1);
        EXPECT_EQ(config.sweeps.strip_halo_size, 0);
      }
    }
  }
}

TEST(LuLaunchConfig, HasSeveralStripsOnlyIfEachKeepsTheDeviceBusy) {
  const auto count_strips = [](const std::string& class_name, clu::DeviceModel model) {
    return configure_lu(class_name + " --weights 1,1", clu::make_model_device(model))
        .sweeps.tiling.get_strip_count();
  };
  EXPECT_EQ(count_strips("C", clu::DeviceModel::h100), 1);
  EXPECT_EQ(count_strips("D", clu::DeviceModel::h100), 2);
  EXPECT_EQ(count_strips("C", clu::DeviceModel::cpu_16_cores), 2);
}

TEST(LuLaunchConfig, PartsAgreeOnStripsWhateverTheirVariant) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const char* problem : {"S", "C", "--problem grid=131x7x37"}) {
      const std::string arguments = fmt::format("{} --weights 1,2,4 --variant ", problem);
      SCOPED_TRACE(device.name + " " + arguments);
      const lu::SweepConfig expected = configure_lu(arguments + "cpu", device).sweeps;
      for (const char* variant : {"cpu", "gpu"}) {
        for (const size_t part_index : {0, 1, 2}) {
          const LuConfig config = configure_lu(arguments + variant, device, part_index);
          const lu::Tiling& tiling = config.sweeps.tiling;
          expect_valid_lu_config(config, device);
          EXPECT_EQ(tiling.get_strip_count(), expected.tiling.get_strip_count());
          EXPECT_EQ(config.sweeps.strip_halo_size, expected.strip_halo_size);
          EXPECT_EQ(config.sweeps.strip_halo_size,
                    5 * tiling.strip_tile_count_x * tiling.tile_width * config.layout.interior[1]);
        }
      }
    }
  }
}

TEST(LuLaunchConfig, HasExpectedValuesForClassCOnH100) {
  const lu::SweepConfig config =
      configure_lu("C", clu::make_model_device(clu::DeviceModel::h100)).sweeps;
  EXPECT_EQ(config.tiling.tile_width, 16);
  EXPECT_EQ(config.tiling.tile_depth, 8);
  EXPECT_EQ(config.tiling.get_tile_count(), 10 * 20);
  EXPECT_EQ(config.tiling.launch_mode, lu::LaunchMode::persistent);
  EXPECT_EQ(config.work_group_size, 256);
  EXPECT_EQ(config.max_group_count, 132);
  EXPECT_EQ(config.local_memory_size, 24496);
  EXPECT_EQ(config.exchange_buffer_size, 200 * 182 * 120);
}

TEST(LuLaunchConfig, RejectsPersistentKernelWithoutAtomicsOrFences) {
  const clu::Device device = clu::make_model_device(clu::DeviceModel::minimal_gpu);
  EXPECT_THROW(configure_lu("S --variant gpu --set persistent_kernel=1", device), Error);
  EXPECT_THROW(configure_lu("S --variant cpu --set persistent_kernel=1", device), Error);
}

}  // namespace
}  // namespace npb::test
