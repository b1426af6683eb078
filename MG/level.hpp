#pragma once

#include "MG/launch_config.hpp"
#include "common/core/benchmark.hpp"

namespace npb::mg {

using Field = clu::Buffer<cl_double>;

/// The buffer arguments of a level kernel, which kernels/stencil.clh describes. Each kernel ignores
/// some of them.
struct LevelBuffers {
  Field u, rhs, coarse_solution, coarse_rhs, result;
  clu::Buffer<cl_double2> partial_norms;
};

/// A level kernel that is bound to a range of planes.
struct LevelKernel {
  void launch(const LevelBuffers& buffers) const;

  clu::Kernel kernel;
  mg_level_range range{};
  std::optional<Field> ring_buffers;  ///< in the CPU variant
  bool is_prolongation = false;
};

/// The finest prolongation together with the restriction that follows it.
struct FusedKernels {
  LevelKernel without_norms, with_norms;
};

/// One part's fields and kernels for one level. LevelConfig describes the launches.
struct Level {
  /// Declares the fields.
  Level(clu::Context& context, LevelConfig level_config);

  /// Sends the outermost planes of the slab of `field` to both neighbors, which form a ring. These
  /// two functions do nothing on a replicated level.
  void enqueue_halo_sends(comm::DeviceCommunicator& communicator, const Field& field) const;
  void receive_halos(comm::DeviceCommunicator& communicator, const Field& field) const;

  LevelConfig config;
  Field rhs, solution;
  LevelKernel restriction;             ///< on the levels with n > 2
  LevelKernel restriction_with_norms;  ///< on the finest level
  std::vector<LevelKernel> prolongations;
  std::optional<LevelKernel> overlapped_prolongation;
  /// If present, they replace `restriction` and `prolongations`.
  std::optional<FusedKernels> fused_kernels;
};

/// The program of LaunchConfig::path, with the buffer that the kernels of its CPU variant need.
struct LevelProgram {
  clu::Program* program;
  std::optional<Field> ring_buffers;
};

LevelProgram declare_level_program(const BenchmarkEnvironment& environment,
                                   const LaunchConfig& config);

/// Declares the fields and kernels of all levels, from the coarsest to the finest.
std::vector<Level> declare_levels(clu::Context& context, const LevelProgram& program,
                                  const LaunchConfig& config);

}  // namespace npb::mg
