#pragma once

#include "CG/launch_config.hpp"
#include "CG/sell_encoder.hpp"
#include "common/core/benchmark.hpp"

namespace npb::cg {

/// One part's rows of the matrix on the device, in the format of kernels/sell_format.clh.
class SellMatrix {
 public:
  SellMatrix(const BenchmarkEnvironment& environment, const LaunchConfig& config);

  /// Assembles the rows on several host threads, and writes them to the device one window at a
  /// time. Returns the number of nonzeros.
  [[nodiscard]] size_t upload(const MatrixGenerator& generator) const;

  /// Multiplies by x, of which each part has computed its own rows. The allgather of x overlaps
  /// with the panels whose columns have already arrived. If successive calls alternate
  /// `is_reversed`, each starts with the entries that the previous one left in the cache.
  void multiply(const clu::Buffer<cl_double>& x, bool is_reversed) const;

  /// Launches a kernel that multiplies by the matrix itself, in place of multiply(). Its first
  /// parameters are the matrix's buffers.
  template <class Kernel, class... Args>
  void launch_with_buffers(const Kernel& kernel, const Args&... args) const {
    kernel(slices_, row_indices_, column_index_words_, values_, partial_products_, partial_dots_,
           args...);
  }

  /// Of the product with one panel.
  [[nodiscard]] clu::Cost get_panel_cost() const;

  [[nodiscard]] const MatrixLayout& get_layout() const { return layout_; }
  /// Each block's contribution to A x, after multiply().
  [[nodiscard]] const clu::Buffer<cl_double>& get_partial_products() const {
    return partial_products_;
  }
  /// Each work-group's contribution to x . A x, after multiply().
  [[nodiscard]] const clu::Buffer<cl_double>& get_partial_dots() const { return partial_dots_; }

 private:
  struct UploadState;

  /// The work of one host thread. Returns the number of nonzeros that it uploaded.
  size_t upload_windows(const MatrixGenerator& generator, UploadState& state) const;
  void append_tile(size_t tile_index, SellTile& tile, UploadState& state) const;

  MatrixLayout layout_;
  size_t part_index_;
  comm::DeviceCommunicator& device_communicator_;
  clu::Buffer<cl_uint2> slices_;
  clu::Buffer<cl_ushort> row_indices_, column_index_words_;
  clu::Buffer<cl_double> values_, partial_products_, partial_dots_;
  clu::Kernel spmv_;
};

}  // namespace npb::cg
