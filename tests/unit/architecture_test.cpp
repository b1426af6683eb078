#include "tests/support/support.hpp"

namespace npb::test {
namespace {

TEST(Architecture, CorrectsTheLimitsOfHopperAndRestoresThemWithoutVendorFeatures) {
  const clu::Device device = clu::make_model_device(clu::DeviceModel::h100);
  EXPECT_EQ(device.local_memory_size, 220 * 1024);
  const clu::Device portable = clu::disable_vendor_features(device);
  EXPECT_EQ(portable.local_memory_size, 48 * 1024);
  EXPECT_EQ(portable.architecture.instruction_set, clu::InstructionSet::generic);
  EXPECT_FALSE(portable.architecture.has_coherent_volatile_access);
}

TEST(Architecture, CorrectsTheLimitsOfAmdAndIntelAndRestoresThemWithoutVendorFeatures) {
  const clu::Device cdna = clu::make_model_device(clu::DeviceModel::mi250x);
  EXPECT_EQ(cdna.max_work_group_size, 1024);
  EXPECT_EQ(cdna.architecture.simd_width, 64);
  EXPECT_EQ(clu::disable_vendor_features(cdna).max_work_group_size, 256);
  EXPECT_EQ(clu::make_model_device(clu::DeviceModel::rx_7900_xtx).architecture.simd_width, 32);

  const clu::Device xe_hpc = clu::make_model_device(clu::DeviceModel::max_1550);
  EXPECT_EQ(xe_hpc.compute_unit_count, 64);
  EXPECT_EQ(make_device_json(xe_hpc)["compute_units"], 512);
  EXPECT_EQ(clu::disable_vendor_features(xe_hpc).compute_unit_count, 512);
  EXPECT_EQ(clu::make_model_device(clu::DeviceModel::arc_a770).compute_unit_count, 32);
}

TEST(Architecture, GivesAVendorsEntryOnlyToThatVendorsDriver) {
  for (const char* platform : {"Portable Computing Language", "rusticl", "Clover"})
    EXPECT_EQ(clu::find_architecture({platform, "gfx90a", false, 90}).name, "generic") << platform;
}

TEST(Architecture, UsesTheLargeRegisterFileOnlyWhereTheOccupancyAllows) {
  const clu::Architecture xe_hpc = clu::make_model_device(clu::DeviceModel::max_1550).architecture;
  EXPECT_EQ(clu::make_register_option(xe_hpc, 128, 4), "-cl-intel-256-GRF-per-thread");
  EXPECT_EQ(clu::make_register_option(xe_hpc, 1024, 1), "");
  EXPECT_EQ(clu::make_register_option(xe_hpc, 128, 0), "");
}

TEST(Architecture, LimitsRegistersToTheRequestedOccupancy) {
  const clu::Architecture hopper = clu::make_model_device(clu::DeviceModel::h100).architecture;
  EXPECT_EQ(clu::compute_register_limit(hopper, 128, 4), 128);
  EXPECT_EQ(clu::compute_register_limit(hopper, 160, 2), 168);
  EXPECT_EQ(clu::compute_register_limit(hopper, 32, 1), 255);
  EXPECT_EQ(clu::compute_register_limit(hopper, 1024, 4), 32);
}

}  // namespace
}  // namespace npb::test
