#pragma once

#include <vector>

#include "MZ/zone_kernel.hpp"
#include "common/core/benchmark.hpp"

namespace npb::mz {

/// How NASA's multi-zone programs differ in their coordinates and norms.
enum class ZoneConvention {
  /// BT-MZ and SP-MZ: a coordinate is a multiple of the spacing, and the error norm includes the
  /// boundary.
  adi,
  /// LU-MZ: every zone spans the unit cube.
  ssor,
};

/// The reciprocals of the grid spacings, which all zones have in common.
std::array<double, 3> compute_inverse_spacing(const Problem& problem, ZoneConvention convention);

/// The fields of one part's zones, with their initialization, residual and norms.
class ZoneFields {
 public:
  /// With `can_read_adjacent_zones`, compute_residual() accepts that source of boundary values.
  ZoneFields(const BenchmarkEnvironment& environment, ZoneLayout zone_layout,
             ZoneConvention convention, bool can_read_adjacent_zones);
  ZoneFields(const ZoneFields&) = delete;
  ZoneFields& operator=(const ZoneFields&) = delete;

  /// Uploads the tables, and computes the forcing term and the initial state.
  void reset() const;
  /// work = dt R(state) in all zones, from the values on their own boundaries.
  void compute_residual() const;
  /// The same for one of layout.sets. With `reads_adjacent_zones`, the stencil reads the current
  /// interior points of the part's other zones in place of the faces that they would fill.
  void compute_residual(size_t set_index, bool reads_adjacent_zones) const;
  /// Enqueues the sum over all parts' zones of the norms of the residual that is in `work`.
  void compute_residual_norms() const { compute_norms(work, false, 1 / dt_); }
  /// Requires the residual norms to have been computed.
  [[nodiscard]] VerificationResult verify() const;

  ZoneLayout layout;
  /// The physics and the layout, for every program that includes layout.clh.
  clu::Defines defines;
  clu::Buffer<cl_double> state, forcing, work;
  clu::Buffer<ZoneEntry> zone_table;
  /// Built from kernels/zone_fields.cl, whose kernels have this many work-groups for each zone.
  clu::Program* program = nullptr;
  size_t groups_per_zone;

 private:
  void declare_residual(const BenchmarkEnvironment& environment);
  /// With `subtract_exact`, they are the norms of the field's difference from the exact solution.
  void compute_norms(const clu::Buffer<cl_double>& field, bool subtract_exact, double scale) const;

  const Problem& problem_;
  comm::DeviceCommunicator& device_communicator_;
  double dt_;
  bool can_read_adjacent_zones_;
  clu::Buffer<FaceShift> face_shifts_, zero_face_shifts_;
  clu::Buffer<cl_double> partial_sums_, norms_;
  clu::Kernel initialize_state_, sum_squares_, finish_norms_;
  std::vector<ZoneKernel> residual_kernels_;  ///< one for each set of zones
};

}  // namespace npb::mz
