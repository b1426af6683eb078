#include "MZ/face_plan.hpp"

#include <map>
#include <utility>

namespace npb::mz {
namespace {

/// The index in FacePlan::slots of each face of one message. The key is the sender's global zone
/// index and face, so that both parts put the faces into the same order.
using MessageFaces = std::map<std::pair<size_t, size_t>, size_t>;

/// Appends a message to the buffer, and sets the member `offset` of its slots.
IndexRange append_message(FacePlan& plan, const ZoneLayout& layout, const MessageFaces& faces,
                          unsigned long FaceSlot::*offset) {
  const size_t first = plan.buffer_size;
  for (const auto& [key, slot] : faces) {
    plan.slots[slot].*offset = plan.buffer_size;
    plan.buffer_size += get_face_size(layout.zones[slot / FACE_COUNT].layout, slot % FACE_COUNT);
  }
  return {first, plan.buffer_size - first};
}

cl_long subtract_offsets(size_t left, size_t right) {
  return static_cast<cl_long>(left) - static_cast<cl_long>(right);
}

}  // namespace

size_t get_face_size(const cfd::FieldLayout& layout, size_t face) {
  return COMPONENT_COUNT * layout.interior.at(1 - face / 2) * layout.interior[2];
}

FacePlan make_face_plan(const ZoneLayout& layout) {
  FacePlan plan;
  plan.slots.resize(FACE_COUNT * layout.zones.size());
  std::map<size_t, MessageFaces> sent_faces, received_faces;
  for (size_t slot = 0; slot < plan.slots.size(); ++slot) {
    const LocalZone& zone = layout.zones[slot / FACE_COUNT];
    const size_t face = slot % FACE_COUNT;
    const size_t neighbor = layout.grid.get_neighbor(zone.global_index, face);
    if (layout.is_local(neighbor)) {
      plan.slots[slot].pack_offset = plan.buffer_size;
      plan.slots[FACE_COUNT * layout.local_indices[neighbor] + get_opposite_face(face)]
          .unpack_offset = plan.buffer_size;
      plan.buffer_size += get_face_size(zone.layout, face);
    } else {
      plan.slots[slot].is_remote = 1;
      sent_faces[layout.owners[neighbor]][{zone.global_index, face}] = slot;
      received_faces[layout.owners[neighbor]][{neighbor, get_opposite_face(face)}] = slot;
    }
  }
  plan.peers.reserve(sent_faces.size());
  for (const auto& [part_index, faces] : sent_faces)
    plan.peers.push_back(
        {part_index, append_message(plan, layout, faces, &FaceSlot::pack_offset), {}});
  for (PeerMessages& peer : plan.peers)
    peer.received =
        append_message(plan, layout, received_faces.at(peer.part_index), &FaceSlot::unpack_offset);
  return plan;
}

std::vector<FaceShift> make_face_shifts(const ZoneLayout& layout) {
  std::vector<FaceShift> shifts(FACE_COUNT * layout.zones.size());
  for (size_t slot = 0; slot < shifts.size(); ++slot) {
    const LocalZone& zone = layout.zones[slot / FACE_COUNT];
    const size_t face = slot % FACE_COUNT;
    const size_t neighbor_index = layout.grid.get_neighbor(zone.global_index, face);
    if (!layout.is_local(neighbor_index)) continue;
    const LocalZone& neighbor = layout.zones[layout.local_indices[neighbor_index]];
    const size_t axis = face / 2;
    const bool is_lower = face % 2 == 0;
    // The first point of the face, and the point that the exchange copies there.
    cfd::Triple destination{1, 1, 1};
    cfd::Triple source{1, 1, 1};
    destination.at(axis) = is_lower ? 0 : zone.layout.interior.at(axis) + 1;
    source.at(axis) = is_lower ? neighbor.layout.interior.at(axis) : 1;
    shifts[slot] = {subtract_offsets(neighbor.get_offset(source), zone.get_offset(destination)),
                    subtract_offsets(neighbor.layout.z_stride, zone.layout.z_stride),
                    subtract_offsets(neighbor.layout.x_block_stride, zone.layout.x_block_stride)};
  }
  return shifts;
}

}  // namespace npb::mz
