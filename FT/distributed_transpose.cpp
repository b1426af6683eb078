#include "FT/distributed_transpose.hpp"

namespace npb::ft {

DistributedTranspose::DistributedTranspose(const BenchmarkEnvironment& environment,
                                           const FftPlan& plan, const Transform& transform)
    : part_index_(environment.decomposition.get_part_index()),
      device_communicator_(environment.device_communicator),
      plan_(plan),
      transform_(transform),
      config_(configure_transpose(environment, plan)),
      message_buffer_(environment.context.declare_buffer<cl_double>("transpose message",
                                                                    config_.message_buffer_size)) {
  const ZSlabLayout& layout = transform.get_layout();
  clu::Program& program = environment.context.declare_program(
      "FT/kernels/repack.cl", {environment.get_default_work_group_size()},
      make_plan_defines(environment.problem, plan) +
          clu::Defines{{"LANE_COUNT", layout.lane_count},
                       {"X_BLOCK_WIDTH", plan.get_x_block_width(layout.lane_count)},
                       {"X_STRIDE", layout.strides[0]},
                       {"Y_STRIDE", layout.strides[1]},
                       {"Z_STRIDE", layout.strides[2]}});
  // The cost is that of the mean launch. A transpose reads and writes the z slab once.
  const size_t launch_count = config_.batches[part_index_].size() * config_.rows.size();
  repack_block_ = program.declare_kernel(
      "repack_block", config_.repack_group_count,
      {2 * plan.get_z_slab_point_count() * sizeof(cl_double2) / launch_count});
}

IndexRange DistributedTranspose::get_y_slab_range(IndexRange batch) const {
  const size_t plane_size = 2 * plan_.get_plane_pitch(plan_.rows.count);
  return {batch.first * plane_size, batch.count * plane_size};
}

IndexRange DistributedTranspose::get_message_range(size_t peer, IndexRange batch) const {
  return {0, 2 * plan_.get_plane_pitch(config_.rows[peer].count) * batch.count};
}

void DistributedTranspose::repack_block(Direction direction, size_t part, IndexRange batch) const {
  const TransformBuffers& buffers = transform_.get_buffers();
  const bool is_pack = direction == Direction::pack;
  const bool is_local = part == part_index_;
  const auto& z_slab = is_pack ? buffers.forward_z_slab : buffers.field;
  const auto& y_slab = is_pack ? buffers.forward_y_slab : buffers.inverse_y_slab;
  const IndexRange rows = config_.rows[part];
  const cl_ulong plane_pitch = plan_.get_plane_pitch(rows.count);
  const cl_ulong message_offset = is_local ? batch.first * plane_pitch : 0;
  repack_block_(z_slab, is_local ? y_slab : message_buffer_, message_offset, plane_pitch,
                static_cast<cl_uint>(rows.first), static_cast<cl_uint>(rows.count),
                static_cast<cl_uint>(batch.first - plan_.planes.first),
                static_cast<cl_uint>(batch.count), cl_uint{is_pack});
}

void DistributedTranspose::transpose_z_to_y() const {
  const std::vector<std::vector<IndexRange>>& batches = config_.batches;
  const size_t step_count = std::ranges::max(batches, {}, &std::vector<IndexRange>::size).size();
  // A step receives the batches of the step before, so that their uploads overlap with its
  // downloads.
  for (size_t step = 0; step <= step_count; ++step) {
    if (step < batches[part_index_].size()) {
      const IndexRange batch = batches[part_index_][step];
      for (const size_t peer : device_communicator_.get_peer_ranks()) {
        repack_block(Direction::pack, peer, batch);
        device_communicator_.enqueue_send(peer, message_buffer_, get_message_range(peer, batch));
      }
      repack_block(Direction::pack, part_index_, batch);
    }
    for (const size_t peer : device_communicator_.get_peer_ranks()) {
      if (step == 0 || step > batches[peer].size()) continue;
      device_communicator_.receive(peer, transform_.get_buffers().forward_y_slab,
                                   get_y_slab_range(batches[peer][step - 1]));
    }
  }
}

void DistributedTranspose::begin_transpose_y_to_z() const {
  for (const size_t peer : device_communicator_.get_peer_ranks()) {
    for (const IndexRange batch : config_.batches[peer]) {
      device_communicator_.enqueue_send_zero_copy(peer, transform_.get_buffers().inverse_y_slab,
                                                  get_y_slab_range(batch));
    }
  }
}

IndexRange DistributedTranspose::finish_transpose_y_to_z() const {
  size_t transformed_count = 0;
  for (const IndexRange batch : config_.batches[part_index_]) {
    for (const size_t peer : device_communicator_.get_peer_ranks()) {
      device_communicator_.receive(peer, message_buffer_, get_message_range(peer, batch));
      repack_block(Direction::unpack, peer, batch);
    }
    repack_block(Direction::unpack, part_index_, batch);
    const size_t received_count = batch.end() - plan_.planes.first;
    const size_t ready_count = received_count - received_count % transform_.get_planes_per_launch();
    if (ready_count > transformed_count)
      transform_.transform_inverse_yx({transformed_count, ready_count - transformed_count});
    transformed_count = ready_count;
  }
  device_communicator_.finish();
  return {transformed_count, plan_.planes.count - transformed_count};
}

}  // namespace npb::ft
