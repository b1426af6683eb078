#pragma once

#include <vector>

#include "CG/kernels/sell_format.h"
#include "common/clu/sources.hpp"
#include "common/support/arithmetic.hpp"

namespace npb::cg {

/// The columns of one part, or of several adjacent parts if the rows would otherwise be too short.
struct ColumnPanel {
  IndexRange parts;
  IndexRange columns;
};

/// The dimensions of one part's rows in the blocked SELL-C-sigma format. kernels/sell_format.clh
/// defines the terms, and has a diagram.
struct MatrixLayout {
  [[nodiscard]] size_t get_block_count() const { return panels.size() * blocks_per_panel; }
  [[nodiscard]] size_t get_partial_product_count() const {
    return get_block_count() / blocks_per_group;
  }
  [[nodiscard]] size_t get_padded_row_count() const { return window_count * window_height; }
  [[nodiscard]] size_t get_entries_per_step() const { return slice_height * entries_per_load; }
  /// The 16-bit words of a column index.
  [[nodiscard]] size_t get_words_per_index() const { return column_index_bits / 16; }
  [[nodiscard]] size_t get_max_panel_width() const;
  [[nodiscard]] size_t get_max_block_width() const;
  [[nodiscard]] IndexRange get_block_columns(size_t block) const;
  [[nodiscard]] clu::Defines make_defines() const;

  /// Estimates how many entries, including padding, the rows can have. The matrix is random, and
  /// its buffers are declared before it is generated.
  [[nodiscard]] size_t estimate_entry_capacity() const;
  /// An upper bound on the mean number of nonzeros in a row.
  [[nodiscard]] size_t get_mean_row_length() const;

  size_t n = 0;
  size_t nonzer = 0;
  std::vector<IndexRange> rows_by_part;
  IndexRange rows;  ///< of this part
  /// In cyclic order, starting from the one that has this part's columns.
  std::vector<ColumnPanel> panels;
  size_t blocks_per_panel = 1;
  size_t blocks_per_group = 1;  ///< the blocks that are added into one partial product
  size_t column_index_bits = 16;
  size_t slice_height = 1;
  size_t entries_per_load = 1;
  size_t window_count = 1;
  size_t window_height = 1;
};

}  // namespace npb::cg
