#include "common/clu/shared_context.hpp"

namespace npb::clu {

std::shared_ptr<SharedContext> SharedContext::acquire(const Device& device) {
  static std::mutex mutex;
  static std::map<cl_device_id, std::weak_ptr<SharedContext>> contexts;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<SharedContext> context = contexts[device.handle()].lock();
  if (!context) {
    context = call_with_error_context("opening", device.name,
                                      [&] { return std::make_shared<SharedContext>(device); });
    contexts[device.handle()] = context;
  }
  return context;
}

cl::Program SharedContext::find_or_build(const ProgramSource& source,
                                         const std::function<cl::Program()>& build) {
  std::unique_lock map_lock(mutex_);
  Entry& entry = programs_[source.options + '\n' + source.text];
  map_lock.unlock();
  const std::scoped_lock lock(entry.mutex);
  if (entry.program() == nullptr) entry.program = build();
  return entry.program;
}

}  // namespace npb::clu
