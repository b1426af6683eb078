#pragma once

#include <deque>
#include <string>

#include "common/clu/compile.hpp"
#include "common/clu/kernel.hpp"

namespace npb::clu {

/// Thrown when a built kernel allows smaller work-groups than its device does.
struct WorkGroupLimitError : Error {
  WorkGroupLimitError(const Kernel::State& kernel, size_t kernel_limit)
      : Error(ExitStatus::failure, "{} needs work-groups of {}, and the driver allows it {}",
              kernel.name, kernel.work_group_size, kernel_limit),
        limit(kernel_limit) {}
  size_t limit;
};

/// A kernel file with its defines. Its kernels are declared first and built later.
class Program {
 public:
  Program(ProgramSpecification specification, ProgramSource source, Queue& queue)
      : specification_(std::move(specification)), source_(std::move(source)), queue_(&queue) {}

  Kernel declare_kernel(const std::string& name, size_t group_count, Cost launch_cost = {});

  [[nodiscard]] const ProgramSpecification& get_specification() const { return specification_; }
  [[nodiscard]] const ProgramSource& get_source() const { return source_; }
  [[nodiscard]] const std::deque<Kernel::State>& get_kernels() const { return kernels_; }
  std::deque<Kernel::State>& get_kernels() { return kernels_; }
  void create_kernels(const cl::Program& built_program, const Device& device);

 private:
  ProgramSpecification specification_;
  ProgramSource source_;
  Queue* queue_;
  std::deque<Kernel::State> kernels_;
};

}  // namespace npb::clu
