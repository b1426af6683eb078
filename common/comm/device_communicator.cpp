#include "common/comm/device_communicator.hpp"

#include <utility>

namespace npb::comm {

DeviceCommunicator::DeviceCommunicator(Communicator& communicator, clu::Context& context,
                                       TransferSizes sizes)
    : communicator_(communicator),
      context_(context),
      queue_(context.get_queue()),
      sizes_(sizes),
      copy_engine_(context, communicator.get_size() > 1 && !context.get_device().uses_host_memory),
      pinned_pool_(copy_engine_.get_upload_queue()) {}

DeviceCommunicator::~DeviceCommunicator() {
  for (const clu::Queue& queue : context_.get_queues()) queue.drain();
}

void DeviceCommunicator::declare_transfer_buffers() {
  // No message is larger than its buffer.
  if (std::ranges::any_of(context_.get_allocations(), [&](const clu::Allocation& allocation) {
        return allocation.bytes >= sizes_.min_overlapped_size;
      }))
    copy_engine_.declare_slots(context_, sizes_.chunk_size);
}

void DeviceCommunicator::allreduce_partial_sums(const clu::Buffer<cl_double>& buffer,
                                                size_t sum_count) {
  map_and_modify(buffer, [&](std::span<double> partial_sums) {
    const size_t row_length = partial_sums.size() / sum_count;
    std::vector<double> totals(sum_count);
    for (size_t i = 0; i < partial_sums.size(); ++i)
      totals[i / row_length] += std::exchange(partial_sums[i], 0);
    totals = communicator_.allreduce_sum(totals);
    for (size_t row = 0; row < sum_count; ++row) partial_sums[row * row_length] = totals[row];
  });
}

std::vector<IndexRange> DeviceCommunicator::list_chunks(size_t size) const {
  std::vector<IndexRange> chunks(ceil_div(size, sizes_.chunk_size));
  for (size_t index = 0, first = 0; index < chunks.size(); ++index, first += sizes_.chunk_size)
    chunks[index] = {first, std::min(sizes_.chunk_size, size - first)};
  return chunks;
}

void DeviceCommunicator::release_chunks(std::deque<ChunkInUse>& chunks, bool wait) {
  while (!chunks.empty() && chunks.front().request(wait)) chunks.pop_front();
}

SharedBytes DeviceCommunicator::acquire_pinned_memory(size_t size) {
  release_chunks(started_sends_, false);
  release_chunks(uploads_, false);
  return pinned_pool_.acquire(size);
}

void DeviceCommunicator::enqueue_copied_send(const std::vector<size_t>& destinations,
                                             const ByteRange& range, Tag tag) {
  for (const IndexRange chunk : list_chunks(range.size)) {
    const SharedBytes memory = acquire_pinned_memory(chunk.count);
    pending_sends_.push_back(
        {destinations, tag, memory,
         copy_engine_.download({range.buffer, range.offset + chunk.first, chunk.count},
                               memory.bytes.data(), range.size >= sizes_.min_overlapped_size)});
  }
}

void DeviceCommunicator::enqueue_direct_send(size_t destination, const ByteRange& range) {
  if (context_.get_device().uses_host_memory && range.size != 0) {
    const auto mapping =
        mapped_sends_.emplace_back(std::make_shared<Mapping>(queue_, range, CL_MAP_READ));
    for (const IndexRange chunk : list_chunks(range.size)) {
      pending_sends_.push_back({{destination},
                                Tag::general,
                                {mapping->get_bytes().subspan(chunk.first, chunk.count), mapping},
                                mapping->get_event()});
    }
    return;
  }
  if (range.size < sizes_.min_overlapped_size)
    return enqueue_copied_send({destination}, range, Tag::general);
  const cl::Event production = queue_.submit_marker();
  for (const IndexRange chunk : list_chunks(range.size)) {
    const SharedBytes memory = acquire_pinned_memory(chunk.count);
    pending_sends_.push_back(
        {{destination},
         Tag::general,
         memory,
         copy_engine_.download_after(production,
                                     {range.buffer, range.offset + chunk.first, chunk.count},
                                     memory.bytes.data())});
  }
}

bool DeviceCommunicator::start_oldest_send(bool wait) {
  if (pending_sends_.empty()) return false;
  // The kernels that follow the send run while the host waits.
  if (wait) queue_.flush();
  const PendingSend& send = pending_sends_.front();
  if (!clu::test_event(send.production, wait)) return false;
  for (const size_t destination : send.destinations)
    started_sends_.push_back(
        {send.chunk, communicator_.get_transport().send(destination, send.tag, send.chunk)});
  pending_sends_.pop_front();
  return true;
}

void DeviceCommunicator::flush_sends() {
  while (start_oldest_send(true)) {
  }
}

void DeviceCommunicator::finish() {
  flush_sends();

  queue_.flush();
  communicator_.wait_for([&](bool wait) {
    release_chunks(started_sends_, wait);
    return started_sends_.empty();
  });
  for (const std::shared_ptr<Mapping>& mapping : std::exchange(mapped_sends_, {})) mapping->unmap();
  release_chunks(uploads_, true);
}

void DeviceCommunicator::post_chunks(size_t source, size_t size, Tag tag) {
  // A CPU device uses receive_in_place(), which needs no copy and does not poll while kernels run.
  if (context_.get_device().uses_host_memory) return;
  for (const IndexRange chunk : list_chunks(size)) {
    posted_receives_[{source, tag}].push_back(communicator_.get_transport().post_receive(
        source, tag, chunk.count, [&] { return acquire_pinned_memory(chunk.count); }));
  }
}

/// Starts a send whenever its chunk is ready, so that the two directions are in flight together.
void DeviceCommunicator::wait_for_arrival(const PostedReceive& receive) {
  while (start_oldest_send(false)) {
  }
  while (!receive.has_arrived(false)) {
    if (start_oldest_send(true)) continue;
    queue_.flush();
    return communicator_.wait_for(receive.has_arrived);
  }
}

void DeviceCommunicator::receive_bytes(size_t source, const ByteRange& range, Tag tag) {
  if (range.size == 0) return;
  std::deque<PostedReceive>& receives = posted_receives_[{source, tag}];
  if (receives.empty()) {
    if (context_.get_device().uses_host_memory) return receive_in_place(source, range, tag);
    post_chunks(source, range.size, tag);
  }
  for (const IndexRange chunk : list_chunks(range.size)) {
    wait_for_arrival(receives.at(0));
    receives.front().read([&](const SharedBytes& message) {
      if (message.bytes.size() != chunk.count)
        throw std::logic_error("a receive differs in size from the one that was posted");
      const cl::Event upload = copy_engine_.upload(
          message.bytes.data(), {range.buffer, range.offset + chunk.first, chunk.count},
          range.size >= sizes_.min_overlapped_size);
      uploads_.push_back({message, [upload](bool wait) { return clu::test_event(upload, wait); }});
      return uploads_.back().request;
    });
    receives.pop_front();
    release_chunks(uploads_, false);
  }
}

void DeviceCommunicator::receive_in_place(size_t source, const ByteRange& range, Tag tag) {
  // Waiting for the mapping first keeps MPI's polling from taking a core from the kernels.
  const Mapping mapping(queue_, range, CL_MAP_WRITE_INVALIDATE_REGION);
  flush_sends();
  clu::test_event(mapping.get_event(), true);
  for (const IndexRange chunk : list_chunks(range.size)) {
    const std::span<std::byte> target = mapping.get_bytes().subspan(chunk.first, chunk.count);
    const PostedReceive receive =
        communicator_.get_transport().post_receive(source, tag, chunk.count, [&] {
          return SharedBytes{target, nullptr};
        });
    communicator_.wait_for(receive.has_arrived);
    receive.read([&](const SharedBytes& message) -> Request {
      if (message.bytes.data() != target.data()) std::ranges::copy(message.bytes, target.begin());
      return [](bool /*wait*/) { return true; };
    });
  }
}

}  // namespace npb::comm
