#include "CG/panel_planner.hpp"

#include <algorithm>

namespace npb::cg {
namespace {

/// The doubles of local memory that are left for the compiler.
constexpr size_t reserved_double_count = 8;
/// It bounds the memory in which a host thread assembles a window.
constexpr size_t max_gpu_window_height = 16384;
/// A segment of x of this many columns (128 KiB) fits into the L1 cache of an H100.
constexpr size_t cached_block_width = 16384;

}  // namespace

PanelPlanner::PanelPlanner(const clu::Device& device, clu::WorkGroupConfig work_group,
                           const MatrixLayout& layout)
    : layout_(layout),
      work_group_size_(work_group.size),
      resident_group_count_(work_group.groups_per_compute_unit * device.compute_unit_count),
      capacity_(device.local_memory_size / sizeof(cl_double) - reserved_double_count) {}

PanelDivision PanelPlanner::make_division(size_t block_count, size_t blocks_per_group) const {
  const size_t slice_height = layout_.slice_height;
  const size_t block_width = ceil_div(layout_.get_max_panel_width(), block_count);
  const bool is_x_block_local = block_width + work_group_size_ <= capacity_;
  const size_t max_height =
      std::min(capacity_ - std::max(is_x_block_local ? block_width : 0, work_group_size_),
               max_gpu_window_height);
  const size_t slice_count = ceil_div(layout_.rows.count, slice_height);
  const size_t min_window_count =
      ceil_div(slice_count, std::max<size_t>(1, max_height / slice_height));
  const size_t groups_per_window = block_count / blocks_per_group;
  const size_t window_count =
      round_up(min_window_count * groups_per_window, resident_group_count_) / groups_per_window;
  return {block_count, blocks_per_group, std::min(window_count, slice_count), is_x_block_local};
}

PanelDivision PanelPlanner::find_best_division(IndexRange block_counts) const {
  PanelDivision best = make_division(block_counts.first, 1);
  for (size_t blocks_per_group = 1; blocks_per_group < block_counts.end(); ++blocks_per_group) {
    for (size_t count = round_up(block_counts.first, blocks_per_group); count < block_counts.end();
         count += blocks_per_group) {
      const PanelDivision division = make_division(count, blocks_per_group);
      if (estimate_cost(division) < estimate_cost(best)) best = division;
    }
  }
  if (best.is_x_block_local) return best;
  const size_t block_count = std::clamp(ceil_div(layout_.get_max_panel_width(), cached_block_width),
                                        block_counts.first, block_counts.end() - 1);
  return make_division(block_count, block_count);
}

double PanelPlanner::estimate_cost(const PanelDivision& division) const {
  constexpr size_t entry_bytes = 10;
  // An entry of x that is read from global memory costs a sector of the cache.
  constexpr size_t gathered_entry_bytes = 42;
  // The index of a row, and half an entry of padding.
  constexpr size_t tile_row_bytes = 7;
  const size_t row_count = layout_.rows.count;
  const size_t entry_count = row_count * layout_.get_mean_row_length() / layout_.panels.size();
  const size_t group_count = division.get_group_count();
  const size_t partial_product_size = row_count * (group_count / division.window_count);
  const size_t bytes = division.block_count * row_count * tile_row_bytes +
                       2 * sizeof(cl_double) * partial_product_size +
                       (division.is_x_block_local ? entry_count * entry_bytes +
                                                        sizeof(cl_double) * division.window_count *
                                                            layout_.get_max_panel_width()
                                                  : entry_count * gathered_entry_bytes);
  // Every resident work-item should have a row to multiply.
  const size_t busy_item_count = std::min(partial_product_size, group_count * work_group_size_);
  return static_cast<double>(bytes) *
         static_cast<double>(round_up(group_count, resident_group_count_) * work_group_size_) /
         static_cast<double>(busy_item_count);
}

}  // namespace npb::cg
