#include "common/core/phased_kernel.hpp"

#include "common/kernels/phases.h"

namespace npb {

bool allows_phased_kernel(const LaunchInputs& inputs) {
  return inputs.device.allows_spin_waits && !inputs.decomposition.is_distributed();
}

PhasedKernel::PhasedKernel(clu::Context& context, clu::Kernel kernel, size_t task_count,
                           const TunableInfo& tunable)
    : kernel_(kernel),
      progress_(context.declare_buffer<cl_uint>("progress", PHASE_PROGRESS_SIZE(task_count))),
      tunable_name_(tunable.name) {}

void PhasedKernel::require_no_timeout() const {
  if (progress_.read(PHASE_TIMEOUT_FLAG_INDEX, 1)[0] != 0)
    throw SpinTimeoutError("the persistent kernel", tunable_name_);
}

}  // namespace npb
