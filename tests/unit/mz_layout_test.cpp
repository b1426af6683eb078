// The zones of the multi-zone benchmarks: their sizes, parts, storage, faces and CPU schedule.

#include <numeric>
#include <random>
#include <set>

#include "MZ/cpu_schedule.hpp"
#include "MZ/face_plan.hpp"
#include "MZ/zone_assignment.hpp"
#include "tests/support/multi_zone.hpp"

namespace npb::test {
namespace {

Problem make_zone_problem(const BenchmarkDescriptor& descriptor, const std::string& arguments) {
  return resolve_problem(descriptor, parse_arguments(descriptor, arguments));
}

/// A legal problem with up to 5 x 5 zones, which are uneven if both counts allow it.
std::string make_random_zone_arguments(std::mt19937& random) {
  const size_t count_x = 1 + random() % 5;
  const size_t count_y = 1 + random() % 5;
  const size_t side_x = 14 * count_x + random() % 20;
  const size_t side_y = 14 * count_y + random() % 20;
  const double ratio =
      std::min(count_x, count_y) == 1 ? 1 : std::array{0.5, 1.0, 2.5}.at(random() % 3);
  return fmt::format("--problem grid={}x{}x{} --problem zones={}x{} --problem zone_ratio={}",
                     side_x, side_y, 6 + random() % 3, count_x, count_y, ratio);
}

/// Weights for between one part and one for each zone.
std::vector<double> make_random_zone_weights(std::mt19937& random, const std::string& arguments) {
  const mz::ZoneGrid grid(make_zone_problem(bt_mz::get_descriptor(), arguments));
  std::vector<double> weights(1 + random() % grid.get_zone_count());
  for (double& weight : weights) weight = static_cast<double>(1 + random() % 4);
  return weights;
}

mz::ZoneLayout make_part_zone_layout(const std::string& arguments,
                                     const std::vector<double>& weights, size_t part_index) {
  LaunchFixture fixture(bt_mz::get_descriptor(),
                        fmt::format("{} --weights {}", arguments, fmt::join(weights, ",")),
                        clu::make_model_device(clu::DeviceModel::h100), part_index);
  return {fixture.get_inputs(), {{8, false}, true}};
}

TEST(ZoneGrid, HasNasasSizesInEveryClass) {
  const Json expected = load_checkpoints("mz", "zone_sizes");
  ASSERT_EQ(expected.size(), 8);
  for (const auto& entry : expected.items()) {
    const mz::ZoneGrid grid(make_zone_problem(bt_mz::get_descriptor(), entry.key()));
    EXPECT_EQ(Json({grid.get_sides(0), grid.get_sides(1)}), entry.value()) << entry.key();
  }
}

TEST(ZoneGrid, RejectsIllegalZonesAndNamesTheRule) {
  for (const auto& [arguments, rule] :
       {std::pair{"--problem zones=5x2 --problem zone_ratio=1", "at least 6 points a side"},
        {"--problem zone_ratio=4", "at least 6 points a side"},
        {"--problem zones=1024x1024", "at least 6 points a side"},
        {"--problem zones=2x1", "a count of at least 2"},
        {"--problem zone_ratio=0", "zone_ratio must be"},
        {"--problem grid=24x24x5", "from 6"}}) {
    const std::string text = arguments;
    const Error error = capture_error([&] {
      bt_mz::get_descriptor().summarize(make_zone_problem(bt_mz::get_descriptor(), text));
    });
    EXPECT_EQ(error.status(), ExitStatus::bad_input) << text;
    EXPECT_TRUE(contains(error.what(), rule)) << error.what();
  }
}

TEST(ZoneGrid, OperationCountIsTheSumOverTheZones) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Problem problem =
        make_zone_problem(sp_mz::get_descriptor(), make_random_zone_arguments(random));
    const mz::ZoneGrid grid(problem);
    double expected = 0;
    for (size_t zone = 0; zone < grid.get_zone_count(); ++zone) {
      const auto [x, y, z] = grid.get_extents(zone);
      expected += 881.174 * static_cast<double>(x * y * z) -
                  4683.91 * static_cast<double>(x * y + x * z + y * z) / 3 +
                  11484.5 * static_cast<double>(x + y + z) / 3 - 19272.4;
    }
    expect_close(sp_mz::get_descriptor().summarize(problem).operations, 100 * expected, 1e-13);
  }
}

TEST(ZoneAssignment, BalancesThePointsByWeight) {
  for (const auto& [class_name, weights] :
       {std::pair<std::string, std::vector<double>>{"A", {1, 1}},
        {"A", {1, 1, 1, 1}},
        {"B", {3, 1, 2}},
        {"C", std::vector<double>(16, 1)},
        {"E", std::vector<double>(256, 1)}}) {
    const mz::ZoneGrid grid(make_zone_problem(bt_mz::get_descriptor(), class_name));
    const std::vector<size_t> owners = mz::assign_zones(grid, {weights, 0, 1});
    std::vector<double> point_counts(weights.size());
    for (size_t zone = 0; zone < owners.size(); ++zone)
      point_counts.at(owners[zone]) += static_cast<double>(grid.get_point_count(zone));
    const double points_per_weight = std::reduce(point_counts.begin(), point_counts.end()) /
                                     std::reduce(weights.begin(), weights.end());
    for (size_t part = 0; part < weights.size(); ++part)
      EXPECT_LE(point_counts[part], 1.03 * weights[part] * points_per_weight) << class_name;
  }
}

TEST(ZoneAssignment, GivesEveryPartAZone) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    const std::string arguments = make_random_zone_arguments(random);
    std::vector<double> weights = make_random_zone_weights(random, arguments);
    weights[random() % weights.size()] *= std::array{1e-9, 1.0, 1e9}.at(random() % 3);
    const std::vector<size_t> owners = mz::assign_zones(
        mz::ZoneGrid(make_zone_problem(bt_mz::get_descriptor(), arguments)), {weights, 0, 1});
    EXPECT_EQ(std::set(owners.begin(), owners.end()).size(), weights.size()) << arguments;
    EXPECT_EQ(std::ranges::max(owners), weights.size() - 1) << arguments;
  }
}

TEST(ZoneLayout, GivesEveryPointItsOwnOffsetWithinItsZone) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 24; ++trial) {
    const size_t side_x = 6 + random() % 12;
    const size_t side_y = 6 + random() % 12;
    const std::string arguments =
        fmt::format("--problem grid={}x{}x6 --problem zones=1x1 --variant {}={}", side_x, side_y,
                    trial % 2 == 0 ? "cpu --set lanes" : "gpu --set x_block_width",
                    pow2(trial % 2 + random() % 4));
    LaunchFixture fixture(sp_mz::get_descriptor(), arguments,
                          clu::make_model_device(clu::DeviceModel::h100));
    const mz::ZoneLayout layout(fixture.get_inputs(), {{8, trial % 4 < 2}, false});
    const mz::LocalZone& zone = layout.zones.at(0);
    std::set<size_t> offsets;
    for (size_t p = 0; p < side_x * side_y * 6; ++p) {
      for (size_t c = 0; c < COMPONENT_COUNT; ++c)
        offsets.insert(zone.get_offset({p % side_x, p / side_x % side_y, p / side_x / side_y}) +
                       c * zone.layout.x_block_width);
    }
    EXPECT_EQ(offsets.size(), side_x * side_y * 6 * COMPONENT_COUNT) << arguments;
    EXPECT_LT(*offsets.rbegin(), layout.get_field_size()) << arguments;
  }
}

/// The position of a face in the message to or from `peer_index`.
size_t find_message_position(const mz::FacePlan& plan, size_t peer_index, size_t offset,
                             IndexRange mz::PeerMessages::*message) {
  const IndexRange range =
      (*std::ranges::find(plan.peers, peer_index, &mz::PeerMessages::part_index)).*message;
  EXPECT_TRUE(range.contains(offset));
  return offset - range.first;
}

TEST(FacePlan, EveryFaceIsUnpackedWhereItsNeighborPacksIt) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 12; ++trial) {
    const std::string arguments = make_random_zone_arguments(random);
    const std::vector<double> weights = make_random_zone_weights(random, arguments);
    SCOPED_TRACE(fmt::format("{} in {} parts", arguments, weights.size()));
    std::vector<mz::ZoneLayout> layouts;
    std::vector<mz::FacePlan> plans(weights.size());
    for (size_t part = 0; part < weights.size(); ++part)
      plans[part] =
          mz::make_face_plan(layouts.emplace_back(make_part_zone_layout(arguments, weights, part)));
    const std::vector<size_t>& owners = layouts[0].owners;
    const auto get_slot = [&](size_t zone, size_t face) {
      return plans[owners[zone]].slots.at(FACE_COUNT * layouts[owners[zone]].local_indices[zone] +
                                          face);
    };
    for (size_t index = 0; index < FACE_COUNT * owners.size(); ++index) {
      const size_t zone = index / FACE_COUNT;
      const size_t neighbor = layouts[0].grid.get_neighbor(zone, index % FACE_COUNT);
      const FaceSlot destination = get_slot(zone, index % FACE_COUNT);
      const FaceSlot source = get_slot(neighbor, mz::get_opposite_face(index % FACE_COUNT));
      ASSERT_EQ(destination.is_remote != 0, owners[zone] != owners[neighbor]);
      if (destination.is_remote == 0) {
        EXPECT_EQ(destination.unpack_offset, source.pack_offset);
        continue;
      }
      const mz::ZoneLayout& layout = layouts[owners[zone]];
      EXPECT_TRUE(layout.sets.back().zones.contains(layout.local_indices[zone]));
      EXPECT_EQ(find_message_position(plans[owners[zone]], owners[neighbor],
                                      destination.unpack_offset, &mz::PeerMessages::received),
                find_message_position(plans[owners[neighbor]], owners[zone], source.pack_offset,
                                      &mz::PeerMessages::sent));
    }
  }
}

TEST(CpuSchedule, HasEveryPlaneAndLineOnce) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 30; ++trial) {
    clu::Device device = clu::make_model_device(clu::DeviceModel::cpu_16_cores);
    device.compute_unit_count = 1 + random() % 40;
    LaunchFixture fixture(
        bt_mz::get_descriptor(),
        fmt::format("{} --set whole_zones={}", make_random_zone_arguments(random), trial % 2),
        device);
    const mz::ZoneLayout layout(fixture.get_inputs(), {{8, false}, true});
    const mz::CpuSchedule schedule = mz::make_cpu_schedule(fixture.get_inputs(), layout);
    // The next plane and line of each zone.
    std::vector<std::array<size_t, 2>> ends(layout.zones.size());
    for (const mz::CpuLaunch& launch : schedule.launches.at(0)) {
      EXPECT_EQ(launch.task_bounds.size(), device.compute_unit_count + 1);
      EXPECT_EQ(launch.task_bounds.back(), launch.tasks.size());
      for (const CpuTask& task : launch.tasks) {
        std::array<size_t, 2>& end = ends.at(task.zone_index);
        EXPECT_TRUE(task.plane_count == 0 || task.first_plane == end[0]);
        EXPECT_TRUE(task.line_count == 0 || task.first_line == end[1]);
        end = {end[0] + task.plane_count, end[1] + task.line_count};
      }
    }
    for (size_t index = 0; index < ends.size(); ++index) {
      const cfd::FieldLayout& zone = layout.zones[index].layout;
      EXPECT_EQ(ends[index],
                (std::array{zone.planes.count, zone.x_block_count * zone.interior[1]}));
    }
  }
}

TEST(CpuSchedule, TakesWholeZonesOnlyIfTheyBalanceTheThreads) {
  for (const auto& [class_name, expected] : {std::pair{"A", false}, {"B", true}}) {
    LaunchFixture fixture(bt_mz::get_descriptor(), class_name,
                          clu::make_model_device(clu::DeviceModel::cpu_16_cores));
    const mz::ZoneLayout layout(fixture.get_inputs(), {{8, false}, true});
    EXPECT_EQ(mz::make_cpu_schedule(fixture.get_inputs(), layout).has_whole_zones, expected)
        << class_name;
  }
}

FOR_EACH_MULTI_ZONE_BENCHMARK(MultiZonePlan);

TEST_P(MultiZonePlan, NeedsUnder250BytesAPointAndAFixedNumberOfPrograms) {
  for (const clu::DeviceModel model : {clu::DeviceModel::h100, clu::DeviceModel::cpu_16_cores}) {
    const clu::Device device = clu::make_model_device(model);
    const size_t program_count =
        create_instance(get_descriptor(), "S", device)->context.get_programs().size();
    for (const char* class_name : {"C", "D", "E", "F"}) {
      const auto instance = create_instance(get_descriptor(), class_name, device);
      const cfd::Triple grid = instance->problem.parameters["grid"];
      EXPECT_LT(instance->context.get_allocated_size(), 250 * grid[0] * grid[1] * grid[2])
          << class_name;
      EXPECT_EQ(instance->context.get_programs().size(), program_count) << class_name;
    }
  }
}

TEST_P(MultiZonePlan, RespectsTheWorkGroupLimitOfEveryDevice) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    const auto instance = create_instance(get_descriptor(), "C", device);
    for (const clu::Program& program : instance->context.get_programs())
      EXPECT_LE(program.get_specification().work_group.size, device.max_work_group_size)
          << device.name;
  }
}

}  // namespace
}  // namespace npb::test
