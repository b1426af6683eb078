#pragma once

#include "common/clu/context.hpp"
#include "common/comm/host_memory.hpp"

namespace npb::comm {

/// The sizes, in bytes, that shape the transfers. All the parts of a run have the same.
struct TransferSizes {
  /// A message is pipelined in chunks of this size. One takes 76 us at PCIe 5's 55 GB/s, which is
  /// several times the cost of its commands.
  size_t chunk_size = pow2(22);
  /// A smaller message is copied by the kernels' queue, since it takes less time than the
  /// dependencies between two queues, at 10 us each.
  size_t min_overlapped_size = pow2(20);
};

/// Copies chunks between a device and host memory, in both directions at once and while kernels
/// run.
///
///     kernels' queue    kernel, copy to a slot            copy from a slot, kernel
///                                   |                       ^
///     download queue                slot to host            |
///     upload queue                            host to a slot
///
/// The slots are two rings of small device buffers, which events pass from one queue to the other.
/// OpenCL leaves it undefined to use a buffer in one queue while another queue modifies it, and
/// with the slots no queue does. A device that uses the host's memory has only the kernels' queue.
class CopyEngine {
 public:
  /// Declares the two queues in `context`, if `is_concurrent`.
  CopyEngine(clu::Context& context, bool is_concurrent);

  /// Declares the slots of those queues. Without slots, download() and upload() never overlap.
  void declare_slots(clu::Context& context, size_t chunk_size);

  /// A queue in which a command does not wait for the kernels, if there is one.
  [[nodiscard]] const clu::Queue& get_upload_queue() const { return upload_.queue; }

  /// These copy in the order of the kernels' queue, as if they were commands in it, and return the
  /// event after which the device no longer uses the host memory. Only with `is_overlapped` does
  /// the transfer run beside the kernels.
  cl::Event download(const ByteRange& source, std::byte* destination, bool is_overlapped);
  cl::Event upload(const std::byte* source, const ByteRange& destination, bool is_overlapped);

  /// An overlapped download that needs no slot. It starts after `dependency`, and the buffer must
  /// not be modified until it is complete.
  cl::Event download_after(const cl::Event& dependency, const ByteRange& source,
                           std::byte* destination);

 private:
  struct Slot {
    clu::Buffer<std::byte> buffer;
    std::vector<cl::Event> last_read;  ///< empty before the first
  };
  struct Direction {
    clu::Queue& queue;
    std::vector<Slot> slots = {};
    size_t use_count = 0;

    Slot& get_next_slot() { return slots[use_count++ % slots.size()]; }
  };

  clu::Queue& kernel_queue_;
  Direction download_;
  Direction upload_;
};

}  // namespace npb::comm
