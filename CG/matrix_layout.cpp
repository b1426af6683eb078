#include "CG/matrix_layout.hpp"

#include <algorithm>
#include <cmath>

namespace npb::cg {

size_t MatrixLayout::get_max_panel_width() const {
  size_t width = 0;
  for (const ColumnPanel& panel : panels) width = std::max(width, panel.columns.count);
  return width;
}

size_t MatrixLayout::get_max_block_width() const {
  return ceil_div(get_max_panel_width(), blocks_per_panel);
}

IndexRange MatrixLayout::get_block_columns(size_t block) const {
  const IndexRange columns = panels[block / blocks_per_panel].columns;
  const size_t block_in_panel = block % blocks_per_panel;
  const size_t begin = CG_BLOCK_OFFSET(block_in_panel, columns.count, blocks_per_panel);
  const size_t end = CG_BLOCK_OFFSET(block_in_panel + 1, columns.count, blocks_per_panel);
  return {columns.first + begin, end - begin};
}

clu::Defines MatrixLayout::make_defines() const {
  return {{"N", n},
          clu::make_origin_define("FIRST_ROW", rows.first),
          {"ROW_COUNT", rows.count},
          {"PADDED_ROW_COUNT", get_padded_row_count()},
          {"WINDOW_COUNT", window_count},
          {"WINDOW_HEIGHT", window_height},
          {"SLICE_HEIGHT", slice_height},
          {"ENTRIES_PER_LOAD", entries_per_load},
          {"BLOCK_COUNT", get_block_count()},
          {"BLOCKS_PER_PANEL", blocks_per_panel},
          {"BLOCKS_PER_GROUP", blocks_per_group},
          {"MAX_BLOCK_WIDTH", get_max_block_width()},
          {"COLUMN_INDEX_BITS", column_index_bits}};
}

size_t MatrixLayout::get_mean_row_length() const { return std::min(n, nonzer * (nonzer + 1) + 1); }

size_t MatrixLayout::estimate_entry_capacity() const {
  // A row is the sum of about nonzer + 1 sparse vectors of nonzer + 1 entries. The probability that
  // it is the sum of more than max_vector_count is below 1e-20.
  const size_t max_vector_count = 3 * nonzer + 30;
  // A block gets 1.5 times its proportion of such a row, plus a margin that covers narrow blocks.
  const size_t block_width = get_max_block_width();
  const size_t proportional_length = 3 * (nonzer + 1) * max_vector_count * block_width / (2 * n);
  const size_t max_tile_row_length =
      std::min(block_width, proportional_length + 3 * nonzer + 40) + 1;
  // The rows of a tile are sorted, so its padding is at most one slice of its longest row.
  const size_t slice_padding =
      get_block_count() * window_count * slice_height * max_tile_row_length;
  const size_t load_padding = rows.count * get_block_count() * (entries_per_load - 1);
  // A subset of the rows may exceed the mean length. This allows for ten standard deviations.
  const size_t capacity_margin =
      rows.count == n ? 0
                      : 10 * (nonzer + 1) * static_cast<size_t>(std::sqrt(rows.count * nonzer) + 3);
  return rows.count * get_mean_row_length() + capacity_margin + load_padding + slice_padding;
}

}  // namespace npb::cg
