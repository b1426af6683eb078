#include "common/comm/copy_engine.hpp"

namespace npb::comm {
namespace {

using Events = std::vector<cl::Event>;

/// OpenCL requires a null list in place of an empty one.
const Events* get_wait_list(const Events& events) { return events.empty() ? nullptr : &events; }

cl::Event submit_read(clu::Queue& queue, const ByteRange& source, std::byte* destination,
                      const Events& dependencies) {
  return queue.submit_transfer(
      "download", source.size, [&](const cl::CommandQueue& handle, cl::Event* event) {
        handle.enqueueReadBuffer(source.buffer, CL_FALSE, source.offset, source.size, destination,
                                 get_wait_list(dependencies), event);
      });
}

cl::Event submit_write(clu::Queue& queue, const std::byte* source, const ByteRange& destination,
                       const Events& dependencies) {
  return queue.submit_transfer(
      "upload", destination.size, [&](const cl::CommandQueue& handle, cl::Event* event) {
        handle.enqueueWriteBuffer(destination.buffer, CL_FALSE, destination.offset,
                                  destination.size, source, get_wait_list(dependencies), event);
      });
}

cl::Event submit_copy(clu::Queue& queue, const ByteRange& source, const ByteRange& destination,
                      const Events& dependencies) {
  return queue.submit_transfer(
      "copy", source.size, [&](const cl::CommandQueue& handle, cl::Event* event) {
        handle.enqueueCopyBuffer(source.buffer, destination.buffer, source.offset,
                                 destination.offset, source.size, get_wait_list(dependencies),
                                 event);
      });
}

}  // namespace

CopyEngine::CopyEngine(clu::Context& context, bool is_concurrent)
    : kernel_queue_(context.get_queue()),
      download_{is_concurrent ? context.declare_queue("downloads") : kernel_queue_},
      upload_{is_concurrent ? context.declare_queue("uploads") : kernel_queue_} {}

void CopyEngine::declare_slots(clu::Context& context, size_t chunk_size) {
  // The transfers in one direction can be this many chunks apart from the kernels' queue.
  constexpr size_t slot_count = 8;
  for (Direction* direction : {&download_, &upload_}) {
    if (&direction->queue == &kernel_queue_) continue;
    direction->slots.resize(slot_count);
    for (Slot& slot : direction->slots)
      slot.buffer = context.declare_buffer<std::byte>("transfer slot", chunk_size);
  }
}

cl::Event CopyEngine::download(const ByteRange& source, std::byte* destination,
                               bool is_overlapped) {
  if (!is_overlapped || download_.slots.empty())
    return submit_read(kernel_queue_, source, destination, {});
  Slot& slot = download_.get_next_slot();
  const ByteRange slot_range{slot.buffer.get_handle(), 0, source.size};
  const cl::Event copy = submit_copy(kernel_queue_, source, slot_range, slot.last_read);
  slot.last_read = {download_after(copy, slot_range, destination)};
  return slot.last_read.front();
}

cl::Event CopyEngine::download_after(const cl::Event& dependency, const ByteRange& source,
                                     std::byte* destination) {
  return submit_read(download_.queue, source, destination, {dependency});
}

cl::Event CopyEngine::upload(const std::byte* source, const ByteRange& destination,
                             bool is_overlapped) {
  if (!is_overlapped || upload_.slots.empty())
    return submit_write(kernel_queue_, source, destination, {});
  Slot& slot = upload_.get_next_slot();
  const ByteRange slot_range{slot.buffer.get_handle(), 0, destination.size};
  cl::Event write = submit_write(upload_.queue, source, slot_range, slot.last_read);
  slot.last_read = {submit_copy(kernel_queue_, slot_range, destination, {write})};
  return write;
}

}  // namespace npb::comm
