#include "common/clu/kernel.hpp"

namespace npb::clu {

void Kernel::State::enqueue(std::span<const KernelArgument> arguments) {
  call_with_error_context("setting the arguments of", name, [&] {
    for (cl_uint index = 0; index < arguments.size(); ++index) {
      const KernelArgument& argument = arguments[index];
      if (argument.allocation != nullptr) {
        handle.setArg(index, argument.allocation->segments.at(argument.segment_index));
      } else {
        handle.setArg(index, argument.value.size(), argument.value.data());
      }
    }
  });
  queue->launch(handle, name, group_count, work_group_size, origin, cost);
}

void Kernel::launch(std::span<const KernelArgument> arguments) const {
  if (state_->interceptor) return state_->interceptor(arguments);
  state_->enqueue(arguments);
}

void Kernel::append_segments(std::vector<KernelArgument>& arguments, const Allocation& allocation) {
  // A shorter array repeats its last segment in the arguments that no index selects.
  for (size_t index = 0; index < allocation.segmentation.argument_count; ++index)
    arguments.push_back({&allocation, std::min(index, allocation.get_segment_count() - 1)});
}

}  // namespace npb::clu
