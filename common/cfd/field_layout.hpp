#pragma once

#include <array>

#include "common/cfd/kernels/field_layout.h"
#include "common/clu/sources.hpp"
#include "common/core/launch_inputs.hpp"

namespace npb::cfd {

using Triple = std::array<size_t, 3>;

/// With several parts, a skewed field is swept in strips along x whose width is a multiple of this.
/// Every part's x block width divides it, whatever its variant.
constexpr size_t pipeline_strip_alignment = 8;

/// The bytes that reading or writing a field once must move for a point.
constexpr size_t field_bytes_per_point = COMPONENT_COUNT * sizeof(cl_double);
/// A residual, a line solve or a sweep must read two fields and write one.
constexpr size_t solve_bytes_per_point = 3 * field_bytes_per_point;

/// The storage of one part's slab of a field. kernels/layout.clh has a diagram. Strides and offsets
/// are in doubles.
struct FieldLayout {
  FieldLayout(Triple grid, IndexRange local_planes, size_t block_width, bool skew_rows);

  /// The offset of the first component at `point`, whose coordinates are 0 on the boundary.
  [[nodiscard]] size_t get_offset(Triple point) const;
  /// The doubles of a field, including its halo and padding.
  [[nodiscard]] size_t get_field_size() const { return z_stride * (planes.count + 2 * HALO_WIDTH); }
  [[nodiscard]] size_t get_point_count() const { return interior[0] * interior[1] * interior[2]; }
  [[nodiscard]] size_t get_field_traffic() const {
    return field_bytes_per_point * get_point_count();
  }
  [[nodiscard]] size_t get_solve_traffic() const {
    return solve_bytes_per_point * get_point_count();
  }
  [[nodiscard]] clu::Defines make_defines() const;

  IndexRange planes;  ///< this part's planes among the interior planes of the grid
  Triple interior;    ///< this part's interior points along each axis
  size_t x_block_width;
  bool is_skewed;
  size_t x_block_count;
  size_t row_count;
  size_t row_stride;
  size_t x_block_stride;
  size_t z_stride;
  size_t interior_offset;
};

/// What a solver requires of the layout.
struct LayoutRequirements {
  size_t preferred_gpu_block_width;
  bool is_skewed;
};

size_t choose_x_block_width(const LaunchInputs& inputs, const LayoutRequirements& requirements);

/// Decomposes the grid into slabs along z, and chooses the x block width.
FieldLayout configure_field_layout(const LaunchInputs& inputs,
                                   const LayoutRequirements& requirements);

}  // namespace npb::cfd
