#include "BT/bt.hpp"
#include "SP/sp.hpp"
#include "common/cfd/adi_solver.hpp"
#include "common/cfd/lines_cpu_config.hpp"
#include "common/cfd/lines_gpu_config.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

constexpr std::array adi_problems{"S",
                                  "W",
                                  "A",
                                  "B",
                                  "C",
                                  "D",
                                  "E",
                                  "F",
                                  "--problem grid=6x6x8",
                                  "--problem grid=19x7x11",
                                  "--problem grid=1031x6x67",
                                  "--problem grid=7x259x8192"};

/// The inputs and the layout of one part of SP or BT on a model device.
struct AdiLaunch {
  AdiLaunch(const std::string& name, const std::string& arguments, clu::DeviceModel model,
            size_t part_index = 0)
      : solver(name == "SP" ? sp::describe_line_solver() : bt::describe_line_solver()),
        fixture(name == "SP" ? sp::get_descriptor() : bt::get_descriptor(), arguments,
                clu::make_model_device(model), part_index),
        inputs(fixture.get_inputs()),
        layout(cfd::configure_adi_layout(inputs, solver)) {}

  [[nodiscard]] std::array<cfd::GpuLinesConfig, 3> configure_gpu() const {
    return cfd::configure_gpu_lines(inputs, layout, solver);
  }

  cfd::LineSolver solver;
  LaunchFixture fixture;
  LaunchInputs inputs;
  cfd::FieldLayout layout;
};

void expect_valid_adi_axis(const AdiLaunch& launch, const cfd::GpuLinesConfig& config,
                           size_t axis) {
  SCOPED_TRACE(fmt::format("axis {}", axis));
  const clu::Device& device = launch.inputs.device;
  const cfd::Triple& interior = launch.layout.interior;
  const cfd::LineSolver::Sizes& sizes = launch.solver.sizes;
  const size_t solver_count = config.side_count * config.lines_per_group * sizes.systems_per_line;
  EXPECT_LE(config.work_group.size, device.max_work_group_size);
  EXPECT_LE(config.tile_size * sizeof(double), device.local_memory_size);
  if (const size_t available = device.architecture.local_memory_per_compute_unit) {
    EXPECT_LE(config.work_group.groups_per_compute_unit * config.tile_size * sizeof(double),
              available);
  }
  EXPECT_GE(config.group_count * config.lines_per_group,
            interior[0] * interior[1] * interior[2] / interior.at(axis));
  // Every chunk but the last is restored from a checkpoint.
  const size_t checkpoint_count =
      config.checkpoint_size_per_group / (solver_count * sizes.forward_state_size);
  EXPECT_GE((checkpoint_count + 1) * config.side_count * config.chunk_length, interior.at(axis));
  EXPECT_EQ(config.path.ends_with("_specialized.cl"), config.is_warp_specialized);
  if (config.is_warp_specialized) {
    EXPECT_LT(config.segment_length, config.chunk_length);
    EXPECT_EQ(config.loader_count % device.architecture.simd_width, 0);
    EXPECT_GT(config.loader_count, 0);
    EXPECT_LE(config.loader_count + solver_count, config.work_group.size);
  } else {
    EXPECT_EQ(config.segment_length, config.chunk_length);
    EXPECT_EQ(config.loader_count, config.work_group.size);
    EXPECT_LE(solver_count, config.work_group.size);
  }
}

using AdiLaunchConfig = testing::TestWithParam<std::string>;
INSTANTIATE_TEST_SUITE_P(, AdiLaunchConfig, testing::Values("SP", "BT"),
                         [](const auto& test) { return test.param; });

TEST_P(AdiLaunchConfig, GpuTilesFitTheDeviceAndCoverTheGrid) {
  for (const clu::DeviceModel model : clu::device_models) {
    for (const char* problem : adi_problems) {
      for (const char* weights : {"", "--weights 1,2,1"}) {
        const std::string arguments = fmt::format("{} --variant gpu {}", problem, weights);
        const AdiLaunch launch(GetParam(), arguments, model);
        SCOPED_TRACE(launch.inputs.device.name + ": " + arguments);
        const auto configs = launch.configure_gpu();
        for (size_t axis = 0; axis < 3; ++axis)
          expect_valid_adi_axis(launch, configs.at(axis), axis);
      }
    }
  }
}

TEST_P(AdiLaunchConfig, CpuScratchFitsEveryLine) {
  for (const clu::DeviceModel model : clu::device_models) {
    for (const std::string problem : adi_problems) {
      const AdiLaunch launch(GetParam(), problem + " --variant cpu", model);
      SCOPED_TRACE(launch.inputs.device.name + ": " + problem);
      const auto config = cfd::configure_cpu_lines(launch.inputs, launch.layout, launch.solver);
      const size_t values_per_point = launch.solver.sizes.values_per_point;
      const cfd::Triple& interior = launch.layout.interior;
      EXPECT_EQ(config.group_count, launch.inputs.device.compute_unit_count);
      EXPECT_GE(config.scratch_size / config.group_count / launch.layout.x_block_width,
                std::ranges::max(interior) * (values_per_point + size_t{2} * COMPONENT_COUNT));
      EXPECT_GE(config.configure_batch(3).saved_size,
                3 * interior[0] * interior[2] * values_per_point);
    }
  }
}

// Parts with different variants must exchange messages of equal sizes. PipelinedLineSolve::solve()
// is free of deadlock only if the lag does not increase with the part index.
TEST_P(AdiLaunchConfig, PartsAgreeOnThePipeline) {
  for (const clu::DeviceModel model : clu::device_models) {
    for (const char* problem : adi_problems) {
      std::optional<cfd::LinePipelineConfig> previous;
      for (size_t part_index = 0; part_index < 3; ++part_index) {
        const std::string arguments = fmt::format("{} --weights 1,2,1 --variant {}", problem,
                                                  part_index == 1 ? "cpu" : "gpu");
        const AdiLaunch launch(GetParam(), arguments, model, part_index);
        SCOPED_TRACE(launch.inputs.device.name + ": " + arguments);
        const auto config =
            cfd::configure_line_pipeline(launch.inputs, launch.layout, launch.solver);
        size_t next_row = 0;
        for (const IndexRange& batch : config.batches) {
          EXPECT_EQ(batch.first, next_row);
          next_row = batch.end();
        }
        EXPECT_EQ(next_row, launch.layout.interior[1]);
        EXPECT_LT(config.lag, part_index == 2 ? 1 : config.batches.size());
        EXPECT_EQ(cfd::get_boundary_pitch(launch.layout) % launch.layout.x_block_width, 0);
        if (previous) {
          EXPECT_EQ(config.batches[0].count, previous->batches[0].count);
          EXPECT_EQ(config.forward_row_size, previous->forward_row_size);
          EXPECT_EQ(config.backward_row_size, previous->backward_row_size);
          EXPECT_LE(config.lag, previous->lag);
        }
        previous = config;
      }
    }
  }
}

TEST_P(AdiLaunchConfig, ClassCOnH100HasTheMeasuredGeometry) {
  struct Geometry {
    size_t group_count, work_group_size, groups_per_compute_unit, chunk_length, segment_length;
    cfd::Triple tile_bytes;
  };
  const Geometry expected = GetParam() == "SP"
                                ? Geometry{3200, 192, 2, 80, 8, {115440, 114176, 114176}}
                                : Geometry{800, 32, 7, 4, 4, {29488, 29440, 29440}};
  const auto configs =
      AdiLaunch(GetParam(), "C --variant gpu", clu::DeviceModel::h100).configure_gpu();
  for (size_t axis = 0; axis < 3; ++axis) {
    const cfd::GpuLinesConfig& config = configs.at(axis);
    EXPECT_EQ(config.group_count, expected.group_count);
    EXPECT_EQ(config.work_group.size, expected.work_group_size);
    EXPECT_EQ(config.work_group.groups_per_compute_unit, expected.groups_per_compute_unit);
    EXPECT_EQ(config.chunk_length, expected.chunk_length);
    EXPECT_EQ(config.segment_length, expected.segment_length);
    EXPECT_EQ(config.tile_size * sizeof(double), expected.tile_bytes.at(axis));
  }
}

TEST(AdiAlgorithm, IsSynchronousWithoutTwoSegmentsOrRoomForALoaderWarp) {
  const auto is_specialized = [](const std::string& arguments, clu::DeviceModel model) {
    return AdiLaunch("SP", arguments + " --variant gpu", model)
        .configure_gpu()[0]
        .is_warp_specialized;
  };
  EXPECT_TRUE(is_specialized("A", clu::DeviceModel::h100));
  EXPECT_FALSE(is_specialized("A --set segment_length=0", clu::DeviceModel::h100));
  EXPECT_FALSE(is_specialized("S", clu::DeviceModel::h100));
  EXPECT_FALSE(is_specialized("A", clu::DeviceModel::minimal_gpu));
}

}  // namespace
}  // namespace npb::test
