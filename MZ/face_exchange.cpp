#include "MZ/face_exchange.hpp"

namespace npb::mz {

FaceExchange::FaceExchange(const BenchmarkEnvironment& environment, const ZoneFields& fields)
    : fields_(fields),
      device_communicator_(environment.device_communicator),
      plan_(make_face_plan(fields.layout)),
      buffer_(environment.context.declare_buffer<cl_double>("faces", plan_.buffer_size)),
      slot_table_(environment.context.declare_buffer<FaceSlot>("face slots", plan_.slots.size())) {
  for (const ZoneSet& set : fields.layout.sets) {
    const size_t group_count = fields.groups_per_zone * set.zones.count;
    auto& kernels = kernels_.emplace_back();
    for (const FaceSelection selection : {FaceSelection::remote, FaceSelection::all}) {
      if (selection == FaceSelection::remote && !set.has_remote_faces) continue;
      const size_t bytes = get_copy_traffic(set, selection);
      kernels.at(static_cast<size_t>(selection)) = {
          fields.program->declare_kernel("pack_faces", group_count, {bytes}),
          fields.program->declare_kernel("unpack_faces", group_count, {bytes})};
    }
  }
}

size_t FaceExchange::get_copy_traffic(const ZoneSet& set, FaceSelection selection) const {
  size_t value_count = 0;
  for (size_t slot = FACE_COUNT * set.zones.first; slot < FACE_COUNT * set.zones.end(); ++slot) {
    if (selection == FaceSelection::all || plan_.slots[slot].is_remote != 0)
      value_count +=
          get_face_size(fields_.layout.zones[slot / FACE_COUNT].layout, slot % FACE_COUNT);
  }
  return 2 * sizeof(cl_double) * value_count;
}

void FaceExchange::launch_copy(clu::Kernel CopyKernels::*kernel, size_t set_index,
                               const FaceBuffer& faces, FaceSelection selection) const {
  const ZoneSet& set = fields_.layout.sets[set_index];
  if (selection == FaceSelection::remote && !set.has_remote_faces) return;
  (kernels_[set_index].at(static_cast<size_t>(selection)).*kernel)(
      fields_.state, faces, fields_.zone_table, slot_table_, static_cast<cl_uint>(set.zones.first),
      selection);
}

void FaceExchange::enqueue_sends(const FaceBuffer& faces) const {
  for (const PeerMessages& peer : plan_.peers) {
    device_communicator_.enqueue_send(peer.part_index, faces, peer.sent);
    device_communicator_.post_receive(peer.part_index, faces, peer.received);
  }
}

void FaceExchange::receive(const FaceBuffer& faces) const {
  for (const PeerMessages& peer : plan_.peers)
    device_communicator_.receive(peer.part_index, faces, peer.received);
}

}  // namespace npb::mz
