#pragma once

#include "common/cfd/field_layout.hpp"
#include "common/clu/program.hpp"

namespace npb::cfd {

struct ResidualConfig {
  std::string path;
  clu::WorkGroupConfig work_group;
  size_t group_count;
  clu::Defines defines;
  /// Whether the kernel can compute the inner planes separately, while the halos are in flight.
  bool can_overlap_halo_exchange;
  /// Only the GPU variant sets these.
  size_t points_per_item = 0, band_count = 0;

  /// The work-groups of the GPU variant for a slab or a zone.
  [[nodiscard]] size_t count_gpu_groups(const FieldLayout& layout) const;
};

ResidualConfig configure_residual(const LaunchInputs& inputs, const FieldLayout& layout);

}  // namespace npb::cfd
