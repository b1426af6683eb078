#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace npb::comm {

/// Returns whether an operation is complete; with `wait`, it blocks until then.
using Request = std::function<bool(bool wait)>;

/// Host memory that stays valid for as long as any part has a copy of this struct.
struct SharedBytes {
  std::span<std::byte> bytes;
  std::shared_ptr<const void> owner;
};

/// Messages with the same source, destination and tag match receives in the order of their posting.
/// Those with different tags are independent.
enum class Tag {
  general,
  gather,
  halo_upward,    ///< to the next part
  halo_downward,  ///< to the previous part
};

/// A receive that has been posted.
struct PostedReceive {
  /// Starts to read the message, and returns a request for the end of that.
  using Reader = std::function<Request(const SharedBytes& message)>;

  Request has_arrived;
  /// Passes the message to a reader. Call it once, after the message has arrived.
  std::function<void(const Reader&)> read;
};

/// Messages and collectives between the parts of a run, on host memory.
class Transport {
 public:
  virtual ~Transport() = default;

  [[nodiscard]] virtual size_t get_rank() const = 0;
  [[nodiscard]] virtual size_t get_size() const = 0;

  /// Does not block. The message may be overwritten once the request is complete.
  virtual Request send(size_t destination, Tag tag, const SharedBytes& message) = 0;

  /// Does not block. Threads read a message in the sender's memory; a transport between processes
  /// calls `allocate` for `size` bytes to receive it into.
  virtual PostedReceive post_receive(size_t source, Tag tag, size_t size,
                                     const std::function<SharedBytes()>& allocate) = 0;

  /// Returns the bytes of all the parts in the order of their ranks. Part i has sizes[i] of them.
  virtual std::vector<std::byte> allgather(std::span<const std::byte> local_bytes,
                                           const std::vector<size_t>& sizes) = 0;

  /// Call it after a failure, so that no other part waits for this one.
  virtual void abort(std::exception_ptr error) = 0;
};

/// Runs `body` for each of `part_count` parts, on a thread of its own. If one throws, the others
/// stop at their next wait, and the first error is rethrown. A thread polls for `poll_seconds`
/// before it sleeps, which lowers the latency if there are cores to spare.
void run_on_threads(size_t part_count, const std::function<void(Transport&)>& body,
                    double poll_seconds = 0);

/// The transport of one of several MPI ranks.
class ProcessTransport : public Transport {
 public:
  [[nodiscard]] virtual size_t get_node_local_rank() const = 0;
};

/// Returns null unless a launcher started this process as one of several.
std::unique_ptr<ProcessTransport> initialize_mpi();

/// The name and version of the MPI library; empty in a build without one.
std::string get_mpi_version();

}  // namespace npb::comm
