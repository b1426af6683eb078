#include "MZ/zone_layout.hpp"

#include <algorithm>

#include "MZ/zone_assignment.hpp"

namespace npb::mz {

static_assert(sizeof(unsigned long) == sizeof(cl_ulong),
              "zone_table.h must mean the same to the host and the kernels");

ZoneEntry LocalZone::make_entry() const {
  return {offset, static_cast<cl_int>(layout.interior[0]), static_cast<cl_int>(layout.interior[1])};
}

ZoneLayout::ZoneLayout(const LaunchInputs& inputs, const ZoneLayoutRequirements& requirements)
    : grid(inputs.problem),
      part_index(inputs.decomposition.get_part_index()),
      owners(assign_zones(grid, inputs.decomposition)),
      local_indices(owners.size()),
      x_block_width_(cfd::choose_x_block_width(make_unsplit_inputs(inputs), requirements.field)),
      is_skewed_(requirements.field.is_skewed),
      // Without skew, the CPU variant transposes complete squares of x_block_width rows.
      row_alignment_(inputs.variant == Variant::cpu && !is_skewed_ ? x_block_width_ : 1) {
  std::vector<size_t> inner_zones, outer_zones;
  for (size_t zone = 0; zone < owners.size(); ++zone) {
    if (!is_local(zone)) continue;
    bool is_inner = requirements.separates_inner_zones;
    for (size_t face = 0; face < FACE_COUNT; ++face)
      is_inner = is_inner && is_local(grid.get_neighbor(zone, face));
    (is_inner ? inner_zones : outer_zones).push_back(zone);
  }
  append_set(inner_zones, false);
  append_set(outer_zones, inputs.decomposition.is_distributed());
}

void ZoneLayout::append_set(const std::vector<size_t>& global_indices, bool has_remote_faces) {
  if (global_indices.empty()) return;
  ZoneSet& set =
      sets.emplace_back(ZoneSet{{zones.size(), global_indices.size()}, 0, has_remote_faces});
  for (const size_t zone : global_indices) {
    local_indices[zone] = zones.size();
    zones.push_back(
        {zone, make_field_layout(grid.get_extents(zone)), zones.empty() ? 0 : get_field_size()});
    set.point_count += zones.back().layout.get_point_count();
  }
}

cfd::FieldLayout ZoneLayout::make_field_layout(cfd::Triple extents) const {
  cfd::FieldLayout layout(extents, {0, extents[2] - 2}, x_block_width_, is_skewed_);
  layout.x_block_stride = layout.row_stride * ZONE_ROWS_PER_BLOCK(layout.row_count, row_alignment_);
  layout.z_stride =
      layout.x_block_stride * ZONE_BLOCKS_PER_PLANE(layout.interior[0], x_block_width_);
  layout.interior_offset = HALO_WIDTH * layout.z_stride + layout.row_stride;
  return layout;
}

size_t ZoneLayout::get_point_count() const {
  size_t count = 0;
  for (const ZoneSet& set : sets) count += set.point_count;
  return count;
}

cfd::FieldLayout ZoneLayout::make_bounding_layout() const {
  cfd::Triple extents{};
  for (const LocalZone& zone : zones) {
    for (size_t axis = 0; axis < 3; ++axis)
      extents.at(axis) = std::max(extents.at(axis), zone.layout.interior.at(axis) + 2);
  }
  return make_field_layout(extents);
}

bool ZoneLayout::has_equal_zones() const {
  return std::ranges::all_of(zones, [&](const LocalZone& zone) {
    return zone.layout.interior == zones.front().layout.interior;
  });
}

clu::Defines ZoneLayout::make_defines() const {
  const cfd::FieldLayout bounds = make_bounding_layout();
  return {{"IS_MULTI_ZONE", true},
          {"MAX_INTERIOR_X", bounds.interior[0]},
          {"MAX_INTERIOR_Y", bounds.interior[1]},
          {"INTERIOR_Z", bounds.interior[2]},
          {"HAS_EQUAL_ZONES", has_equal_zones()},
          {"X_BLOCK_WIDTH", x_block_width_},
          {"IS_SKEWED", is_skewed_},
          {"ROW_STRIDE", bounds.row_stride},
          {"ROW_ALIGNMENT", row_alignment_}};
}

LaunchInputs make_unsplit_inputs(const LaunchInputs& inputs) {
  static const comm::Decomposition single_part;
  return {inputs.problem, inputs.device, single_part, inputs.variant, inputs.tuning};
}

}  // namespace npb::mz
