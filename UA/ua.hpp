#pragma once

#include <vector>

#include "UA/launch_config.hpp"
#include "UA/transfer_plan.hpp"
#include "common/core/benchmark.hpp"

namespace npb::ua {

/// Convection and diffusion of heat on an octree of spectral elements that follows a moving source.
/// The host builds each octree while the device advances the steps before it, and the device
/// derives the numbering, the weights and the preconditioner.
class Ua final : public Benchmark {
 public:
  explicit Ua(const BenchmarkEnvironment& environment);

  void reset() override;
  void warm_up() override;
  void run() override;
  VerificationResult verify() override;

  // The phases of run(), for tests.

  /// Enqueues the step that follows `elapsed_step_count` others. It leaves the temperature in u.
  void advance(size_t elapsed_step_count);
  /// Enqueues the expansion of u to the nodes of the elements, unless the field is current.
  void update_field();
  /// Builds the mesh for `source`, and enqueues the transfer of Q u to it.
  void adapt(const Source& source);
  /// The integral of the temperature.
  double integrate_field();

  [[nodiscard]] const Mesh& get_mesh() const { return mesh_; }
  [[nodiscard]] const LaunchConfig& get_config() const { return config_; }

 private:
  void declare_buffers();
  void declare_kernels();
  [[nodiscard]] Source get_source(size_t elapsed_step_count) const;
  /// Makes `mesh` the current one on the host and on the device, where it is not yet numbered.
  void upload_mesh(Mesh mesh, const TransferPlan& plan);
  void build_operators() const;

  /// Launches a kernel of kernels/element_batch.clh, whose first parameters describe the mesh.
  template <class... Arguments>
  void launch_on_elements(const clu::Kernel& kernel, const Arguments&... arguments) const {
    kernel(mesh_.sizes, cells_, coarse_elements_, entity_unknowns_, rows_, arguments...);
  }

  const Problem& problem_;
  clu::Context& context_;
  Parameters parameters_;
  LaunchConfig config_;
  Mesh mesh_;
  bool is_reset_ = false;
  /// Whether the temperature is in field_. Otherwise it is Q u.
  bool is_field_current_ = true;
  size_t element_step_count_ = 0;  ///< the sum of the element counts at the ends of the steps

  // kernels/mesh_layout.h and the files of the kernels describe these buffers.
  clu::Buffer<ua_cell> cells_;
  clu::Buffer<ua_coarse_element> coarse_elements_;
  clu::Buffer<ua_mortar_row> rows_;
  clu::Buffer<cl_uint> octree_, entity_unknowns_, origins_, merged_children_;
  clu::Buffer<cl_double> field_, contributions_, u_, z_, p_, diagonal_, weights_, rhos_, gammas_,
      partial_rhos_, partial_dots_, partial_integrals_;
  clu::Kernel convect_, compute_residual_, multiply_direction_, expand_solution_, scatter_weights_,
      scatter_diagonal_, average_temperature_, precondition_residual_, update_vectors_,
      assemble_divisors_, merge_cells_, transfer_field_, number_unknowns_, integrate_field_;
};

}  // namespace npb::ua
