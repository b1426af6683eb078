#pragma once

#include "CG/matrix_layout.hpp"
#include "common/clu/device.hpp"
#include "common/clu/program.hpp"

namespace npb::cg {

/// How the work-groups of the GPU variant divide a panel.
struct PanelDivision {
  size_t block_count;
  size_t blocks_per_group;
  size_t window_count;
  bool is_x_block_local;

  [[nodiscard]] size_t get_group_count() const {
    return block_count / blocks_per_group * window_count;
  }
};

/// Chooses among the divisions by a model of their memory traffic.
class PanelPlanner {
 public:
  PanelPlanner(const clu::Device& device, clu::WorkGroupConfig work_group,
               const MatrixLayout& layout);

  /// Adds the fewest windows that fit into local memory and occupy the device.
  [[nodiscard]] PanelDivision make_division(size_t block_count, size_t blocks_per_group) const;
  /// Returns the best division whose block count is in `block_counts`. If local memory is too small
  /// to pay, each work-group multiplies all the blocks in turn, so that they are read from the
  /// cache.
  [[nodiscard]] PanelDivision find_best_division(IndexRange block_counts) const;

 private:
  /// The bytes that the device could have moved in the time of a launch.
  [[nodiscard]] double estimate_cost(const PanelDivision& division) const;

  const MatrixLayout& layout_;
  size_t work_group_size_;
  size_t resident_group_count_;
  size_t capacity_;  ///< the doubles of a work-group's local memory
};

}  // namespace npb::cg
