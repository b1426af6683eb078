#include "CG/sell_matrix.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace npb::cg {

/// What the threads of one upload share.
struct SellMatrix::UploadState {
  std::vector<uint32_t> block_by_column;
  std::atomic<size_t> next_window = 0;
  /// Guards step_count, and the queue: Oclgrind does not accept commands from two threads at once.
  std::mutex mutex;
  size_t step_count = 0;
};

SellMatrix::SellMatrix(const BenchmarkEnvironment& environment, const LaunchConfig& config)
    : layout_(config.layout),
      part_index_(environment.decomposition.get_part_index()),
      device_communicator_(environment.device_communicator) {
  clu::Context& context = environment.context;
  const SpmvConfig& spmv = config.spmv;
  const size_t capacity = layout_.estimate_entry_capacity();
  const size_t tile_row_count = layout_.get_block_count() * layout_.get_padded_row_count();
  const size_t panel_count = layout_.panels.size();
  environment.enable_segmentation(capacity * sizeof(cl_double));
  values_ = context.declare_segmented_buffer<cl_double>("matrix values", capacity);
  column_index_words_ = context.declare_segmented_buffer<cl_ushort>(
      "matrix column indices", capacity * layout_.get_words_per_index());
  row_indices_ = context.declare_buffer<cl_ushort>("matrix row indices", tile_row_count);
  slices_ =
      context.declare_buffer<cl_uint2>("matrix slices", tile_row_count / layout_.slice_height);
  partial_products_ = context.declare_buffer<cl_double>(
      "partial products", layout_.get_partial_product_count() * layout_.get_padded_row_count());
  partial_dots_ =
      context.declare_buffer<cl_double>("partial dot products", spmv.group_count * panel_count);

  if (config.persistent) return;
  const clu::Cost cost = get_panel_cost();
  spmv_ = context.declare_program(spmv.path, spmv.work_group, layout_.make_defines() + spmv.defines)
              .declare_kernel("spmv", spmv.group_count, cost);
}

clu::Cost SellMatrix::get_panel_cost() const {
  const size_t entry_size = sizeof(cl_double) + layout_.get_words_per_index() * sizeof(cl_ushort);
  constexpr size_t flops_per_entry = 2;  // a multiply-add
  const size_t entry_count =
      layout_.rows.count * layout_.get_mean_row_length() / layout_.panels.size();
  return {entry_count * entry_size, entry_count * flops_per_entry};
}

void SellMatrix::multiply(const clu::Buffer<cl_double>& x, bool is_reversed) const {
  device_communicator_.enqueue_send_to_all(x, layout_.rows);
  for (const size_t peer : device_communicator_.get_peer_ranks())
    device_communicator_.post_receive(peer, x, layout_.rows_by_part[peer]);
  for (cl_uint index = 0; index < layout_.panels.size(); ++index) {
    const ColumnPanel& panel = layout_.panels[index];
    for (size_t peer = panel.parts.first; peer < panel.parts.end(); ++peer) {
      if (peer != part_index_) device_communicator_.receive(peer, x, layout_.rows_by_part[peer]);
    }
    spmv_(slices_, row_indices_, column_index_words_, values_, x, partial_products_, partial_dots_,
          cg_spmv_arguments{.panel_index = index,
                            .panel_first_column = static_cast<cl_uint>(panel.columns.first),
                            .panel_column_count = static_cast<cl_uint>(panel.columns.count),
                            .is_reversed = is_reversed});
  }
}

void SellMatrix::append_tile(size_t tile_index, SellTile& tile, UploadState& state) const {
  const size_t entries_per_step = layout_.get_entries_per_step();
  const std::scoped_lock lock(state.mutex);
  const size_t first_step = state.step_count;
  state.step_count += tile.values.size() / entries_per_step;
  // A slice stores its first step in 32 bits.
  const size_t max_step_count = std::min<size_t>(values_.size() / entries_per_step, UINT32_MAX);
  if (state.step_count > max_step_count) {
    throw Error(ExitStatus::too_large,
                "CG matrix needs at least {} entries, but the estimated capacity is {} entries "
                "(n={}, nonzer={}, blocks_per_panel={})",
                state.step_count * entries_per_step, max_step_count * entries_per_step, layout_.n,
                layout_.nonzer, layout_.blocks_per_panel);
  }
  for (cl_uint2& slice : tile.slices) slice.s[0] += static_cast<cl_uint>(first_step);
  const size_t first_entry = first_step * entries_per_step;
  values_.write(tile.values, first_entry);
  column_index_words_.write(tile.column_index_words, first_entry * layout_.get_words_per_index());
  row_indices_.write(tile.row_indices, tile_index * tile.row_indices.size());
  slices_.write(tile.slices, tile_index * tile.slices.size());
}

size_t SellMatrix::upload_windows(const MatrixGenerator& generator, UploadState& state) const {
  std::vector<Entry> row_entries;
  std::vector<uint32_t> hash_table;
  std::vector<CsrTile> csr_tiles(layout_.get_block_count());
  SellTile sell_tile;
  size_t nonzero_count = 0;
  for (size_t window = state.next_window++; window < layout_.window_count;
       window = state.next_window++) {
    for (CsrTile& tile : csr_tiles) {
      tile.entries.clear();
      tile.row_offsets.assign(1, 0);
    }
    for (size_t i = 0; i < layout_.window_height; ++i) {
      const size_t row = layout_.rows.first + window * layout_.window_height + i;
      row_entries.clear();
      if (layout_.rows.contains(row))
        generator.append_row(static_cast<uint32_t>(row), row_entries, hash_table);
      nonzero_count += row_entries.size();
      for (const Entry& entry : row_entries)
        csr_tiles[state.block_by_column[entry.column]].entries.push_back(entry);
      for (CsrTile& tile : csr_tiles) tile.row_offsets.push_back(tile.entries.size());
    }
    for (size_t block = 0; block < csr_tiles.size(); ++block) {
      encode_tile(layout_, block, csr_tiles[block], sell_tile);
      append_tile(block * layout_.window_count + window, sell_tile, state);
    }
  }
  return nonzero_count;
}

size_t SellMatrix::upload(const MatrixGenerator& generator) const {
  UploadState state;
  state.block_by_column.resize(layout_.n);
  for (uint32_t block = 0; block < layout_.get_block_count(); ++block) {
    const IndexRange columns = layout_.get_block_columns(block);
    std::fill_n(state.block_by_column.data() + columns.first, columns.count, block);
  }

  // Each thread needs the memory of one window.
  constexpr size_t max_thread_count = 16;
  std::vector<std::future<size_t>> threads(std::clamp<size_t>(
      std::thread::hardware_concurrency(), 1, std::min(layout_.window_count, max_thread_count)));
  for (auto& thread : threads)
    thread = std::async(std::launch::async, [&] { return upload_windows(generator, state); });
  size_t nonzero_count = 0;
  for (auto& thread : threads) nonzero_count += thread.get();
  return nonzero_count;
}

}  // namespace npb::cg
