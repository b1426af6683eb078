#include "common/clu/queue.hpp"

namespace npb::clu {

void Queue::drain() const noexcept {
  if (queue_() != nullptr) clFinish(queue_());
}

void Queue::open(const cl::Context& context, const Device& device) {
  if (queue_() != nullptr) return;
  context_ = context;
  call_with_error_context("opening", device.name, [&] {
    queue_ = cl::CommandQueue(context_, device.handle,
                              enable_profiling_ ? CL_QUEUE_PROFILING_ENABLE : 0);
  });
}

void Queue::launch(const cl::Kernel& kernel, std::string_view name, size_t group_count,
                   size_t work_group_size, LaunchOrigin origin, Cost cost) {
  const std::array<size_t, 3> offset{0, origin[0], origin[1]};
  const std::array<size_t, 3> global_size{group_count * work_group_size, 1, 1};
  const std::array<size_t, 3> local_size{work_group_size, 1, 1};
  const bool has_origin = origin != LaunchOrigin{};
  const auto make_range = [&](const std::array<size_t, 3>& range) {
    return has_origin ? cl::NDRange(range[0], range[1], range[2]) : cl::NDRange(range[0]);
  };
  cl::Event event;
  call_with_error_context("launching", name, [&] {
    queue_.enqueueNDRangeKernel(kernel, has_origin ? make_range(offset) : cl::NullRange,
                                make_range(global_size), make_range(local_size), nullptr,
                                needs_next_event() ? &event : nullptr);
  });
  track_command({name, cost, true, std::move(event)});
}

cl::Event Queue::submit_transfer(std::string_view name, size_t size, const Command& command) {
  cl::Event event;
  call_with_error_context("enqueuing", name, [&] { command(queue_, &event); });
  flush();
  track_command({name, {size, 0}, false, event});
  return event;
}

cl::Event Queue::submit_marker() const {
  cl::Event event;
  call_with_error_context("enqueuing", "a marker",
                          [&] { queue_.enqueueMarkerWithWaitList(nullptr, &event); });
  flush();
  return event;
}

void Queue::track_command(PendingCommand command) {
  if (needs_next_event()) pending_.push_back(std::move(command));
  if (++command_count_ % launch_batch_size != 0) return;
  flush();
  retire_commands(pending_.size() - (is_recording_ ? launch_batch_size : 1));
}

void Queue::flush() const {
  call_with_error_context("submitting", "the kernels", [&] { queue_.flush(); });
}

void Queue::finish() const {
  call_with_error_context("waiting for", "the kernels", [&] { queue_.finish(); });
}

void Queue::start_recording_events(EventHandler handler) {
  collect_events();
  is_recording_ = true;
  handler_ = std::move(handler);
}

void Queue::collect_events() {
  finish();
  retire_commands(pending_.size());
  is_recording_ = false;
  handler_ = nullptr;
  command_count_ = 0;
}

void Queue::retire_commands(size_t count) {
  if (count == 0) return;
  // The queue is in order, so one wait covers all. A failure shows in the statuses below.
  clWaitForEvents(1, &pending_[count - 1].event());
  for (; count > 0; --count, pending_.pop_front()) {
    const PendingCommand& command = pending_.front();
    call_with_error_context("examining", command.name, [&] {
      const cl_int status = command.event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
      if (status != CL_COMPLETE) {
        throw Error(ExitStatus::failure,
                    "the driver did not run {}: {}; try clearing its kernel cache", command.name,
                    get_error_name(status));
      }
      if (!handler_) return;
      handler_({std::string(command.name), command.cost, command.is_kernel,
                command.event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
                command.event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
                command.event.getProfilingInfo<CL_PROFILING_COMMAND_END>()});
    });
  }
}

bool test_event(const cl::Event& event, bool wait) {
  return call_with_error_context("waiting for", "a transfer", [&] {
    // A negative status is an error, which wait() throws.
    if (!wait && event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_COMPLETE) return false;
    event.wait();
    return true;
  });
}

}  // namespace npb::clu
