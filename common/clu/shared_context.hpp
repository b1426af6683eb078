#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "common/clu/program_source.hpp"

namespace npb::clu {

/// The OpenCL context of a device and its built programs, which all the threads that use the device
/// share. A GPU runs the commands of only one context at a time, and switches slowly.
class SharedContext {
 public:
  /// Returns the device's context, which is created unless some caller still has it.
  static std::shared_ptr<SharedContext> acquire(const Device& device);

  explicit SharedContext(const Device& device) : handle_(device.handle) {}

  [[nodiscard]] const cl::Context& get_handle() const { return handle_; }

  /// Returns the program of `source`. One thread calls `build`, while those with an equal source
  /// wait for it.
  cl::Program find_or_build(const ProgramSource& source, const std::function<cl::Program()>& build);

 private:
  struct Entry {
    std::mutex mutex;
    cl::Program program;
  };

  cl::Context handle_;
  std::mutex mutex_;
  std::map<std::string, Entry> programs_;  ///< by options and text
};

}  // namespace npb::clu
