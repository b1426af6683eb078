#include "common/clu/buffer.hpp"

#include <sys/mman.h>

#include <memory>

#include "common/support/arithmetic.hpp"

namespace npb::clu {
namespace {

/// Zeroed host memory in huge pages, which CPU runtimes do not ask for themselves. Mapping it here
/// also shows a shortage at once, where PoCL would crash at first use.
class HugePages {
 public:
  explicit HugePages(size_t bytes)
      : size_(round_up(bytes, huge_page_size) + huge_page_size),
        start_(mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
    if (is_mapped() && bytes >= huge_page_size / 8) madvise(start_, size_, MADV_HUGEPAGE);
  }
  HugePages(const HugePages&) = delete;
  HugePages& operator=(const HugePages&) = delete;
  ~HugePages() {
    if (is_mapped()) munmap(start_, size_);
  }

  [[nodiscard]] bool is_mapped() const { return start_ != MAP_FAILED; }

  [[nodiscard]] void* get_data() const {
    void* start = start_;
    size_t space = size_;
    return std::align(huge_page_size, size_ - huge_page_size, start, space);
  }

 private:
  static constexpr size_t huge_page_size = pow2(21);
  size_t size_;
  void* start_;
};

/// Returns a null buffer if the memory is not available.
cl::Buffer allocate_buffer(const Queue& queue, size_t bytes, bool uses_host_memory) {
  try {
    if (uses_host_memory) {
      auto pages = std::make_unique<HugePages>(bytes);
      if (!pages->is_mapped()) return {};
      cl::Buffer buffer(queue.get_context(), CL_MEM_USE_HOST_PTR, bytes, pages->get_data());
      buffer.setDestructorCallback(
          [](cl_mem, void* owned) { delete static_cast<HugePages*>(owned); }, pages.release());
      return buffer;
    }
    cl::Buffer buffer(queue.get_context(), CL_MEM_READ_WRITE, bytes);
    // Drivers allocate at first use, so only a use finds a shortage.
    const cl_uchar zero = 0;
    queue.get_handle().enqueueWriteBuffer(buffer, CL_TRUE, 0, 1, &zero);
    return buffer;
  } catch (const cl::Error& error) {
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE) return {};
    throw;
  }
}

/// Calls transfer(segment, offset in the segment, size, offset in the range) for the portion of
/// `range` in each segment.
template <class Transfer>
void for_each_segment(const Allocation& allocation, IndexRange range, Transfer transfer) {
  const size_t segment_size = allocation.segmentation.segment_size;
  for (size_t offset = range.first; offset < range.end();) {
    const size_t size = std::min(range.end() - offset, segment_size - offset % segment_size);
    transfer(allocation.segments.at(offset / segment_size), offset % segment_size, size,
             offset - range.first);
    offset += size;
  }
}

}  // namespace

bool Allocation::allocate(bool uses_host_memory) {
  segments.clear();
  for (size_t index = 0; index < get_segment_count(); ++index) {
    segments.push_back(call_with_error_context("allocating", name, [&] {
      return allocate_buffer(*queue, get_segment_size(index), uses_host_memory);
    }));
    if (segments.back()() == nullptr) return false;
  }
  if (!uses_host_memory) fill(0);
  return true;
}

void Allocation::read(size_t offset, size_t size, void* destination) const {
  const auto read_segment = [&](const cl::Buffer& segment, size_t first, size_t count,
                                size_t host_offset) {
    queue->get_handle().enqueueReadBuffer(segment, CL_TRUE, first, count,
                                          static_cast<std::byte*>(destination) + host_offset);
  };
  call_with_error_context("reading", name, [&] {
    for_each_segment(*this, {offset, size}, read_segment);
  });
}

void Allocation::write(size_t offset, size_t size, const void* source) const {
  ++write_count;
  const auto write_segment = [&](const cl::Buffer& segment, size_t first, size_t count,
                                 size_t host_offset) {
    queue->get_handle().enqueueWriteBuffer(segment, CL_TRUE, first, count,
                                           static_cast<const std::byte*>(source) + host_offset);
  };
  call_with_error_context("writing", name, [&] {
    for_each_segment(*this, {offset, size}, write_segment);
  });
}

}  // namespace npb::clu
