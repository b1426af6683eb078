// How much of the time the class C schedules of the CPU variant keep 128 workers busy. The model
// gives every point, pair or key the same cost.

#include "BT/bt.hpp"
#include "CG/launch_config.hpp"
#include "EP/launch_config.hpp"
#include "FT/launch_config.hpp"
#include "IS/launch_config.hpp"
#include "LU/launch_config.hpp"
#include "MG/launch_config.hpp"
#include "SP/sp.hpp"
#include "common/cfd/adi_solver.hpp"
#include "common/cfd/lines_cpu_config.hpp"
#include "tests/support/suite.hpp"

namespace npb::test {
namespace {

class ManyCores : public testing::Test {
 protected:
  static constexpr size_t worker_count = 128;
  static constexpr double min_utilization = 0.8;

  LaunchInputs make_inputs(const BenchmarkDescriptor& descriptor) {
    return fixture_
        .emplace(descriptor, "C", clu::make_model_device(clu::DeviceModel::cpu_128_cores))
        .get_inputs();
  }

  /// The duration of `task_count` tasks of `task_size` each, which `group_count` work-groups
  /// divide.
  static size_t compute_duration(size_t task_count, size_t task_size, size_t group_count) {
    return ceil_div(group_count, worker_count) * ceil_div(task_count, group_count) * task_size;
  }
  static double compute_utilization(size_t work, size_t duration) {
    return static_cast<double>(work) / static_cast<double>(worker_count * duration);
  }

 private:
  std::optional<LaunchFixture> fixture_;
};

TEST_F(ManyCores, AreBusyInEp) {
  const ep::LaunchConfig config = ep::configure_launch(make_inputs(ep::get_descriptor()));
  const size_t duration =
      config.launch_count * compute_duration(config.group_count,
                                             config.lane_count * config.pairs_per_lane,
                                             config.group_count);
  EXPECT_GE(compute_utilization(config.pairs.count, duration), min_utilization);
}

TEST_F(ManyCores, AreBusyInIs) {
  const LaunchInputs inputs = make_inputs(is::get_descriptor());
  const auto config = std::get<is::CpuBucketConfig>(
      is::configure_cpu_ranker(inputs, is::configure_key_layout(inputs)));
  ASSERT_EQ(config.worker_count, worker_count);
  // The partition divides the keys evenly. The ranking depends on their distribution.
  constexpr size_t sample_count = pow2(18);
  Generator generator(314159265);
  std::vector<size_t> key_counts(worker_count);
  for (size_t sample = 0; sample < sample_count; ++sample) {
    double sum = 0;
    for (int term = 0; term < 4; ++term) sum += generator.next();
    ++key_counts[static_cast<size_t>(sum / 4 * static_cast<double>(config.bucket_count)) %
                 worker_count];
  }
  EXPECT_GE(compute_utilization(sample_count, std::ranges::max(key_counts)), min_utilization);
}

TEST_F(ManyCores, AreBusyInFt) {
  const LaunchInputs inputs = make_inputs(ft::get_descriptor());
  const ft::FftPlan plan = ft::configure_fft_plan(inputs);
  const ft::CpuFftConfig config = ft::configure_cpu_fft(inputs, plan);
  const auto [nx, ny, nz] = plan.grid_size;
  for (const size_t task_count :
       {nz * config.band_count, nx * ny / (config.layout.lane_count * config.band_count)})
    EXPECT_GE(compute_utilization(task_count, compute_duration(task_count, 1, config.worker_count)),
              min_utilization);
}

TEST_F(ManyCores, AreBusyInCg) {
  const cg::LaunchConfig config = cg::configure_launch(make_inputs(cg::get_descriptor()));
  const cg::MatrixLayout& layout = config.layout;
  // In elements that are read or written for a row. The two vector kernels of a step access eight
  // vectors.
  const size_t product_size = layout.get_mean_row_length();
  const size_t vector_size = 8 + layout.get_partial_product_count();
  const size_t duration = compute_duration(layout.window_count, layout.window_height * product_size,
                                           config.spmv.group_count) +
                          compute_duration(layout.n, vector_size, config.vectors.group_count);
  EXPECT_GE(compute_utilization(layout.n * (product_size + vector_size), duration),
            min_utilization);
}

TEST_F(ManyCores, AreBusyInMg) {
  const LaunchInputs inputs = make_inputs(mg::get_descriptor());
  const mg::LaunchConfig config = mg::configure_launch(inputs);
  const size_t strip_height = make_tuning_json(inputs.tuning.get_tunables())["strip"];
  size_t work = 0;
  size_t duration = 0;
  for (const mg::LevelConfig& level : config.levels) {
    const mg::LevelLaunch& launch = level.restriction;
    const size_t height = std::min(strip_height, level.n);
    work += level.n * level.get_plane_size();
    duration += compute_duration(level.n / height * ceil_div(level.n, launch.planes_per_task),
                                 level.n * height * launch.planes_per_task, launch.group_count);
  }
  EXPECT_GE(compute_utilization(work, duration), min_utilization);
}

TEST_F(ManyCores, AreBusyInSpAndBt) {
  for (const bool is_sp : {true, false}) {
    const LaunchInputs inputs = make_inputs(is_sp ? sp::get_descriptor() : bt::get_descriptor());
    const cfd::LineSolver solver = is_sp ? sp::describe_line_solver() : bt::describe_line_solver();
    const cfd::FieldLayout layout = cfd::configure_adi_layout(inputs, solver);
    const size_t group_count = cfd::configure_cpu_lines(inputs, layout, solver).group_count;
    const cfd::PlaneSharing sharing = cfd::configure_plane_sharing(inputs, layout);
    const size_t plane_count = layout.planes.count;
    const size_t batch_count = layout.x_block_count;
    const size_t xy_duration =
        compute_duration(plane_count - sharing.shared_plane_count, batch_count, group_count) +
        compute_duration(sharing.shared_plane_count * sharing.pieces_per_plane,
                         ceil_div(batch_count, sharing.pieces_per_plane), group_count);
    EXPECT_GE(compute_utilization(plane_count * batch_count, xy_duration), min_utilization);
    const size_t line_count = batch_count * layout.interior[1];
    EXPECT_GE(compute_utilization(line_count, compute_duration(line_count, 1, group_count)),
              min_utilization);
  }
}

TEST_F(ManyCores, AreBusyInLu) {
  const LaunchInputs inputs = make_inputs(lu::get_descriptor());
  const lu::SweepConfig config = lu::configure_sweeps(inputs, lu::configure_layout(inputs));
  ASSERT_EQ(config.max_group_count, worker_count);
  EXPECT_GE(lu::simulate_utilization(config.tiling, worker_count), 0.6);

  // Without stages, each wavefront of tiles takes the time of one tile.
  lu::Tiling tiling = config.tiling;
  tiling.steps_per_stage = 0;
  tiling.start_delay_x = 1;
  EXPECT_DOUBLE_EQ(
      lu::simulate_utilization(tiling, worker_count),
      compute_utilization(tiling.get_tile_count(), tiling.tile_count_x + tiling.tile_count_z - 1));
}

}  // namespace
}  // namespace npb::test
