#include "FT/ft.hpp"

#include <cmath>

#include "FT/kernels/ft_layout.h"

namespace npb::ft {
namespace {

ProblemSummary summarize(const Problem& problem) {
  const auto [nx, ny, nz] = get_grid_size(problem);
  const size_t step_count = problem.get_count("iterations");
  // NPB's operation counts for each point.
  const auto point_count = static_cast<double>(nx * ny * nz);
  const double forward_flops = 14.8157 + 7.19641 * std::log(point_count);
  const double step_flops = 5.23518 + 7.21113 * std::log(point_count);
  return {format_grid_size(nx, ny, nz), step_count,
          point_count * (forward_flops + step_flops * static_cast<double>(step_count)),
          "floating point"};
}

}  // namespace

Ft::Ft(const BenchmarkEnvironment& environment)
    : problem_(environment.problem),
      device_communicator_(environment.device_communicator),
      step_count_(problem_.get_count("iterations")),
      plan_(configure_fft_plan(environment)) {
  clu::Context& context = environment.context;
  const auto [nx, ny, nz] = plan_.grid_size;
  environment.enable_segmentation(plan_.get_z_slab_point_count() * sizeof(cl_double2));
  const size_t table_size = AXIS_TABLE_SIZE(nx, ny, nz);
  tables_.twiddles = context.declare_buffer<cl_double2>("twiddle factors", table_size);
  tables_.decay_factors =
      context.declare_buffer<cl_double>("decay factors", table_size * step_count_);
  transform_ = environment.select_variant(create_cpu_transform, create_gpu_transform, environment,
                                          context, plan_, tables_);
  if (plan_.is_distributed) transpose_.emplace(environment, plan_, *transform_);

  sample_offsets_ =
      context.declare_buffer<cl_ulong>("sample offsets", problem_.class_data.at("checksum_points"));
  checksums_ = context.declare_buffer<cl_double>("checksums", 2 * step_count_);
  const size_t work_group_size = environment.get_default_work_group_size();
  clu::Program& program = context.declare_program(
      "FT/kernels/ft_common.cl", {work_group_size},
      make_plan_defines(problem_, plan_) +
          clu::Defines{{"ALPHA", problem_.class_data.at("alpha").get<double>()},
                       {"ITERATION_COUNT", step_count_},
                       {"SAMPLE_COUNT", sample_offsets_.size()},
                       {"LANE_COUNT", transform_->get_layout().lane_count}});
  constexpr size_t flops_per_decay_factor = 4;  // three products and an exponential
  constexpr size_t flops_per_sample = 2;        // a complex addition
  const size_t factor_count = tables_.decay_factors.size();
  make_tables_ =
      program.declare_kernel("make_tables", ceil_div(factor_count, work_group_size),
                             {tables_.twiddles.size_bytes() + tables_.decay_factors.size_bytes(),
                              flops_per_decay_factor * factor_count});
  checksum_ =
      program.declare_kernel("checksum", 1,
                             {sample_offsets_.size() * (sizeof(cl_ulong) + sizeof(cl_double2)),
                              flops_per_sample * sample_offsets_.size()});
}

void Ft::reset() {
  const auto [nx, ny, nz] = plan_.grid_size;
  std::vector<cl_ulong> offsets(sample_offsets_.size(), REMOTE_SAMPLE_OFFSET);
  for (size_t q = 1; q <= offsets.size(); ++q) {
    // Sample q is the point (q, 3q, 5q), which the field stores reflected. The unsigned negation is
    // correct because nx, ny and nz are powers of two.
    const size_t z = -(5 * q) % nz;
    if (!plan_.planes.contains(z)) continue;
    offsets[q - 1] = transform_->get_field_offset({-q % nx, -(3 * q) % ny, z - plan_.planes.first});
  }
  sample_offsets_.write(offsets);

  // These bytes form NaNs, which would reach the checksums if a run relied on an earlier one.
  tables_.twiddles.fill(0xff);
  tables_.decay_factors.fill(0xff);
  checksums_.fill(0xff);
}

void Ft::run_steps(size_t step_count) const {
  make_tables_(tables_.twiddles, tables_.decay_factors);
  transform_->transform_forward_xy();
  if (transpose_) transpose_->transpose_z_to_y();
  transform_->transform_forward_z();
  const auto begin_step = [&](cl_uint step) {
    transform_->transform_inverse_z(step);
    if (transpose_) transpose_->begin_transpose_y_to_z();
  };
  for (cl_uint step = 0; step < step_count; ++step) {
    if (step == 0 || !transpose_) begin_step(step);
    const IndexRange planes = transpose_ ? transpose_->finish_transpose_y_to_z() : plan_.planes;
    // With several parts, the next step's messages are in flight while this step is completed.
    if (step + 1 < step_count && transpose_) begin_step(step + 1);
    transform_->transform_inverse_yx(planes);
    checksum_(transform_->get_buffers().field, sample_offsets_, checksums_, step);
  }
  device_communicator_.allreduce_sum(checksums_);
}

VerificationResult Ft::verify() {
  const std::vector<double> checksums = checksums_.read();
  VerificationResult verification;
  for (size_t step = 0; step < step_count_; ++step)
    verification.results["checksums"].push_back({checksums[2 * step], checksums[2 * step + 1]});
  verification.check(problem_, "checksums");
  return verification;
}

const BenchmarkDescriptor& get_descriptor() {
  using Kind = Parameter::Kind;
  constexpr double max_axis_length = 16384;
  static const BenchmarkDescriptor descriptor{
      "FT",
      "the heat equation by three-dimensional Fourier transforms",
      {{"nx", Kind::power_of_two, 1, max_axis_length},
       {"ny", Kind::power_of_two, 1, max_axis_length},
       {"nz", Kind::power_of_two, 1, max_axis_length},
       {"iterations", Kind::integer, 1, 10000}},
      summarize,
      create<Ft>,
      {.records = {{0, {"iterations"}}}}};
  return descriptor;
}

}  // namespace npb::ft
