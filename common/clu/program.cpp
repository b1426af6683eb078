#include "common/clu/program.hpp"

namespace npb::clu {

Kernel Program::declare_kernel(const std::string& name, size_t group_count, Cost launch_cost) {
  kernels_.push_back(
      {name, group_count, specification_.work_group.size, launch_cost, queue_, source_.origin});
  return Kernel(kernels_.back());
}

void Program::create_kernels(const cl::Program& built_program, const Device& device) {
  for (Kernel::State& kernel : kernels_) {
    call_with_error_context("creating the kernel", kernel.name, [&] {
      kernel.handle = cl::Kernel(built_program, kernel.name.c_str());
      const size_t limit = kernel.handle.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle);
      if (device.quirks.reports_kernel_limit && limit < kernel.work_group_size)
        throw WorkGroupLimitError(kernel, limit);
    });
  }
}

}  // namespace npb::clu
