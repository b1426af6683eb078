// BT-MZ, SP-MZ and LU-MZ against NASA's checkpoints and the independent reference.

#include "MZ/zone_adi.hpp"
#include "MZ/zone_ssor.hpp"
#include "tests/kernel/mz_reference.hpp"
#include "tests/support/multi_zone.hpp"

namespace npb::test {
namespace {

FOR_EACH_MULTI_ZONE_BENCHMARK(MultiZoneSolver);

/// Compares a field of all zones, which a single part stores in order, with a checkpoint.
void expect_zone_checkpoint(const mz::ZoneLayout& layout, const clu::Buffer<cl_double>& buffer,
                            const Json& checkpoints, const std::string& stage) {
  SCOPED_TRACE(stage);
  const std::vector<double> values = buffer.read();
  const auto read_point = [&](const mz::LocalZone& zone, cfd::Triple point) {
    ReferenceFlow::Vector vector(COMPONENT_COUNT);
    for (size_t c = 0; c < COMPONENT_COUNT; ++c)
      vector[c] = values.at(zone.get_offset(point) + c * zone.layout.x_block_width);
    return vector;
  };
  Json samples;
  for (const Json& point : checkpoints["sample_points"])
    samples.push_back(read_point(layout.zones.at(point[0]), {point[1], point[2], point[3]}));
  expect_close(samples, checkpoints[stage]["samples"], 1e-11);

  ReferenceFlow::Vector norms(COMPONENT_COUNT);
  for (const mz::LocalZone& zone : layout.zones) {
    const auto [nx, ny, nz] = zone.layout.interior;
    ReferenceFlow::Vector sum(COMPONENT_COUNT);
    for (size_t p = 0; p < nx * ny * nz; ++p)
      sum += std::pow(read_point(zone, {p % nx + 1, p / nx % ny + 1, p / nx / ny + 1}), 2.0);
    norms += std::sqrt(sum / static_cast<double>(nx * ny * nz));
  }
  expect_close(norms, checkpoints[stage]["norms"], 1e-12);
}

TEST_P(MultiZoneSolver, SlowBothVariantsMatchStoredCheckpoints) {
  const Json checkpoints = load_checkpoints("mz", to_lower(get_descriptor().name));
  for (const std::string variant : {"cpu", "gpu"}) {
    SCOPED_TRACE(variant);
    const auto instance = create_initialized_instance(
        get_descriptor(), "--problem iterations=1 --variant " + variant);
    Benchmark& benchmark = *instance->benchmark;
    const auto* ssor = dynamic_cast<mz::ZoneSsor*>(&benchmark);
    const auto* adi = dynamic_cast<mz::ZoneAdi*>(&benchmark);
    const mz::ZoneFields& fields = adi != nullptr ? adi->get_fields() : ssor->get_fields();
    expect_zone_checkpoint(fields.layout, fields.state, checkpoints, "initial_field");
    expect_zone_checkpoint(fields.layout, fields.forcing, checkpoints, "forcing");

    // LU-MZ's first residual precedes the exchange.
    const mz::FaceExchange& exchange = adi != nullptr ? adi->get_exchange() : ssor->get_exchange();
    exchange.pack(0, exchange.get_buffer(), mz::FaceSelection::all);
    exchange.unpack(0, exchange.get_buffer(), mz::FaceSelection::all);
    expect_zone_checkpoint(fields.layout, fields.state, checkpoints, "field_after_exchange");
    if (adi != nullptr) fields.compute_residual();
    expect_zone_checkpoint(fields.layout, fields.work, checkpoints, "first_rhs");

    // A measurement of power repeats run(), which must not affect the run after the next reset.
    benchmark.run();
    benchmark.run();
    benchmark.reset();
    benchmark.run();
    expect_zone_checkpoint(fields.layout, fields.state, checkpoints, "field_after_step");
    expect_same_results(benchmark.verify().results, checkpoints["results_after_step"]);
  }
}

/// Runs three steps with each of `argument_lists`, and compares them with the reference.
void expect_reference_zone_results(const BenchmarkDescriptor& descriptor,
                                   const std::string& problem,
                                   const std::array<std::vector<size_t>, 2>& sides, size_t side_z,
                                   const std::vector<std::string>& argument_lists) {
  const std::string solver = to_lower(descriptor.name.substr(0, 2));
  ReferenceZones reference(solver, sides, side_z, 0.004, 1.1);
  for (int step = 0; step < 3; ++step) reference.run_time_step();
  for (const std::string& arguments : argument_lists) {
    const std::string command = fmt::format("{} {} --problem iterations=3 --problem dt=0.004 {} {}",
                                            descriptor.get_executable_name(), problem,
                                            solver == "lu" ? "--problem omega=1.1" : "", arguments);
    SCOPED_TRACE(command);
    expect_same_results(run_and_parse_report(command)["results"], reference.compute_results());
  }
}

/// With three uneven zones along each axis, a wrong neighbor or time level changes the results. No
/// class of SP-MZ or LU-MZ has such zones, but BT-MZ's class W has.
void expect_reference_results_with_uneven_zones(const BenchmarkDescriptor& descriptor,
                                                const std::vector<std::string>& argument_lists) {
  expect_reference_zone_results(
      descriptor, "--problem grid=29x22x7 --problem zones=3x3 --problem zone_ratio=1.6",
      {{{7, 10, 12}, {6, 7, 9}}}, 7, argument_lists);
}

// The GPU tunables give a line several chunks.
TEST(UnevenZones, SlowSpMzMatchesReference) {
  const std::string gpu =
      "--variant gpu --set x_block_width=4 --set residual_points_per_item=3 --set "
      "lines_per_group=4 --set chunk_length=4 --set unroll_factor=1";
  expect_reference_results_with_uneven_zones(
      sp_mz::get_descriptor(),
      {"--variant cpu --set whole_zones=0", "--variant cpu --set whole_zones=1", gpu,
       gpu + " --set fused_exchange=0"});
}

// The tunables give a zone several tiles along x and z.
TEST(UnevenZones, SlowLuMzMatchesReference) {
  expect_reference_results_with_uneven_zones(
      lu_mz::get_descriptor(), {"--variant cpu --set tile_depth=2",
                                "--variant cpu --set tile_depth=2 --set persistent_kernel=0",
                                "--variant gpu --set x_block_width=4 --set tile_depth=3 --set "
                                "persistent_kernel=0 --set steps_per_launch=4"});
}

// Along y a zone is its own neighbor. Both parts have zones with and without remote faces.
TEST(UnevenZones, SlowSpMzMatchesReferenceInUnequalParts) {
  expect_reference_zone_results(
      sp_mz::get_descriptor(), "--problem grid=46x7x6 --problem zones=7x1 --weights 4,3",
      {{{6, 7, 6, 7, 6, 7, 7}, {7}}}, 6,
      {"--variant cpu --set whole_zones=0", "--variant cpu --set whole_zones=1",
       "--variant gpu --set unroll_factor=1"});
}

}  // namespace
}  // namespace npb::test
