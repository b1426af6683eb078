#include "FT/transform.hpp"

namespace npb::ft {
namespace {

/// kernels/ft_cpu.cl describes the layouts.
class CpuTransform final : public Transform {
 public:
  CpuTransform(const LaunchInputs& inputs, clu::Context& context, const FftPlan& plan,
               const FftTables& tables)
      : plan_(plan), tables_(tables), config_(configure_cpu_fft(inputs, plan)) {
    layout_ = config_.layout;
    buffers_.spectrum =
        context.declare_buffer<cl_double>("spectrum", 2 * plan.get_y_slab_point_count());
    buffers_.forward_z_slab = buffers_.field =
        context.declare_buffer<cl_double>("field", config_.field_size);
    buffers_.forward_y_slab = buffers_.inverse_y_slab =
        plan.is_distributed ? context.declare_buffer<cl_double>("y slab", plan.get_y_slab_size())
                            : buffers_.field;
    scratch_ = context.declare_buffer<cl_double>("scratch lines", config_.scratch_size);

    clu::Program& program = context.declare_program(
        "FT/kernels/ft_cpu.cl", {1},
        make_plan_defines(inputs.problem, plan) +
            clu::Defines{{"LANE_COUNT", layout_.lane_count},
                         {"X_BLOCK_WIDTH", plan.get_x_block_width(layout_.lane_count)},
                         {"IS_DISTRIBUTED", plan.is_distributed},
                         {"Y_SLAB_PLANE_PITCH", plan.get_plane_pitch(plan.rows.count)},
                         {"BAND_COUNT", config_.band_count},
                         {"X_BLOCK_STRIDE", layout_.strides[0]},
                         {"Z_STRIDE", layout_.strides[2]},
                         {"SCRATCH_LINE_STRIDE", config_.scratch_line_stride}});
    const size_t worker_count = config_.worker_count;
    const size_t point_count = plan.get_z_slab_point_count();
    const clu::Cost xy_cost = get_xy_cost(plan.planes.count);
    generate_planes_ =
        program.declare_kernel("generate_planes", worker_count,
                               {xy_cost.bytes / 2, xy_cost.flops + generate_flops * point_count});
    const size_t z_point_count = plan.get_y_slab_point_count();
    const size_t z_bytes = 2 * z_point_count * sizeof(cl_double2);
    const size_t z_flops = plan.count_flops(2, z_point_count);
    transform_z_ = program.declare_kernel("transform_z", worker_count, {z_bytes, z_flops});
    evolve_z_ = program.declare_kernel("evolve_z", worker_count,
                                       {z_bytes, z_flops + evolve_flops * z_point_count});
    transform_planes_ = program.declare_kernel("transform_planes", worker_count);
    transform_planes_cost_ = &program.get_kernels().back().cost;
  }

  void transform_forward_xy() const override {
    generate_planes_(buffers_.forward_z_slab, tables_.twiddles, scratch_);
  }

  void transform_forward_z() const override {
    transform_z_(buffers_.forward_y_slab, buffers_.spectrum, tables_.twiddles, scratch_);
  }

  void transform_inverse_z(cl_uint step) const override {
    evolve_z_(buffers_.spectrum, buffers_.inverse_y_slab, tables_.twiddles, tables_.decay_factors,
              scratch_, step);
  }

  void transform_inverse_yx(IndexRange planes) const override {
    *transform_planes_cost_ = get_xy_cost(planes.count);
    transform_planes_(buffers_.field, tables_.twiddles, scratch_,
                      static_cast<cl_uint>(planes.first), static_cast<cl_uint>(planes.count));
  }

  [[nodiscard]] size_t get_planes_per_launch() const override { return config_.worker_count; }

  [[nodiscard]] size_t get_field_offset(Size3 point) const override {
    const auto [x, y, z] = point;
    const size_t lane_count = layout_.lane_count;
    const size_t band_count = config_.band_count;
    const size_t row = y % band_count * (plan_.grid_size[1] / band_count) + y / band_count;
    const size_t tile_start = z * layout_.strides[2] + x / lane_count * layout_.strides[0] +
                              row / lane_count * lane_count;
    return 2 * lane_count * (tile_start + x % lane_count) + row % lane_count;
  }

  [[nodiscard]] size_t get_spectrum_offset(Size3 frequency) const override {
    const auto [x, y, z] = frequency;
    const size_t lane_count = layout_.lane_count;
    const size_t line = x / lane_count * plan_.rows.count + y;
    return 2 * lane_count * (line * plan_.grid_size[2] + z) + x % lane_count;
  }

 private:
  /// Of reading, transforming and writing `plane_count` planes.
  [[nodiscard]] clu::Cost get_xy_cost(size_t plane_count) const {
    const size_t point_count = plan_.grid_size[0] * plan_.grid_size[1] * plane_count;
    return {2 * point_count * sizeof(cl_double2),
            plan_.count_flops(0, point_count) + plan_.count_flops(1, point_count)};
  }

  FftPlan plan_;
  FftTables tables_;
  CpuFftConfig config_;
  clu::Buffer<cl_double> scratch_;
  clu::Kernel generate_planes_, transform_z_, evolve_z_, transform_planes_;
  /// Set for each launch, because with several parts the number of planes varies.
  clu::Cost* transform_planes_cost_;
};

}  // namespace

std::unique_ptr<Transform> create_cpu_transform(const LaunchInputs& inputs, clu::Context& context,
                                                const FftPlan& plan, const FftTables& tables) {
  return std::make_unique<CpuTransform>(inputs, context, plan, tables);
}

}  // namespace npb::ft
