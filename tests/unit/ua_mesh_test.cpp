#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "UA/launch_config.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// Calls visit(index, mesh) for each of the first `max_count` meshes of a class.
template <class Visit>
void visit_ua_meshes(const std::string& class_name, size_t max_count, Visit visit) {
  const BenchmarkDescriptor& descriptor = ua::get_descriptor();
  const ua::Parameters parameters(
      resolve_problem(descriptor, parse_arguments(descriptor, class_name)));
  const size_t interval = parameters.adaptation_interval;
  for (size_t index = 0; index < std::min(parameters.step_count / interval, max_count); ++index) {
    visit(index,
          ua::build_mesh(parameters.finest_level,
                         {parameters.get_source_center(static_cast<double>(index * interval)),
                          parameters.source_radius}));
  }
}

TEST(UaMesh, HasTheElementCountsOfEveryClass) {
  const Json counts = load_checkpoints("ua", "elements_per_mesh");
  for (const auto& entry : counts.items()) {
    const std::map<std::string, size_t> max_counts{{"C", 8}, {"D", 1}};
    const auto limit = max_counts.find(entry.key());
    visit_ua_meshes(entry.key(), limit == max_counts.end() ? SIZE_MAX : limit->second,
                    [&](size_t index, const ua::Mesh& mesh) {
                      EXPECT_EQ(mesh.cells.size(), entry.value().at(index)) << entry.key() << index;
                    });
  }
}

TEST(UaMesh, HasTheLevelsAndSplitFacesOfClassS) {
  const Json checkpoints = load_checkpoints("ua", "class_s")["meshes"];
  visit_ua_meshes("S", SIZE_MAX, [&](size_t index, const ua::Mesh& mesh) {
    std::vector<size_t> counts_by_level(5);
    for (const ua_cell& cell : mesh.cells) ++counts_by_level.at(cell.level);
    EXPECT_EQ(Json(counts_by_level), checkpoints.at(index)["elements_per_level"]);
    int face_count = 0;
    for (const ua_coarse_element& element : mesh.coarse_elements)
      face_count += std::popcount(element.split_mask & UA_FACES);
    EXPECT_EQ(face_count, checkpoints.at(index)["split_faces"]);
  });
}

/// The dimension of the intersection of two closed cells, or -1 if it is empty.
int get_contact_dimension(const ua_cell& left, const ua_cell& right) {
  int dimension = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t left_begin = size_t{left.position[axis]} << right.level;
    const size_t right_begin = size_t{right.position[axis]} << left.level;
    const size_t begin = std::max(left_begin, right_begin);
    const size_t end = std::min(left_begin + pow2(right.level), right_begin + pow2(left.level));
    if (begin > end) return -1;
    dimension += begin < end;
  }
  return dimension;
}

TEST(UaMesh, TilesTheCubeIsBalancedAndResolvesTheSource) {
  Generator generator(314159265);
  for (size_t finest_level = 1; finest_level <= 8; ++finest_level) {
    const ua::Source source{{generator.next(), generator.next(), generator.next()},
                            2 * generator.next() / static_cast<double>(pow2(finest_level))};
    const std::vector<ua_cell> cells = ua::build_mesh(finest_level, source).cells;
    size_t volume = 0;
    for (size_t index = 0; index < cells.size(); ++index) {
      const ua_cell& cell = cells[index];
      volume += pow2(3 * (finest_level - cell.level));
      ASSERT_TRUE(cell.level == finest_level || !source.touches(cell));
      for (size_t other = 0; other < index; ++other) {
        const int dimension = get_contact_dimension(cell, cells[other]);
        ASSERT_TRUE(dimension <= 0 || (dimension < 3 && cell.level - cells[other].level <= 1));
      }
    }
    EXPECT_EQ(volume, pow2(3 * finest_level));
  }
}

TEST(UaMesh, StaysWithinItsCapacity) {
  Generator generator(161803399);
  for (size_t trial = 0; trial < 200; ++trial) {
    const size_t finest_level = 1 + trial % UA_MAX_LEVEL;
    const double radius =
        std::pow(generator.next(), 3) * 14 / static_cast<double>(pow2(finest_level));
    // Some sources are at a vertex of the coarsest cells, and some are outside the cube.
    const auto draw_coordinate = [&] { return trial % 7 == 0 ? 0.5 : generator.next(); };
    const ua::Source source{
        {trial % 9 == 0 ? 1 + radius / 2 : draw_coordinate(), draw_coordinate(), draw_coordinate()},
        radius};
    SCOPED_TRACE(
        fmt::format("level {}, center {}, radius {}", finest_level, source.center, radius));
    const ua::Mesh mesh = ua::build_mesh(finest_level, source);
    const ua::MeshCapacity capacity = ua::compute_mesh_capacity(finest_level, radius);
    EXPECT_LE(mesh.octree.size(), 8 * capacity.split_cell_count);
    EXPECT_LE(mesh.cells.size(), capacity.element_count);
    EXPECT_LE(mesh.coarse_elements.size(), capacity.coarse_count);
    EXPECT_LE(mesh.row_count, capacity.row_count);
    EXPECT_LE(mesh.get_vector_length(), capacity.vector_length);
    EXPECT_LE(mesh.get_contribution_count(), capacity.contribution_count);
  }
}

TEST(UaLaunchConfig, FitsEveryDeviceModel) {
  for (const clu::DeviceModel model : clu::device_models) {
    const clu::Device device = clu::make_model_device(model);
    for (const std::string problem :
         {"S", "C", "D",
          "--problem refinement_levels=1 --problem iterations=1 --problem source_radius=1"}) {
      for (const std::string variant : {"cpu", "gpu"}) {
        SCOPED_TRACE(fmt::format("{} {} {}", device.name, problem, variant));
        LaunchFixture fixture(ua::get_descriptor(),
                              fmt::format("{} --variant {}", problem, variant), device);
        const ua::LaunchConfig config = ua::configure_launch(fixture.get_inputs());
        EXPECT_LE(config.get_local_memory_size(), device.local_memory_size);
        EXPECT_TRUE(config.slot_count == 1 ||
                    25 * config.slot_count <= config.diffusion.work_group.size);
        EXPECT_EQ(config.convection.work_group.size, config.diffusion.work_group.size);
        EXPECT_GE(config.vectors.group_count, variant == "gpu" ? 4 : 1);
        for (const ua::ProgramConfig& program :
             {config.convection, config.diffusion, config.vectors, config.adaptation}) {
          EXPECT_LE(program.work_group.size, device.max_work_group_size);
          EXPECT_GE(program.group_count, 1);
        }
      }
    }
  }
}

TEST(UaLaunchConfig, HasExpectedValuesForClassCOnH100) {
  LaunchFixture fixture(ua::get_descriptor(), "C", clu::make_model_device(clu::DeviceModel::h100));
  const ua::LaunchConfig config = ua::configure_launch(fixture.get_inputs());
  EXPECT_EQ(config.slot_count, 10);
  EXPECT_EQ(config.diffusion.work_group.size, 256);
  EXPECT_EQ(config.diffusion.group_count, 3 * 132);
  EXPECT_EQ(config.vectors.group_count, 2 * 132);
}

TEST(UaLaunchConfig, NeedsAtMostTwiceTheMemoryOfTheLargestMesh) {
  // Five vectors, two fields and 98 indices for each element.
  const std::map<std::string, double> mebibytes_by_class{{"S", 1.3}, {"W", 3},   {"A", 11},
                                                         {"B", 40},  {"C", 155}, {"D", 2.4 * 1024}};
  for (const auto& [class_name, mebibytes] : mebibytes_by_class) {
    const auto instance = create_instance(ua::get_descriptor(), class_name,
                                          clu::make_model_device(clu::DeviceModel::h100));
    EXPECT_LE(instance->context.get_allocated_size(), (2 * mebibytes + 64) * 0x1p20) << class_name;
  }
}

}  // namespace
}  // namespace npb::test
