#pragma once

#include <deque>

#include <optional>
#include "common/comm/communicator.hpp"
#include "common/comm/copy_engine.hpp"
#include "common/support/arithmetic.hpp"

namespace npb::comm {

/// Transfers ranges of device buffers between parts, in pipelined chunks through pinned memory.
///
/// Both ends are ordered by the kernels' queue: a send carries what the commands before it produce,
/// and the commands after a receive see what arrived. Commands that are enqueued between the two
/// run while the message is in flight.
///
/// A send starts only within flush_sends(), finish(), a receive or a collective of this class. Each
/// of these starts all the sends before it waits for another part, so sends cause no deadlock. Call
/// flush_sends() before a collective of the Communicator.
class DeviceCommunicator {
 public:
  DeviceCommunicator(Communicator& communicator, clu::Context& context, TransferSizes sizes = {});
  DeviceCommunicator(const DeviceCommunicator&) = delete;
  DeviceCommunicator& operator=(const DeviceCommunicator&) = delete;
  /// Waits until the device no longer uses any host memory.
  ~DeviceCommunicator();

  /// Declares the device memory that overlapped transfers need. Call it after declaring the buffers
  /// that will be transferred.
  void declare_transfer_buffers();

  [[nodiscard]] std::vector<size_t> get_peer_ranks() const {
    return communicator_.get_peer_ranks();
  }

  /// Enqueues a copy of the range, so later commands may overwrite it.
  template <class T>
  void enqueue_send(size_t destination, const clu::Buffer<T>& buffer, IndexRange range,
                    Tag tag = Tag::general) {
    enqueue_copied_send({destination}, make_byte_range(buffer, range), tag);
  }
  template <class T>
  void enqueue_send_to_all(const clu::Buffer<T>& buffer, IndexRange range) {
    if (communicator_.get_size() > 1)
      enqueue_copied_send(get_peer_ranks(), make_byte_range(buffer, range), Tag::general);
  }

  /// As enqueue_send(), for a buffer that is not written until finish(), which saves a copy.
  template <class T>
  void enqueue_send_zero_copy(size_t destination, const clu::Buffer<T>& buffer, IndexRange range) {
    enqueue_direct_send(destination, make_byte_range(buffer, range));
  }

  /// Announces the next receive() with this source and tag that has not been announced, so that the
  /// message can arrive before that call. It does not use the buffer, and does nothing on a CPU
  /// device.
  template <class T>
  void post_receive(size_t source, const clu::Buffer<T>& buffer, IndexRange range,
                    Tag tag = Tag::general) {
    post_chunks(source, make_byte_range(buffer, range).size, tag);
  }

  /// Blocks until the message has reached the host, and enqueues its copy to the device. A CPU
  /// device instead waits for its queue and receives directly into the buffer.
  template <class T>
  void receive(size_t source, const clu::Buffer<T>& buffer, IndexRange range,
               Tag tag = Tag::general) {
    receive_bytes(source, make_byte_range(buffer, range), tag);
  }

  /// Waits for the device to produce the enqueued sends, and starts them.
  void flush_sends();
  /// For a stage of a pipeline, which has just been enqueued: starts the sends of the preceding
  /// stage, which then overlap this one, and enqueues the send of its output if it has a
  /// destination. A CPU device sends at once, since its next stage would keep the host from a core.
  template <class T>
  void send_stage_output(std::optional<size_t> destination, const clu::Buffer<T>& buffer,
                         IndexRange range) {
    flush_sends();
    if (destination) enqueue_send(*destination, buffer, range);
    if (context_.get_device().uses_host_memory) flush_sends();
  }
  /// Also waits until all sends and uploads are complete.
  void finish();

  /// Completes a buffer of which each part has computed ranges[rank], with `elements_per_index`
  /// elements for each index of a range.
  template <class T>
  void allgather(const clu::Buffer<T>& buffer, const std::vector<IndexRange>& ranges,
                 size_t elements_per_index = 1) {
    const auto get_elements = [&](size_t rank) {
      return IndexRange{ranges[rank].first * elements_per_index,
                        ranges[rank].count * elements_per_index};
    };
    enqueue_send_to_all(buffer, get_elements(communicator_.get_rank()));
    for (const size_t peer : get_peer_ranks()) receive(peer, buffer, get_elements(peer));
  }

  /// Replaces each element of a small buffer with its sum over the parts.
  template <class T>
  void allreduce_sum(const clu::Buffer<T>& buffer) {
    map_and_modify(buffer, [&](std::span<T> values) {
      std::ranges::copy(communicator_.allreduce_sum<T>({values.begin(), values.end()}),
                        values.begin());
    });
  }

  /// For a buffer with the layout [sum_count][partial sums]: afterwards the partial sums of each
  /// row add up to the total over all parts. The parts may have different numbers of partial sums.
  void allreduce_partial_sums(const clu::Buffer<cl_double>& buffer, size_t sum_count = 1);

 private:
  /// A chunk that the device has yet to produce.
  struct PendingSend {
    std::vector<size_t> destinations;
    Tag tag;
    SharedBytes chunk;
    cl::Event production;
  };
  /// Keeps a chunk alive while it is sent or uploaded.
  struct ChunkInUse {
    SharedBytes chunk;
    Request request;
  };

  template <class T>
  static ByteRange make_byte_range(const clu::Buffer<T>& buffer, IndexRange range) {
    return {buffer.get_handle(), range.first * sizeof(T), range.count * sizeof(T)};
  }

  /// Lets the host modify a small buffer. With one part it does nothing.
  template <class T, class Modify>
  void map_and_modify(const clu::Buffer<T>& buffer, Modify modify) {
    if (communicator_.get_size() == 1) return;
    const Mapping mapping(queue_, make_byte_range(buffer, {0, buffer.size()}),
                          CL_MAP_READ | CL_MAP_WRITE);
    flush_sends();
    clu::test_event(mapping.get_event(), true);
    modify(std::span(reinterpret_cast<T*>(mapping.get_bytes().data()), buffer.size()));
  }

  /// The chunks of a message of `size` bytes.
  [[nodiscard]] std::vector<IndexRange> list_chunks(size_t size) const;
  SharedBytes acquire_pinned_memory(size_t size);
  static void release_chunks(std::deque<ChunkInUse>& chunks, bool wait);

  void enqueue_copied_send(const std::vector<size_t>& destinations, const ByteRange& range,
                           Tag tag);
  void enqueue_direct_send(size_t destination, const ByteRange& range);
  /// Returns whether there was a pending send that the device had produced or, with `wait`, has
  /// now.
  bool start_oldest_send(bool wait);

  void post_chunks(size_t source, size_t size, Tag tag);
  void wait_for_arrival(const PostedReceive& receive);
  void receive_bytes(size_t source, const ByteRange& range, Tag tag);
  void receive_in_place(size_t source, const ByteRange& range, Tag tag);

  Communicator& communicator_;
  clu::Context& context_;
  clu::Queue& queue_;
  TransferSizes sizes_;
  CopyEngine copy_engine_;
  PinnedPool pinned_pool_;
  std::deque<PendingSend> pending_sends_;
  std::deque<ChunkInUse> started_sends_;
  std::deque<ChunkInUse> uploads_;
  std::vector<std::shared_ptr<Mapping>> mapped_sends_;  ///< until finish()
  /// A receive for each chunk, by source and tag.
  std::map<std::pair<size_t, Tag>, std::deque<PostedReceive>> posted_receives_;
};

}  // namespace npb::comm
