// The tables through which one launch covers all zones of a multi-zone benchmark, and the sizes of
// a zone's storage. Both the host and the kernels include this file. zone.clh has a diagram.
// Offsets and strides are in doubles.

#ifndef NPB_CFD_ZONE_TABLE_H
#define NPB_CFD_ZONE_TABLE_H

#include "common/cfd/kernels/field_layout.h"

// The faces that a zone exchanges have the index 2 * axis + side, where the lower side is 0.
#define FACE_COUNT 4

// The stored rows of an x block that has `row_count` rows with interior points. Two more are for
// the boundary. With an even `alignment` their number is odd, which spreads the blocks over the
// sets of a cache.
#define ZONE_ROWS_PER_BLOCK(row_count, alignment) \
  (((row_count) + (alignment)) / (alignment) * (alignment) + 1)
// The stored x blocks of a plane, which also have the two boundary points of each row.
#define ZONE_BLOCKS_PER_PLANE(interior_x, width) (((interior_x) + 1 + (width)) / (width))

struct ZoneEntry {
  unsigned long offset;  // of the zone's storage in each field
  int interior_x;
  int interior_y;
};

// The distance from a boundary point of a zone to the interior point of the adjacent zone that the
// exchange copies there: offset + z * per_plane + x block * per_block.
struct FaceShift {
  long offset;
  long per_plane;
  long per_block;
};

// What one work-group of a launch does, if the zones differ in their extents.
struct GroupTask {
  unsigned int zone_index;
  unsigned int group_index;      // among the work-groups of that zone
  unsigned long scratch_offset;  // of the work-group's own range of a scratch buffer
};

#endif
