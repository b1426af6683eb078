#pragma once

#include "common/cfd/halo_exchange.hpp"

namespace npb::cfd {

/// The fields that SP, BT and LU share, with their initialization, residual and norms.
class FlowField {
 public:
  FlowField(const BenchmarkEnvironment& environment, const FieldLayout& field_layout);

  /// Computes the forcing term and the initial state.
  void reset() const;
  /// Updates the halo planes of the state from the adjacent parts.
  void exchange_halos() const;
  /// work = dt R(state), including a halo exchange.
  void compute_residual() const;
  /// Enqueues the norms of the residual that is in `work`.
  void compute_residual_norms() const { compute_norms(work, false, 1 / dt_); }
  /// The norms that were computed last.
  [[nodiscard]] std::vector<double> read_norms() const { return norms_.read(); }
  /// Requires the residual norms to have been computed.
  [[nodiscard]] VerificationResult verify() const;

  FieldLayout layout;
  /// The physics and the layout, for every program that includes layout.clh. A CPU variant adds
  /// LANE_COUNT = X_BLOCK_WIDTH.
  clu::Defines defines;
  clu::Buffer<cl_double> state, forcing, work;

 private:
  /// With `subtract_exact`, they are the norms of the field's difference from the exact solution.
  void compute_norms(const clu::Buffer<cl_double>& field, bool subtract_exact, double scale) const;

  const Problem& problem_;
  comm::DeviceCommunicator& device_communicator_;
  double dt_;
  std::optional<HaloExchange> halo_exchange_;
  bool overlaps_halo_exchange_ = false;
  clu::Buffer<cl_double> partial_sums_, norms_;
  clu::Kernel initialize_state_, compute_residual_, sum_squares_, finish_norms_;
};

/// The defines of state.clh and exact.clh.
clu::Defines make_physics_defines(const Problem& problem,
                                  const std::array<double, 3>& inverse_spacing);

/// For the sums of the norms of `zone_count` zones, whose finest spacing is about 1 / `max_side`.
RoundingNoise estimate_rounding_noise(double max_side, size_t zone_count);

/// The parameters grid, iterations and dt.
std::vector<Parameter> list_flow_parameters();

ProblemSummary summarize(const Problem& problem);

}  // namespace npb::cfd
