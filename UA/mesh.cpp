#include "UA/mesh.hpp"

#include <array>
#include <bit>

#include "common/support/arithmetic.hpp"
#include "common/support/error.hpp"

namespace npb::ua {
namespace {

/// A count for each section of a vector.
using SectionCounts = std::array<size_t, 4>;

/// For each neighbor, numbered as the entity across which it lies, the entities that it splits.
constexpr std::array<uint32_t, UA_ENTITY_COUNT> masks_by_neighbor = [] {
  std::array<uint32_t, UA_ENTITY_COUNT> masks{};
  for (size_t neighbor = 0; neighbor < masks.size(); ++neighbor) {
    for (size_t entity = 0; entity < masks.size(); ++entity) {
      bool is_shared = true;
      for (const size_t stride : {1, 3, 9}) {
        const size_t side = neighbor / stride % 3;
        is_shared = is_shared && (side == 1 || side == entity / stride % 3);
      }
      if (is_shared) masks[neighbor] |= (1U << entity) & (UA_FACES | UA_EDGES);
    }
  }
  return masks;
}();

uint32_t find_split_entities(const ua_cell& cell, const SplitCells& split_cells) {
  uint32_t mask = 0;
  for (uint32_t neighbors = UA_FACES | UA_EDGES; neighbors != 0; neighbors &= neighbors - 1) {
    const auto neighbor = static_cast<uint32_t>(std::countr_zero(neighbors));
    if (split_cells.contains(
            {{cell.position[0] + neighbor % 3 - 1, cell.position[1] + neighbor / 3 % 3 - 1,
              cell.position[2] + neighbor / 9 - 1},
             cell.level})) {
      mask |= masks_by_neighbor[neighbor];
    }
  }
  return mask;
}

/// The unknowns of the finer entities that cover split lower faces and edges.
SectionCounts count_fine_unknowns(size_t face_count, size_t edge_count) {
  SectionCounts counts{};
  for (size_t dimension = 0; dimension < 3; ++dimension) {
    counts[dimension] = face_count * UA_UNKNOWNS_PER_SPLIT_FACE(dimension) +
                        edge_count * UA_UNKNOWNS_PER_SPLIT_EDGE(dimension);
  }
  return counts;
}

SectionCounts compute_section_ends(size_t element_count, const SectionCounts& fine_counts) {
  SectionCounts ends{};
  size_t end = UA_SECTION_ALIGNMENT;
  for (size_t dimension = 0; dimension < ends.size(); ++dimension) {
    end += round_up(element_count * UA_UNKNOWNS_PER_ELEMENT(dimension) + fine_counts[dimension],
                    UA_SECTION_ALIGNMENT);
    ends[dimension] = end;
  }
  return ends;
}

template <class Ends>
size_t count_contributions(const Ends& section_ends) {
  return 4 * section_ends[0] + 2 * section_ends[1] + section_ends[2] + section_ends[3];
}

/// Sets the octree and the cells by a breadth-first traversal.
void list_elements(const SplitCells& split_cells, Mesh& mesh) {
  std::vector<ua_cell> parents{ua_cell{}};
  parents.reserve(split_cells.get_count());
  mesh.octree.reserve(8 * split_cells.get_count());
  mesh.cells.reserve(7 * split_cells.get_count() + 1);
  for (size_t index = 0; index < parents.size(); ++index) {
    const ua_cell parent = parents[index];
    for (uint32_t child = 0; child < 8; ++child) {
      const ua_cell cell{
          {2 * parent.position[0] + child % 2, 2 * parent.position[1] + child / 2 % 2,
           2 * parent.position[2] + child / 4},
          parent.level + 1};
      const bool is_split = split_cells.contains(cell);
      std::vector<ua_cell>& cells = is_split ? parents : mesh.cells;
      mesh.octree.push_back(static_cast<uint32_t>(cells.size()) | (is_split ? UA_SPLIT_FLAG : 0));
      cells.push_back(cell);
    }
  }
}

}  // namespace

size_t Mesh::get_contribution_count() const { return count_contributions(sizes.section_ends); }

Mesh build_mesh(size_t finest_level, const Source& source) {
  const SplitCells split_cells(finest_level, source);
  Mesh mesh;
  list_elements(split_cells, mesh);

  const auto narrow = [](size_t count) { return static_cast<uint32_t>(count); };
  size_t lower_face_count = 0;
  size_t lower_edge_count = 0;
  for (const ua_cell& cell : mesh.cells) {
    if (cell.level == finest_level) break;
    const uint32_t mask = find_split_entities(cell, split_cells);
    const size_t row_count =
        UA_ROWS_PER_FACE * std::popcount(mask & UA_FACES) + std::popcount(mask & UA_EDGES);
    const SectionCounts offsets = count_fine_unknowns(lower_face_count, lower_edge_count);
    mesh.coarse_elements.push_back({mask,
                                    narrow(mesh.row_count),
                                    narrow(row_count),
                                    {narrow(offsets[0]), narrow(offsets[1]), narrow(offsets[2])}});
    mesh.row_count += row_count;
    lower_face_count += std::popcount(mask & UA_FACES & UA_LOWER_ENTITIES);
    lower_edge_count += std::popcount(mask & UA_EDGES & UA_LOWER_ENTITIES);
  }
  const SectionCounts ends = compute_section_ends(
      mesh.cells.size(), count_fine_unknowns(lower_face_count, lower_edge_count));
  mesh.sizes = {{narrow(ends[0]), narrow(ends[1]), narrow(ends[2]), narrow(ends[3])},
                narrow(mesh.cells.size()),
                narrow(mesh.coarse_elements.size())};
  return mesh;
}

MeshCapacity compute_mesh_capacity(size_t finest_level, double source_radius) {
  // With this many, a transfer has 8 * 125 * 2^22 < 2^32 values, and there are fewer contributions.
  constexpr double max_split_cell_count = 1 << 22;
  const std::vector<LevelBound> bounds = bound_split_cells(finest_level, source_radius);
  double split_cell_bound = 0;
  double area_bound = 0;
  for (const LevelBound& bound : bounds) {
    split_cell_bound += bound.cell_count;
    area_bound += bound.width * bound.width;
  }
  if (split_cell_bound > max_split_cell_count) {
    throw Error(ExitStatus::too_large,
                "refinement_levels={} and source_radius={} allow a mesh of {:.0f} elements, and "
                "indices of 32 bits suffice for {:.0f}; choose smaller values",
                finest_level, source_radius, 7 * split_cell_bound + 1,
                7 * max_split_cell_count + 1);
  }
  const auto split_cell_count = static_cast<size_t>(split_cell_bound);
  const size_t element_count = 7 * split_cell_count + 1;
  // The split cells of a level form one run in each line of cells. So each line of their box has at
  // most one split lower face and one upper. The outline of each slice has at most 4 * width
  // vertices, and the edge at each of them belongs to at most 3 elements, and is lower in one.
  const auto area = static_cast<size_t>(area_bound);
  const size_t lower_face_count = 3 * area;
  const size_t lower_edge_count = 3 * 4 * area;
  const SectionCounts ends =
      compute_section_ends(element_count, count_fine_unknowns(lower_face_count, lower_edge_count));
  return {split_cell_count,
          element_count,
          7 * (split_cell_count - static_cast<size_t>(bounds.back().cell_count)),
          UA_ROWS_PER_FACE * 2 * lower_face_count + 3 * lower_edge_count,
          ends[3],
          count_contributions(ends)};
}

}  // namespace npb::ua
