#include "MZ/zone_kernel.hpp"

#include <algorithm>
#include <limits>

#include "common/support/error.hpp"

namespace npb::mz {

ZoneKernel::ZoneKernel(clu::Context& context, clu::Program& program,
                       const Specification& specification, const ZoneLayout& layout,
                       const ZoneSet& set, clu::Buffer<ZoneEntry> zone_table)
    : first_zone_(static_cast<cl_uint>(set.zones.first)), zone_table_(zone_table) {
  constexpr size_t max_index = std::numeric_limits<cl_uint>::max();
  const size_t work_group_size = program.get_specification().work_group.size;
  size_t group_count = 0;
  for (size_t index = set.zones.first; index < set.zones.end(); ++index) {
    const ZoneWork work = specification.get_work(layout.zones[index].layout);
    table_zones_.push_back({static_cast<cl_uint>(index), work});
    group_count += work.group_count;
    scratch_size_ += work.group_count * work.scratch_size_per_group;
    if (std::max(group_count, work.group_count * work_group_size) > max_index) {
      throw Error(ExitStatus::too_large,
                  "{} needs more than {} work-groups, or that many work-items for one zone; use "
                  "more parts or more zones",
                  specification.name, max_index);
    }
  }
  if (layout.has_equal_zones()) table_zones_.clear();
  // The longest lines, which have the most scratch, start first and do not delay the launch's end.
  std::ranges::stable_sort(table_zones_, std::greater{},
                           [](const TableZone& zone) { return zone.work.scratch_size_per_group; });

  tasks_ =
      context.declare_buffer<GroupTask>("work-group tasks", table_zones_.empty() ? 0 : group_count);
  kernel_ = program.declare_kernel(specification.name, group_count,
                                   {cfd::solve_bytes_per_point * set.point_count,
                                    specification.flops_per_point * set.point_count});
}

void ZoneKernel::upload_tasks() const {
  std::vector<GroupTask> tasks;
  tasks.reserve(tasks_.size());
  size_t scratch_offset = 0;
  for (const TableZone& zone : table_zones_) {
    for (cl_uint group = 0; group < zone.work.group_count; ++group) {
      tasks.push_back({zone.index, group, scratch_offset});
      scratch_offset += zone.work.scratch_size_per_group;
    }
  }
  tasks_.write(tasks);
}

}  // namespace npb::mz
