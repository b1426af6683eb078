#pragma once

#include "LU/sweeps.hpp"

namespace npb::lu {

/// Symmetric successive over-relaxation (SSOR). kernels/relax.clh has the formulas, and
/// kernels/tiles.clh the parallel algorithm.
class Lu final : public Benchmark {
 public:
  explicit Lu(const BenchmarkEnvironment& environment);

  void reset() override;
  void warm_up() override;
  void run() override;
  VerificationResult verify() override;

  /// Stores y in the work field. The GPU variant requires dt R to be there.
  void lower_sweep() { sweeps_.enqueue_sweep(SweepDirection::lower); }
  /// Reads y from the work field, and updates the state.
  void upper_sweep() { sweeps_.enqueue_sweep(SweepDirection::upper); }
  [[nodiscard]] const cfd::FlowField& get_flow_field() const { return flow_field_; }

 private:
  /// Whether the norms that were computed last are all below their convergence thresholds.
  [[nodiscard]] bool has_converged() const;

  const Problem& problem_;
  comm::DeviceCommunicator& device_communicator_;
  cfd::FlowField flow_field_;
  Sweeps sweeps_;
  bool is_converged_at_start_ = false;
  size_t completed_iteration_count_ = 0;
  clu::Buffer<cl_double> integral_;
  clu::Kernel surface_integral_;
};

/// The parameter for the relaxation factor.
Parameter describe_omega();

}  // namespace npb::lu
