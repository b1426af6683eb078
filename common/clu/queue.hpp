#pragma once

#include <array>
#include <deque>
#include <functional>
#include <string>

#include "common/clu/device.hpp"

namespace npb::clu {

/// The minimum traffic and arithmetic of one launch, against which a profile rates its time.
struct Cost {
  friend Cost operator+(Cost left, Cost right) {
    return {left.bytes + right.bytes, left.flops + right.flops};
  }
  friend Cost operator*(size_t count, Cost cost) {
    return {count * cost.bytes, count * cost.flops};
  }
  friend Cost operator/(Cost cost, size_t count) {
    return {cost.bytes / count, cost.flops / count};
  }

  size_t bytes = 0;
  size_t flops = 0;
};

/// A launch's global offset in the dimensions 1 and 2, in which it has one work-item. It carries
/// the values of make_origin_define(), and is zero for a program without them.
using LaunchOrigin = std::array<size_t, 2>;

/// A completed launch or transfer. The times are nanoseconds on the device's clock.
struct CommandEvent {
  std::string name;
  Cost cost;
  bool is_kernel;
  cl_ulong enqueued;
  cl_ulong start;
  cl_ulong end;
};

/// An in-order queue on a device.
class Queue {
 public:
  using EventHandler = std::function<void(const CommandEvent&)>;
  /// Enqueues one command, and stores its event unless the pointer is null.
  using Command = std::function<void(const cl::CommandQueue&, cl::Event*)>;

  /// A driver allocates memory for each queued command, so a queue blocks until at most two batches
  /// of this size are in flight. One batch keeps the device busy while the host enqueues the next.
  static constexpr size_t launch_batch_size = 1024;

  Queue(std::string name, bool enable_profiling)
      : name_(std::move(name)), enable_profiling_(enable_profiling) {}
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  /// A driver may crash if the process exits during a command.
  ~Queue() { drain(); }

  /// As finish(), for a destructor: it ignores errors, and the queue need not be open.
  void drain() const noexcept;

  [[nodiscard]] const std::string& get_name() const { return name_; }

  /// Creates the OpenCL queue, unless it exists. The functions below require it.
  void open(const cl::Context& context, const Device& device);

  [[nodiscard]] const cl::Context& get_context() const { return context_; }
  [[nodiscard]] const cl::CommandQueue& get_handle() const { return queue_; }

  /// `name` must outlive the queue's last use, here and in submit_transfer().
  void launch(const cl::Kernel& kernel, std::string_view name, size_t group_count,
              size_t work_group_size, LaunchOrigin origin, Cost cost);
  /// Enqueues and flushes a command that moves `size` bytes, so that the host and other queues may
  /// wait for the returned event.
  cl::Event submit_transfer(std::string_view name, size_t size, const Command& command);
  /// Returns a flushed event that completes with the commands so far.
  [[nodiscard]] cl::Event submit_marker() const;

  /// Submits the queued commands to the device, and does not wait.
  void flush() const;
  void finish() const;

  /// Until collect_events(), checks that every command completes: a driver may skip one and report
  /// that only in its event. A `handler`, which requires profiling, receives each command in order.
  void start_recording_events(EventHandler handler = nullptr);

  /// Drains the queue, processes the remaining events and stops recording.
  void collect_events();

 private:
  struct PendingCommand {
    std::string_view name;
    Cost cost;
    bool is_kernel;
    cl::Event event;
  };

  [[nodiscard]] bool needs_next_event() const {
    return is_recording_ || (command_count_ + 1) % launch_batch_size == 0;
  }
  /// Counts a command that was enqueued, and blocks at the end of a batch.
  void track_command(PendingCommand command);
  /// Waits for the `count` oldest pending commands and processes their events.
  void retire_commands(size_t count);

  std::string name_;
  bool enable_profiling_;
  cl::Context context_;
  cl::CommandQueue queue_;
  bool is_recording_ = false;
  EventHandler handler_;
  size_t command_count_ = 0;
  /// Every command while recording; otherwise the last command of each batch.
  std::deque<PendingCommand> pending_;
};

/// Whether the command of `event` has completed; with `wait`, it blocks until then. It throws if
/// the command failed.
bool test_event(const cl::Event& event, bool wait);

}  // namespace npb::clu
