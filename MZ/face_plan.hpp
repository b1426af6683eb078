#pragma once

#include <vector>

#include "MZ/kernels/face_slot.h"
#include "MZ/zone_layout.hpp"

namespace npb::mz {

/// The two ranges of the face buffer that one part exchanges with another in each step.
struct PeerMessages {
  size_t part_index;
  IndexRange sent, received;
};

/// The layout of one part's face buffer. kernels/faces.clh has a diagram.
struct FacePlan {
  std::vector<FaceSlot> slots;  ///< [local zone][face]
  std::vector<PeerMessages> peers;
  size_t buffer_size = 0;  ///< in doubles
};

/// The doubles of the layer of points on a face.
size_t get_face_size(const cfd::FieldLayout& layout, size_t face);

FacePlan make_face_plan(const ZoneLayout& layout);

/// The shifts, as [local zone][face], with which a stencil reads its local neighbors' interior
/// points in place of its own boundary. Those of remote faces are zero. The layout must have no
/// skew.
std::vector<FaceShift> make_face_shifts(const ZoneLayout& layout);

}  // namespace npb::mz
