#pragma once

#include <functional>
#include <string>
#include <vector>

#include "MZ/zone_layout.hpp"
#include "common/clu/context.hpp"

namespace npb::mz {

/// A kernel whose launch covers a set of zones, with ZONE_LAUNCH_PARAMETERS as its last parameters
/// (common/cfd/kernels/zone.clh).
class ZoneKernel {
 public:
  /// What the kernel needs for one zone.
  struct ZoneWork {
    size_t group_count;
    size_t scratch_size_per_group = 0;  ///< in doubles
  };

  struct Specification {
    std::string name;
    std::function<ZoneWork(const cfd::FieldLayout&)> get_work;
    size_t flops_per_point;
  };

  /// The kernel must read two fields and write one.
  ZoneKernel(clu::Context& context, clu::Program& program, const Specification& specification,
             const ZoneLayout& layout, const ZoneSet& set, clu::Buffer<ZoneEntry> zone_table);

  /// The doubles of scratch that a launch needs.
  [[nodiscard]] size_t get_scratch_size() const { return scratch_size_; }

  /// Must precede the first launch.
  void upload_tasks() const;

  template <class... Arguments>
  void operator()(const Arguments&... arguments) const {
    kernel_(arguments..., zone_table_, tasks_, first_zone_);
  }

 private:
  struct TableZone {
    cl_uint index;
    ZoneWork work;
  };

  /// In the order of the launch. It is empty if the zones are equal, since they need no tasks.
  std::vector<TableZone> table_zones_;
  size_t scratch_size_ = 0;
  cl_uint first_zone_;
  clu::Buffer<ZoneEntry> zone_table_;
  clu::Buffer<GroupTask> tasks_;
  clu::Kernel kernel_;
};

}  // namespace npb::mz
