#include "UA/transfer_plan.hpp"

namespace npb::ua {

TransferPlan plan_transfer(const Mesh& old_mesh, const Mesh& new_mesh) {
  /// A cell of the new mesh is an entry of the old octree, refined a number of times.
  struct Origin {
    uint32_t entry;
    uint32_t refinement_count;
  };
  const auto is_split = [](uint32_t entry) { return (entry & UA_SPLIT_FLAG) != 0; };
  const auto get_old_child = [&](uint32_t entry, size_t child) {
    return old_mesh.octree[size_t{8} * (entry & ~UA_SPLIT_FLAG) + child];
  };
  std::vector<uint32_t> merged_entries;
  const auto add_source = [&](uint32_t entry) {
    if (!is_split(entry)) return entry;
    merged_entries.push_back(entry);
    return static_cast<uint32_t>(old_mesh.cells.size() + merged_entries.size() - 1);
  };

  TransferPlan plan;
  plan.origins.resize(new_mesh.cells.size());
  // A split cell precedes its children in the octree.
  std::vector<Origin> split_origins(new_mesh.octree.size() / 8, {UA_SPLIT_FLAG, 0});
  for (size_t index = 0; index < new_mesh.octree.size(); ++index) {
    const Origin parent = split_origins[index / 8];
    const Origin origin = is_split(parent.entry)
                              ? Origin{get_old_child(parent.entry, index % 8), 0}
                              : Origin{parent.entry, parent.refinement_count + 1};
    const uint32_t entry = new_mesh.octree[index];
    if (is_split(entry)) {
      split_origins[entry & ~UA_SPLIT_FLAG] = origin;
    } else {
      plan.origins[entry] =
          add_source(origin.entry) << UA_REFINEMENT_BITS | origin.refinement_count;
      plan.refinement_count += origin.refinement_count != 0;
    }
  }

  // The split children of the merged cells of one pass are merged in an earlier pass.
  IndexRange pass;
  do {
    pass = {pass.end(), merged_entries.size() - pass.end()};
    plan.passes.insert(plan.passes.begin(), pass);
    plan.merged_children.resize(8 * pass.end());
    for (size_t index = 8 * pass.first; index < 8 * pass.end(); ++index)
      plan.merged_children[index] = add_source(get_old_child(merged_entries[index / 8], index % 8));
  } while (pass.end() < merged_entries.size());
  return plan;
}

}  // namespace npb::ua
