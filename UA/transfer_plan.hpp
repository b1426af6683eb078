#pragma once

#include <cstdint>
#include <vector>

#include "UA/mesh.hpp"
#include "common/support/arithmetic.hpp"

namespace npb::ua {

/// How the field moves from one mesh to the next. A source is an element of the old mesh or, after
/// those, a merged cell: one that is split in the old mesh and not in the new.
struct TransferPlan {
  /// For each new element, its source and its number of refinements (see UA_REFINEMENT_BITS).
  std::vector<uint32_t> origins;
  /// For each merged cell, the sources that are its 8 children.
  std::vector<uint32_t> merged_children;
  /// At least one range of merged cells. A range depends only on those that precede it here.
  std::vector<IndexRange> passes;
  size_t refinement_count = 0;  ///< of the new elements that are finer than their sources
};

TransferPlan plan_transfer(const Mesh& old_mesh, const Mesh& new_mesh);

}  // namespace npb::ua
