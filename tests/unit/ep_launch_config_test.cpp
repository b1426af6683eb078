#include "EP/launch_config.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

ep::LaunchConfig configure_ep(const std::string& arguments, const clu::Device& device,
                              size_t part_index = 0) {
  LaunchFixture fixture(ep::get_descriptor(), arguments, device, part_index);
  return ep::configure_launch(fixture.get_inputs());
}

void expect_valid_ep_config(const ep::LaunchConfig& config, const clu::Device& device) {
  EXPECT_LE(config.work_group_size, device.max_work_group_size);
  EXPECT_TRUE(std::has_single_bit(config.pairs_per_lane));
  EXPECT_LE(config.pairs_per_lane, std::numeric_limits<uint32_t>::max());
  EXPECT_EQ(config.pairs.count % config.pairs_per_lane, 0);
  const size_t pairs_per_group = config.work_group_size * config.lane_count * config.pairs_per_lane;
  EXPECT_GE(config.launch_count * config.group_count * pairs_per_group, config.pairs.count);
  EXPECT_LT(config.launch_count * (config.group_count - 1) * pairs_per_group, config.pairs.count);
  if (device.get_type_name() == "gpu" && !device.architecture.has_fast_fp64) {
    EXPECT_LE((config.group_count - 1) * pairs_per_group, pow2(22) * device.compute_unit_count);
  }
}

TEST(EpLaunchConfig, CoversEveryPairOnceOnEveryDeviceModel) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const char* variant : {"cpu", "gpu"}) {
      // The sizes from 24 to 40 include those of the classes S to E.
      for (const size_t log2_pairs : {3, 7, 13, 24, 25, 28, 30, 32, 36, 40, 44}) {
        for (const size_t part_count : {1, 3}) {
          const std::string arguments =
              fmt::format("--problem log2_pairs={} --variant {} {}", log2_pairs, variant,
                          part_count == 1 ? "" : "--weights 1,2,4");
          SCOPED_TRACE(device.name + " " + arguments);
          size_t end = 0;
          for (size_t part_index = 0; part_index < part_count; ++part_index) {
            const ep::LaunchConfig config = configure_ep(arguments, device, part_index);
            expect_valid_ep_config(config, device);
            EXPECT_EQ(config.pairs.first, end);
            end = config.pairs.end();
          }
          EXPECT_EQ(end, pow2(log2_pairs));
        }
      }
    }
  }
}

TEST(EpLaunchConfig, HasExpectedValuesForClassCOnH100) {
  const ep::LaunchConfig config = configure_ep("C", clu::make_model_device(clu::DeviceModel::h100));
  EXPECT_EQ(config.work_group_size, 256);
  EXPECT_EQ(config.lane_count, 1);
  EXPECT_EQ(config.pairs_per_lane, 2048);
  EXPECT_EQ(config.group_count, 8192);
  EXPECT_EQ(config.launch_count, 1);
}

}  // namespace
}  // namespace npb::test
