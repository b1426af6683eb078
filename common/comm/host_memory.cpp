#include "common/comm/host_memory.hpp"

#include <bit>
#include <utility>

namespace npb::comm {

Mapping::Mapping(const clu::Queue& queue, const ByteRange& range, cl_map_flags flags)
    : queue_(queue.get_handle()), buffer_(range.buffer) {
  void* memory = clu::call_with_error_context("mapping", "a message", [&] {
    return queue_.enqueueMapBuffer(buffer_, CL_FALSE, flags, range.offset, range.size, nullptr,
                                   &event_);
  });
  bytes_ = {static_cast<std::byte*>(memory), range.size};
  queue.flush();
}

void Mapping::unmap() {
  if (bytes_.empty()) return;
  clEnqueueUnmapMemObject(queue_(), buffer_(), std::exchange(bytes_, {}).data(), 0, nullptr,
                          nullptr);
}

std::unique_ptr<Mapping> PinnedPool::extract_or_allocate(size_t block_size) {
  {
    const std::scoped_lock lock(free_blocks_->mutex);
    if (auto node = free_blocks_->by_size.extract(block_size)) return std::move(node.mapped());
  }
  const cl::Buffer buffer = clu::call_with_error_context("allocating", "pinned memory", [&] {
    return cl::Buffer(queue_.get_context(), CL_MEM_ALLOC_HOST_PTR, block_size);
  });
  auto block = std::make_unique<Mapping>(queue_, ByteRange{buffer, 0, block_size},
                                         CL_MAP_READ | CL_MAP_WRITE);
  clu::test_event(block->get_event(), true);
  return block;
}

SharedBytes PinnedPool::acquire(size_t size) {
  const size_t block_size = std::bit_ceil(size);
  const std::shared_ptr<Mapping> block(extract_or_allocate(block_size).release(),
                                       [free_blocks = free_blocks_, block_size](Mapping* released) {
                                         const std::scoped_lock lock(free_blocks->mutex);
                                         free_blocks->by_size.emplace(block_size, released);
                                       });
  return {block->get_bytes().first(size), block};
}

}  // namespace npb::comm
