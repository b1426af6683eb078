#include "FT/transform.hpp"

namespace npb::ft {
namespace {

/// kernels/line_fft_gpu.clh describes the layout. Each axis has its own program.
class GpuTransform final : public Transform {
 public:
  GpuTransform(const LaunchInputs& inputs, clu::Context& context, const FftPlan& plan,
               const FftTables& tables)
      : tables_(tables) {
    layout_ = get_gpu_layout(plan);
    buffers_.forward_y_slab = buffers_.spectrum =
        context.declare_segmented_buffer<cl_double>("spectrum", plan.get_y_slab_size());
    buffers_.field =
        context.declare_segmented_buffer<cl_double>("field", 2 * plan.get_z_slab_point_count());
    buffers_.forward_z_slab = plan.is_distributed ? buffers_.field : buffers_.spectrum;
    buffers_.inverse_y_slab =
        plan.is_distributed ? context.declare_buffer<cl_double>("y slab", plan.get_y_slab_size())
                            : buffers_.field;
    for (size_t axis = 0; axis < 3; ++axis) declare_axis_kernels(inputs, context, plan, axis);
  }

  void transform_forward_xy() const override {
    generate_x_(buffers_.forward_z_slab, tables_.twiddles);
    transform_axis_[1](buffers_.forward_z_slab, tables_.twiddles);
  }

  void transform_forward_z() const override {
    transform_axis_[2](buffers_.spectrum, tables_.twiddles);
  }

  void transform_inverse_z(cl_uint step) const override {
    evolve_z_(buffers_.spectrum, buffers_.inverse_y_slab, tables_.twiddles, tables_.decay_factors,
              step);
  }

  void transform_inverse_yx(IndexRange /*all planes*/) const override {
    transform_axis_[1](buffers_.field, tables_.twiddles);
    transform_axis_[0](buffers_.field, tables_.twiddles);
  }

  [[nodiscard]] size_t get_planes_per_launch() const override { return SIZE_MAX; }

  [[nodiscard]] size_t get_field_offset(Size3 point) const override {
    return 2 * (point[0] + layout_.strides[1] * point[1] + layout_.strides[2] * point[2]);
  }

  [[nodiscard]] size_t get_spectrum_offset(Size3 frequency) const override {
    return get_field_offset(frequency);
  }

 private:
  void declare_axis_kernels(const LaunchInputs& inputs, clu::Context& context, const FftPlan& plan,
                            size_t axis) {
    const GpuAxisConfig config = configure_gpu_axis(inputs, plan, axis);
    const char axis_name = "xyz"[axis];
    clu::Program& program = context.declare_program(
        fmt::format("FT/kernels/ft_gpu_{}.cl", axis_name), config.work_group,
        make_plan_defines(inputs.problem, plan) +
            clu::Defines{{"AXIS", axis},
                         {"X_BLOCK_WIDTH", plan.get_x_block_width(plan.grid_size[0])},
                         {"LINE_LENGTH", config.line_length},
                         {"INNER_COUNT", config.inner_count},
                         {"POINT_STRIDE", config.point_stride},
                         {"ITEMS_PER_LINE", config.items_per_line},
                         {"ADJACENT_LINE_COUNT", config.adjacent_line_count},

                         {"STAGE_COUNT", config.stage_count}});

    const size_t group_count = config.group_count;
    const size_t point_count = group_count * config.lines_per_group * config.line_length;
    const size_t bytes = point_count * sizeof(cl_double2);
    const size_t flops = plan.count_flops(axis, point_count);
    transform_axis_.at(axis) = program.declare_kernel(fmt::format("transform_{}", axis_name),
                                                      group_count, {2 * bytes, flops});
    if (axis == 0)
      generate_x_ = program.declare_kernel("generate_x", group_count,
                                           {bytes, flops + generate_flops * point_count});
    if (axis == 2)
      evolve_z_ = program.declare_kernel("evolve_z", group_count,
                                         {2 * bytes, flops + evolve_flops * point_count});
  }

  FftTables tables_;
  std::array<clu::Kernel, 3> transform_axis_;
  clu::Kernel generate_x_, evolve_z_;
};

}  // namespace

std::unique_ptr<Transform> create_gpu_transform(const LaunchInputs& inputs, clu::Context& context,
                                                const FftPlan& plan, const FftTables& tables) {
  return std::make_unique<GpuTransform>(inputs, context, plan, tables);
}

}  // namespace npb::ft
