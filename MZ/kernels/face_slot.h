// Where one face of one zone is in the face buffer. Both the host and the kernels include this
// file. faces.clh has a diagram. Offsets are in doubles.

#ifndef NPB_MZ_FACE_SLOT_H
#define NPB_MZ_FACE_SLOT_H

struct FaceSlot {
  unsigned long pack_offset;    // of the zone's own interior points next to the face
  unsigned long unpack_offset;  // of the neighbor's, which become the zone's boundary
  unsigned long is_remote;      // 1 if another part computes the neighbor
};

#endif
