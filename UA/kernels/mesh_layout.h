// The sizes and types of UA that both the host and the kernels use.
//
// Entities. An element consists of 27 entities: its interior, 6 faces, 12 edges and 8 corners.
// Entity e0 + 3 e1 + 9 e2 has, along axis k, the node 0 if ek = 0, the nodes 1 to 3 if ek = 1, and
// the node 4 if ek = 2. Its dimension is the number of axes with ek = 1. Bit n of a mask of
// entities stands for entity n.
//
// Unknowns. The 1, 3, 9 or 27 unknowns of an entity are consecutive, with the lowest axis fastest.
// A vector has a section for the entities of each dimension:
//
//   | zeros | corners | edges | faces | interiors |
//   0                 section_ends[0] ...         section_ends[3]
//
// A point belongs to the element whose half-open cube contains it. A section therefore starts with
// the lower corner, the 3 lower edges, the 3 lower faces or the interior of each element. The finer
// entities that cover an element's split lower faces and edges follow. An entry that is no unknown
// (on the boundary, hanging, or padding) receives no contribution and stays zero.
//
// Contributions. An element stores its term of Q^T y for unknown j in one of up to 8 planes, chosen
// by the side of the point on which the element lies, so no two elements share an entry:
//
//   plane 0       | corners | edges | faces | interiors |
//   plane 1       | corners | edges | faces |
//   planes 2, 3   | corners | edges |
//   planes 4 - 7  | corners |

#ifndef NPB_UA_MESH_LAYOUT_H
#define NPB_UA_MESH_LAYOUT_H

#define UA_MAX_LEVEL 20
#define UA_ENTITY_COUNT 27
#define UA_COLUMNS_PER_ELEMENT 25
#define UA_NODES_PER_ELEMENT 125

// Masks of entities.
#define UA_FACES 0x415410U
#define UA_EDGES 0x2aa8aaaU
#define UA_LOWER_ENTITIES 0x361bU

// The length of the zeros at the start of a vector. Each section is padded to a multiple of it.
#define UA_SECTION_ALIGNMENT 32
// The first unknown of an entity that hangs or lies on the boundary. It reads as zeros, and nothing
// is stored for it.
#define UA_NO_UNKNOWN 0

// The unknowns that an element owns in the section of a dimension: in any case, for each split
// lower face, and for each split lower edge.
#define UA_UNKNOWNS_PER_ELEMENT(dimension) ((dimension) == 0 ? 1 : (dimension) == 1 ? 9 : 27)
#define UA_UNKNOWNS_PER_SPLIT_FACE(dimension) ((dimension) == 0 ? 1 : (dimension) == 1 ? 12 : 36)
#define UA_UNKNOWNS_PER_SPLIT_EDGE(dimension) ((dimension) == 0 ? 1 : (dimension) == 1 ? 6 : 0)

// The mortar rows of a split face. A split edge has one.
#define UA_ROWS_PER_FACE 9

// The octree has 8 entries for each split cell, starting with the root. Entry b0 + 2 b1 + 4 b2 is
// the index of an element or, with this flag, of a split cell.
#define UA_SPLIT_FLAG 0x80000000U

// The origin of an element in a transfer is (index of the source << this) + number of refinements.
#define UA_REFINEMENT_BITS 5

// The arrays of a batch of elements in local memory.
#define UA_LOCAL_ARRAY_COUNT 3

// The index in a field of the first node of an element, and the strides of its nodes. A field is an
// array [batch][z][slot][y][x][lane], where an element is lane + lane_count * slot of its batch.
#define UA_FIELD_OFFSET(element, slot_count, lane_count)                             \
  ((element) / ((slot_count) * (lane_count)) * UA_NODES_PER_ELEMENT * (slot_count) * \
       (lane_count) +                                                                \
   (element) / (lane_count) % (slot_count)*UA_COLUMNS_PER_ELEMENT * (lane_count) +   \
   (element) % (lane_count))
#define UA_NODE_STRIDE(axis, slot_count, lane_count) \
  (((axis) == 0 ? 1 : (axis) == 1 ? 5 : UA_COLUMNS_PER_ELEMENT * (slot_count)) * (lane_count))

typedef struct {
  unsigned section_ends[4];
  unsigned element_count;
  unsigned coarse_count;  // the elements above the finest level, which come first
} ua_mesh_sizes;

// The cube of side 2^-level whose lower corner is `position` times its side.
typedef struct {
  unsigned position[3];
  unsigned level;
} ua_cell;

// An element above the finest level. Only these can have hanging nodes.
typedef struct {
  unsigned split_mask;  // its split faces and edges
  unsigned first_row;
  unsigned row_count;
  // In each of the first three sections, its first finer entity, counted from that of the mesh.
  unsigned fine_offsets[3];
} ua_coarse_element;

// Nine mortar points in a line: a split edge, or one of the lines of a split face. The strides and
// `first_node` are those of a field, within the coarse element.
typedef struct {
  unsigned unknowns[5];       // of the points 0, 1 to 3, 4, 5 to 7, and 8
  unsigned contributions[3];  // of the points 1 to 3, 4, and 5 to 7, or UA_NO_UNKNOWN
  short first_node;           // the corner at the start of the edge, or of the face's first row
  short stride;               // along the row
  // Across each split face that contains the row, away from `first_node`. The others are 0.
  short cross_strides[2];
  short position;  // 0 to 8 across a face, and 0 for an edge
  short is_edge;
} ua_mortar_row;

#endif
