#pragma once

// The host memory that messages pass through.

#include <map>
#include <mutex>

#include "common/clu/queue.hpp"
#include "common/comm/transport.hpp"

namespace npb::comm {

/// A contiguous range of a device buffer, in bytes.
struct ByteRange {
  const cl::Buffer& buffer;
  size_t offset;
  size_t size;
};

/// A range of a buffer that is mapped into the host's address space until unmap() or destruction.
class Mapping {
 public:
  /// Does not block. The bytes are valid once get_event() is complete.
  Mapping(const clu::Queue& queue, const ByteRange& range, cl_map_flags flags);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { unmap(); }

  [[nodiscard]] std::span<std::byte> get_bytes() const { return bytes_; }
  [[nodiscard]] const cl::Event& get_event() const { return event_; }

  /// Does not block.
  void unmap();

 private:
  cl::CommandQueue queue_;
  cl::Buffer buffer_;
  std::span<std::byte> bytes_;
  cl::Event event_;
};

/// Pinned memory, which a device's copy engines can access directly. Pinning is slow, so a block
/// is reused once no part refers to it.
class PinnedPool {
 public:
  /// Allocating a block waits for the commands of `queue`.
  explicit PinnedPool(const clu::Queue& queue) : queue_(queue) {}

  SharedBytes acquire(size_t size);

 private:
  /// Another part's thread may return a block, even after the pool is destroyed.
  struct FreeBlocks {
    std::mutex mutex;
    std::multimap<size_t, std::unique_ptr<Mapping>> by_size;
  };

  std::unique_ptr<Mapping> extract_or_allocate(size_t block_size);

  const clu::Queue& queue_;
  std::shared_ptr<FreeBlocks> free_blocks_ = std::make_shared<FreeBlocks>();
};

}  // namespace npb::comm
