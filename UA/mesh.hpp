#pragma once

#include <cstdint>
#include <vector>

#include "UA/octree.hpp"

namespace npb::ua {

/// The host's description of a mesh, from which the device numbers the unknowns. The elements are
/// ordered by level, and in Morton order within a level. kernels/mesh_layout.h has the types.
struct Mesh {
  std::vector<uint32_t> octree;
  std::vector<ua_cell> cells;                      ///< of all the elements
  std::vector<ua_coarse_element> coarse_elements;  ///< of the first elements
  size_t row_count = 0;                            ///< of mortar rows
  ua_mesh_sizes sizes{};

  [[nodiscard]] size_t get_vector_length() const { return sizes.section_ends[3]; }
  [[nodiscard]] size_t get_contribution_count() const;
};

/// The source must touch the domain.
Mesh build_mesh(size_t finest_level, const Source& source);

/// Upper bounds for every mesh of a problem, which size the buffers.
struct MeshCapacity {
  size_t split_cell_count;
  size_t element_count;
  size_t coarse_count;
  size_t row_count;
  size_t vector_length;
  size_t contribution_count;
};

/// Builds no mesh. Throws if a mesh could be too large for indices of 32 bits.
MeshCapacity compute_mesh_capacity(size_t finest_level, double source_radius);

}  // namespace npb::ua
