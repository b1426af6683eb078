#pragma once

#include "MG/level.hpp"
#include "common/core/phased_kernel.hpp"

namespace npb::mg {

/// V-cycles on a periodic Poisson problem.
class Mg final : public Benchmark {
 public:
  explicit Mg(const BenchmarkEnvironment& environment)
      : Mg(environment, configure_launch(environment)) {}
  Mg(const BenchmarkEnvironment& environment, const LaunchConfig& config);

  void reset() override;

  void warm_up() override;
  void run() override { run_cycles(problem_.get_count("iterations")); }
  VerificationResult verify() override;

  /// Computes the initial norms, `cycle_count` V-cycles and the final norms.
  void run_cycles(size_t cycle_count);
  [[nodiscard]] const Field& get_finest_rhs() const { return levels_.back().rhs; }

 private:
  /// A random sample and the index of its point.
  using Sample = std::array<cl_ulong, 2>;
  /// The elements of norms_.
  enum NormIndex : cl_uint { initial_norms, final_norms, norm_count };

  /// The kernel of kernels/mg_persistent_cpu.cl, with the buffers that only it needs.
  struct PersistentCycles {
    PhasedKernel kernel;
    Field coarse_levels, ring_buffers;
  };

  void declare_cycle_kernels(const BenchmarkEnvironment& environment, const LaunchConfig& config);
  /// Returns the extreme samples of all parts, in increasing order.
  std::vector<Sample> find_extreme_samples();
  void generate_rhs();
  /// Each of these two leaves the partial norms.
  void launch_cycles(size_t cycle_count);
  void launch_persistent_cycles(const PersistentCycles& cycles, size_t cycle_count) const;
  /// The arguments of a level's kernels. A kernel with norms stores them for `norm_index`.
  [[nodiscard]] LevelBuffers get_level_buffers(size_t level_index,
                                               NormIndex norm_index = final_norms) const;
  /// Updates the finest solution and restricts its residual, with the final norms if `is_last`.
  void finish_cycle(bool is_last);
  /// Sends the other parts what a restriction has written to the right-hand side of a level.
  void exchange_rhs(size_t level_index) const;
  /// Also exchanges the halos of the result, which on the finest level is in back_buffer_.
  void prolong_and_smooth(size_t level_index) const;

  const Problem& problem_;
  comm::Communicator& communicator_;
  comm::DeviceCommunicator& device_communicator_;
  std::optional<PersistentCycles> persistent_cycles_;
  std::vector<Level> levels_;  ///< only the finest one, if the cycles are persistent
  Field back_buffer_;          ///< the finest solution is double-buffered with it
  /// Each element is a sum of squares and a maximum magnitude.
  clu::Buffer<cl_double2> norms_;
  std::array<clu::Buffer<cl_double2>, norm_count> partial_norms_;  ///< for each element of norms_
  std::vector<std::vector<cl_double2>> norms_by_part_;
  clu::Buffer<Sample> extremes_;
  clu::Buffer<cl_uint> extreme_count_;
  clu::Kernel find_extremes_, reduce_norms_;
};

}  // namespace npb::mg
