#include "MZ/zone_sweeps.hpp"

#include <algorithm>

#include "LU/sweeps.hpp"

namespace npb::mz {
namespace {

constexpr TunableInfo sweep_groups_tunable{
    "sweep_groups_per_compute_unit",
    "The number of persistent work-groups on each compute unit. More of them hide the latency of a "
    "wavefront, and slow down the tiles for which others wait."};

lu::SweepConfig configure_zone_sweeps(const LaunchInputs& inputs, const ZoneLayout& layout) {
  lu::SweepConfig config = lu::configure_sweeps(make_unsplit_inputs(inputs),
                                                layout.make_bounding_layout(), layout.zones.size());
  if (inputs.variant == Variant::gpu && config.tiling.launch_mode == lu::LaunchMode::persistent)
    config.max_group_count *= inputs.tuning.choose(sweep_groups_tunable, {1, 2, 3, 4}, 1);
  return config;
}

}  // namespace

ZoneSweeps::ZoneSweeps(const BenchmarkEnvironment& environment, const ZoneFields& fields)
    : fields_(fields),
      communicator_(environment.communicator),
      device_communicator_(environment.device_communicator),
      variant_(environment.variant),
      config_(configure_zone_sweeps(environment, fields.layout)) {
  clu::Context& context = environment.context;
  exchange_buffer_ = context.declare_buffer<cl_double>("tile exchange buffer", schedule_tiles());
  const size_t tile_count = tile_order_.size();
  tile_table_ = context.declare_buffer<ZoneTile>("tile order", tile_count);
  saved_state_ = context.declare_buffer<cl_double>(
      "saved contributions",
      config_.saved_state_size / config_.tiling.get_tile_count() * tile_count);
  unused_messages_ = context.declare_buffer<cl_double>("sweep messages", 0);
  progress_ =
      context.declare_buffer<cl_uint>("sweep progress", LU_FIRST_TILE_PROGRESS_INDEX + tile_count);
  declare_kernels(environment);
}

size_t ZoneSweeps::schedule_tiles() {
  const std::vector<LocalZone>& zones = fields_.layout.zones;
  const lu::Tiling& tiling = config_.tiling;
  std::vector<ZoneTile> first_tiles(zones.size());
  size_t tile_count = 0;
  size_t exchange_size = 0;
  for (size_t index = 0; index < zones.size(); ++index) {
    first_tiles[index] = {zones[index].make_entry(), 0, 0, tile_count, exchange_size};
    tile_count += zones[index].layout.x_block_count * tiling.tile_count_z;
    // The CPU variant accesses the buffer with aligned vectors.
    exchange_size +=
        round_up(lu::compute_exchange_buffer_size(variant_, zones[index].layout, tiling.tile_depth),
                 tiling.tile_width);
  }

  // Each tile of the bounding zone's schedule stands for that tile of every zone that has it.
  const lu::TileSchedule schedule = lu::make_tile_schedule(tiling);
  launch_groups_ = schedule.get_strips(lu::SweepDirection::lower).front().launch_groups;
  tile_order_.reserve(tile_count);
  for (lu::LaunchGroup& group : launch_groups_) {
    const size_t first = tile_order_.size();
    for (size_t position = group.tiles.first; position < group.tiles.end(); ++position) {
      const lu::Tile tile = schedule.tile_order[position];
      for (size_t index = 0; index < zones.size(); ++index) {
        if (static_cast<size_t>(tile.x) >= zones[index].layout.x_block_count) continue;
        ZoneTile& entry = tile_order_.emplace_back(first_tiles[index]);
        entry.x = tile.x;
        entry.z = tile.z;
      }
    }
    group.tiles = {first, tile_order_.size() - first};
  }
  return exchange_size;
}

void ZoneSweeps::declare_kernels(const BenchmarkEnvironment& environment) {
  clu::Program& program = environment.context.declare_program(
      config_.path, {config_.work_group_size}, fields_.defines + config_.defines);
  const size_t point_count = fields_.layout.get_point_count();
  for (const lu::SweepDirection direction : lu::sweep_directions) {
    kernels_.at(static_cast<size_t>(direction)) =
        lu::declare_sweep_kernels(program, config_, direction, launch_groups_, point_count);
  }
}

void ZoneSweeps::reset() const {
  tile_table_.write(tile_order_);
  exchange_buffer_.fill(LU_SENTINEL_BYTE);
}

void ZoneSweeps::require_no_timeout() const {
  lu::require_no_sweep_timeout(communicator_, device_communicator_, progress_);
}

void ZoneSweeps::enqueue_sweep(lu::SweepDirection direction) {
  ++epoch_;
  for (size_t index = 0; index < launch_groups_.size(); ++index) {
    const lu::LaunchGroup& group = launch_groups_[index];
    const clu::Kernel& kernel = kernels_.at(static_cast<size_t>(direction))[index];
    for (const size_t global_step : group.global_steps) {
      const lu_launch_arguments arguments = lu::make_launch_arguments(group, epoch_, global_step);
      if (variant_ == Variant::cpu) {
        kernel(fields_.state, fields_.forcing, fields_.work, exchange_buffer_, unused_messages_,
               unused_messages_, progress_, tile_table_, arguments);
      } else {
        kernel(fields_.state, fields_.work, exchange_buffer_, unused_messages_, unused_messages_,
               saved_state_, progress_, tile_table_, arguments);
      }
    }
  }
}

}  // namespace npb::mz
