#pragma once

#include "CG/sell_matrix.hpp"
#include "common/core/phased_kernel.hpp"

namespace npb::cg {

/// Inverse iteration, with each system solved by conjugate gradients (conj_grad in NPB).
class Cg final : public Benchmark {
 public:
  explicit Cg(const BenchmarkEnvironment& environment)
      : Cg(environment, configure_launch(environment)) {}
  Cg(const BenchmarkEnvironment& environment, const LaunchConfig& config);

  void reset() override;
  void warm_up() override;
  void run() override { run_iterations(history_.size()); }
  VerificationResult verify() override;

 private:
  void declare_kernels(clu::Context& context, const LaunchConfig& config);
  void run_iterations(size_t iteration_count) const;
  void launch_steps(size_t iteration_count) const;

  const Problem& problem_;
  comm::Communicator& communicator_;
  comm::DeviceCommunicator& device_communicator_;
  SellMatrix matrix_;
  size_t nonzero_count_ = 0;  ///< of the global matrix; 0 until it is uploaded
  // kernels/vectors.clh describes these buffers.
  clu::Buffer<cl_double> x_, z_, r_, p_, rhos_, partial_rhos_, partial_norms_;
  clu::Buffer<cl_double2> history_;  ///< zeta and the residual norm of each iteration
  clu::Kernel begin_outer_iteration_, update_search_direction_, update_solution_and_residual_,
      compute_norms_;
  std::optional<PhasedKernel> persistent_kernel_;  ///< if set, it replaces the kernels above
  bool is_launched_per_iteration_ = false;
};

}  // namespace npb::cg
