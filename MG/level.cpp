#include "MG/level.hpp"

#include "MG/kernel_costs.hpp"

namespace npb::mg {
namespace {

void declare_level_kernels(const LevelProgram& program, const LaunchConfig& config, size_t index,
                           Level& level) {
  const auto count_points = [&](const LevelLaunch& launch) {
    return launch.planes.count * level.config.n * level.config.n;
  };
  const auto declare_kernel = [&](const std::string& name, const LevelLaunch& launch,
                                  clu::Cost cost) {
    return LevelKernel{program.program->declare_kernel(name, launch.group_count, cost),
                       {.n = static_cast<cl_uint>(level.config.n),
                        .begin_z = static_cast<cl_int>(launch.planes.first),
                        .end_z = static_cast<cl_int>(launch.planes.end()),
                        .planes_per_task = static_cast<cl_int>(launch.planes_per_task),
                        .origin = level.config.get_origin(),
                        .coarse_origin = config.levels[index - 1].get_origin()},
                       program.ring_buffers};
  };
  const bool is_finest = index + 1 == config.levels.size();
  const std::string suffix = is_finest ? "_finest" : "";
  const LevelLaunch& restriction = level.config.restriction;
  const size_t point_count = count_points(restriction);
  if (is_finest) {
    level.restriction_with_norms = declare_kernel("restrict_residual_with_norms", restriction,
                                                  get_restriction_with_norms_cost(point_count));
  }
  if (is_finest && config.has_fused_restriction) {
    level.fused_kernels = {
        declare_kernel("prolong_and_restrict", restriction, get_fused_cost(point_count, false)),
        declare_kernel("prolong_and_restrict_with_norms", restriction,
                       get_fused_cost(point_count, true))};
    return;
  }
  if (level.config.n > 2) {
    level.restriction = declare_kernel("restrict_residual" + suffix, restriction,
                                       get_restriction_cost(point_count, is_finest));
  }
  const auto declare_prolongation = [&](const LevelLaunch& launch) {
    LevelKernel kernel = declare_kernel("prolong_and_smooth" + suffix, launch,
                                        get_prolongation_cost(count_points(launch), is_finest));
    kernel.is_prolongation = true;
    return kernel;
  };
  level.prolongations.resize(level.config.prolongations.size());
  std::ranges::transform(level.config.prolongations, level.prolongations.begin(),
                         declare_prolongation);
  if (level.config.overlapped_prolongation)
    level.overlapped_prolongation = declare_prolongation(*level.config.overlapped_prolongation);
}

/// The elements of MG_HALO_WIDTH planes of a distributed field, from plane `z` on.
IndexRange get_halo_elements(const LevelConfig& level, ptrdiff_t z) {
  return {(z - level.get_origin()) * level.get_plane_size(),
          MG_HALO_WIDTH * level.get_plane_size()};
}

/// The planes that move in one direction along z.
struct HaloMessage {
  comm::Tag tag;
  size_t destination;
  IndexRange sent_elements;
  size_t source;
  IndexRange received_elements;
};

std::array<HaloMessage, 2> list_halo_messages(const LevelConfig& config,
                                              const std::vector<size_t>& peers) {
  const auto begin_z = static_cast<ptrdiff_t>(config.planes.first);
  const auto end_z = static_cast<ptrdiff_t>(config.planes.end());
  return {{{comm::Tag::halo_upward, peers.front(), get_halo_elements(config, end_z - MG_HALO_WIDTH),
            peers.back(), get_halo_elements(config, begin_z - MG_HALO_WIDTH)},
           {comm::Tag::halo_downward, peers.back(), get_halo_elements(config, begin_z),
            peers.front(), get_halo_elements(config, end_z)}}};
}

}  // namespace

void LevelKernel::launch(const LevelBuffers& buffers) const {
  const auto& [u, rhs, coarse_solution, coarse_rhs, result, partial_norms] = buffers;
  if (ring_buffers) {
    kernel(u, rhs, coarse_solution, coarse_rhs, result, partial_norms, range, *ring_buffers);
  } else {
    kernel(u, rhs, is_prolongation ? coarse_solution : coarse_rhs, result, partial_norms, range);
  }
}

// With two parts, both neighbors are the same part, and only the tags tell its messages apart.
void Level::enqueue_halo_sends(comm::DeviceCommunicator& communicator, const Field& field) const {
  if (!config.is_distributed) return;
  for (const HaloMessage& message : list_halo_messages(config, communicator.get_peer_ranks())) {
    communicator.enqueue_send(message.destination, field, message.sent_elements, message.tag);
    communicator.post_receive(message.source, field, message.received_elements, message.tag);
  }
}

void Level::receive_halos(comm::DeviceCommunicator& communicator, const Field& field) const {
  if (!config.is_distributed) return;
  for (const HaloMessage& message : list_halo_messages(config, communicator.get_peer_ranks()))
    communicator.receive(message.source, field, message.received_elements, message.tag);
}

LevelProgram declare_level_program(const BenchmarkEnvironment& environment,
                                   const LaunchConfig& config) {
  environment.enable_segmentation(config.levels.back().get_field_size() * sizeof(cl_double));
  clu::Context& context = environment.context;
  LevelProgram program{
      &context.declare_program(config.path, config.work_group,
                               config.defines + clu::Defines{{"INDEX_BITS", config.index_bits}}),
      {}};
  if (config.ring_buffer_size != 0)
    program.ring_buffers =
        context.declare_buffer<cl_double>("ring buffers", config.ring_buffer_size);
  return program;
}

Level::Level(clu::Context& context, LevelConfig level_config)
    : config(std::move(level_config)),
      rhs(context.declare_segmented_buffer<cl_double>("right-hand side", config.get_field_size())),
      solution(context.declare_segmented_buffer<cl_double>("solution", config.get_field_size())) {}

std::vector<Level> declare_levels(clu::Context& context, const LevelProgram& program,
                                  const LaunchConfig& config) {
  std::vector<Level> levels;
  levels.reserve(config.levels.size());
  for (size_t index = 0; index < config.levels.size(); ++index) {
    Level& level = levels.emplace_back(context, config.levels[index]);
    if (index > 0) declare_level_kernels(program, config, index, level);
  }
  return levels;
}

}  // namespace npb::mg
