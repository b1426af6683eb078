#pragma once

#include "common/core/benchmark.hpp"

namespace npb {

/// The host side of a persistent kernel of common/kernels/phases.clh or grid_barrier.clh, whose
/// last parameter is the `progress` buffer.
class PhasedKernel {
 public:
  /// `kernel` has `task_count` work-groups. `tunable` selects between it and separate launches.
  PhasedKernel(clu::Context& context, clu::Kernel kernel, size_t task_count,
               const TunableInfo& tunable);

  /// Zeroes `progress`. Call it before the launches of a run.
  void reset_progress() const { progress_.fill(0); }

  template <class... Args>
  void operator()(const Args&... args) const {
    kernel_(args..., progress_);
  }

  /// Waits for the launches, and throws a SpinTimeoutError if one of their waits timed out.
  void require_no_timeout() const;

 private:
  clu::Kernel kernel_;
  clu::Buffer<cl_uint> progress_;
  std::string_view tunable_name_;
};

/// Whether a run may use such a kernel, if its device has the memory ordering that the kernel
/// needs.
bool allows_phased_kernel(const LaunchInputs& inputs);

}  // namespace npb
