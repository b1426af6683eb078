#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/clu/queue.hpp"
#include "common/support/arithmetic.hpp"

namespace npb::clu {

/// How an array that exceeds the device's largest buffer is stored in several.
/// common/kernels/segmented.clh describes the kernels' side.
struct Segmentation {
  size_t segment_size = pow2(62);  ///< in bytes; a power of two
  size_t argument_count = 1;       ///< the pointers that a kernel receives for the array
};

/// Device memory that is declared first and allocated, as zeros, once all of it is known to fit.
struct Allocation {
  std::string name;
  size_t bytes = 0;
  size_t scalar_size = 1;  ///< the bytes of one number
  bool has_doubles = false;
  Segmentation segmentation;
  Queue* queue = nullptr;
  std::function<void(cl_uchar)> fill = {};
  std::vector<cl::Buffer> segments = {};
  /// The calls of write() so far.
  mutable size_t write_count = 0;

  [[nodiscard]] size_t get_segment_count() const {
    return ceil_div(bytes, segmentation.segment_size);
  }
  /// In bytes.
  [[nodiscard]] size_t get_segment_size(size_t index) const {
    return std::min(segmentation.segment_size, bytes - index * segmentation.segment_size);
  }

  /// Returns false if the memory is not available.
  bool allocate(bool uses_host_memory);
  void read(size_t offset, size_t size, void* destination) const;
  void write(size_t offset, size_t size, const void* source) const;
};

/// A typed handle to an allocation that a Context owns.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(const Allocation& allocation) : allocation_(&allocation) {}

  [[nodiscard]] size_t size() const { return size_bytes() / sizeof(T); }
  [[nodiscard]] size_t size_bytes() const { return allocation_->bytes; }
  [[nodiscard]] const Allocation& get_allocation() const { return *allocation_; }
  /// The buffer must not be segmented.
  [[nodiscard]] const cl::Buffer& get_handle() const { return allocation_->segments.front(); }

  /// Sets every byte, without waiting.
  void fill(unsigned char byte) const { allocation_->fill(byte); }

  [[nodiscard]] std::vector<T> read(size_t first, size_t count) const {
    std::vector<T> values(count);
    if (count != 0) allocation_->read(first * sizeof(T), count * sizeof(T), values.data());
    return values;
  }
  [[nodiscard]] std::vector<T> read() const { return read(0, size()); }

  void write(const std::vector<T>& values, size_t first = 0) const {
    if (!values.empty())
      allocation_->write(first * sizeof(T), values.size() * sizeof(T), values.data());
  }

 private:
  const Allocation* allocation_ = nullptr;
};

}  // namespace npb::clu
