#include "CG/cg.hpp"

#include "CG/kernels/norms.h"

namespace npb::cg {
namespace {

// The floating-point operations of the vector kernels for a row, without its partial products.
constexpr size_t begin_flops = 3;      // a scaling and a dot product
constexpr size_t direction_flops = 2;  // an axpy
constexpr size_t solution_flops = 6;   // two axpys and a dot product
constexpr size_t norms_flops = 7;      // a difference and three dot products

ProblemSummary summarize(const Problem& problem) {
  const size_t n = problem.get_count("n");
  const size_t k = problem.get_count("nonzer");
  const size_t iteration_count = problem.get_count("iterations");
  if (k > n) {
    throw Error(ExitStatus::bad_input,
                "nonzer ({}) must not exceed n ({}): a vector cannot have more nonzeros than rows",
                k, n);
  }
  // NPB's operation count.
  const size_t multiply_adds_per_row =
      6 + k * (k + 1) + problem.class_data.at("cg_steps").get<size_t>() * (5 + k * (k + 1));
  // The residual of a converged solve consists only of rounding error.
  return {std::to_string(n),
          iteration_count,
          2 * static_cast<double>(iteration_count) * static_cast<double>(n * multiply_adds_per_row),
          "floating point",
          {{"residual_norm", INFINITY}}};
}

}  // namespace

Cg::Cg(const BenchmarkEnvironment& environment, const LaunchConfig& config)
    : problem_(environment.problem),
      communicator_(environment.communicator),
      device_communicator_(environment.device_communicator),
      matrix_(environment, config) {
  clu::Context& context = environment.context;
  const MatrixLayout& layout = config.layout;
  const size_t group_count = config.vectors.group_count;
  x_ = context.declare_buffer<cl_double>("vector x", layout.rows.count);
  r_ = context.declare_buffer<cl_double>("vector r", layout.rows.count);
  z_ = context.declare_buffer<cl_double>("vector z", layout.n);
  p_ = context.declare_buffer<cl_double>("vector p", layout.n);
  rhos_ = context.declare_buffer<cl_double>("rho of each step", problem_.class_data.at("cg_steps"));
  partial_rhos_ = context.declare_buffer<cl_double>("partial sums of rho", group_count);
  partial_norms_ = context.declare_buffer<cl_double>("partial norms", CG_NORM_COUNT * group_count);
  history_ = context.declare_buffer<cl_double2>("history", problem_.get_count("iterations"));

  declare_kernels(context, config);
}

void Cg::declare_kernels(clu::Context& context, const LaunchConfig& config) {
  const size_t group_count = config.vectors.group_count;
  const size_t step_count = rhos_.size();
  clu::Program& program = context.declare_program(
      config.persistent ? config.persistent->path : "CG/kernels/vectors.cl",
      config.persistent ? config.spmv.work_group
                        : clu::WorkGroupConfig{config.vectors.work_group_size},
      config.layout.make_defines() + config.spmv.defines +
          clu::Defines{{"GROUP_COUNT", group_count},
                       {"PARTIAL_DOT_COUNT", matrix_.get_partial_dots().size()},
                       {"STEP_COUNT", step_count},
                       {"SHIFT", problem_.parameters.at("shift").get<double>()}});
  const size_t vector_size = x_.size_bytes();
  const size_t product_size = matrix_.get_partial_products().size_bytes();
  const size_t row_count = x_.size();
  const size_t product_count = matrix_.get_partial_products().size();
  const clu::Cost begin{4 * vector_size, begin_flops * row_count};
  const clu::Cost direction{3 * vector_size, direction_flops * row_count};
  const clu::Cost solution{5 * vector_size + product_size,
                           solution_flops * row_count + product_count};
  const clu::Cost norms{2 * vector_size + product_size, norms_flops * row_count + product_count};
  const auto declare_kernel = [&](const std::string& name, clu::Cost cost) {
    return program.declare_kernel(name, group_count, cost);
  };
  if (!config.persistent) {
    begin_outer_iteration_ = declare_kernel("begin_outer_iteration", begin);
    update_search_direction_ = declare_kernel("update_search_direction", direction);
    update_solution_and_residual_ = declare_kernel("update_solution_and_residual", solution);
    compute_norms_ = declare_kernel("compute_norms", norms);
    return;
  }
  const clu::Cost product = matrix_.get_panel_cost();
  const clu::Cost iteration =
      begin + step_count * (direction + product + solution) + product + norms;
  // A launch also stores the results of the previous iteration, so one follows the last too.
  is_launched_per_iteration_ = config.persistent->is_launched_per_iteration;
  const size_t launch_count = is_launched_per_iteration_ ? history_.size() + 1 : 1;
  persistent_kernel_.emplace(
      context, declare_kernel("run_iterations", history_.size() * iteration / launch_count),
      group_count, persistent_kernel_tunable);
}

void Cg::reset() {
  // These bytes are NaNs, so a result that is never written fails verification.
  history_.fill(0xff);
  // No run modifies the matrix, so it is uploaded once.
  if (nonzero_count_ != 0) return;
  const MatrixLayout& layout = matrix_.get_layout();
  const MatrixGenerator generator({.n = layout.n,
                                   .nonzer = layout.nonzer,
                                   .shift = problem_.parameters.at("shift"),
                                   .rcond = problem_.class_data.at("rcond"),
                                   .seed = problem_.class_data.at("seed")},
                                  layout.rows);
  nonzero_count_ = communicator_.allreduce_sum<size_t>({matrix_.upload(generator)})[0];
}

void Cg::warm_up() {
  run_iterations(1);
  if (persistent_kernel_) persistent_kernel_->require_no_timeout();
}

void Cg::run_iterations(size_t iteration_count) const {
  if (!persistent_kernel_) return launch_steps(iteration_count);
  persistent_kernel_->reset_progress();
  for (cl_uint first_iteration = 0;
       first_iteration <= (is_launched_per_iteration_ ? iteration_count : 0); ++first_iteration) {
    matrix_.launch_with_buffers(*persistent_kernel_, x_, z_, r_, p_, rhos_, partial_rhos_,
                                partial_norms_, history_, first_iteration,
                                static_cast<cl_uint>(iteration_count));
  }
}

void Cg::launch_steps(size_t iteration_count) const {
  const clu::Buffer<cl_double>& partial_products = matrix_.get_partial_products();
  const clu::Buffer<cl_double>& partial_dots = matrix_.get_partial_dots();
  const size_t step_count = rhos_.size();
  begin_outer_iteration_(x_, z_, r_, partial_norms_, partial_rhos_, history_, cl_uint{0});
  for (cl_uint iteration = 0; iteration < iteration_count; ++iteration) {
    for (cl_uint step = 0; step < step_count; ++step) {
      device_communicator_.allreduce_partial_sums(partial_rhos_);
      update_search_direction_(p_, r_, partial_rhos_, rhos_, step);
      matrix_.multiply(p_, step % 2 == 1);
      device_communicator_.allreduce_partial_sums(partial_dots);
      update_solution_and_residual_(z_, r_, p_, partial_products, partial_dots, rhos_,
                                    partial_rhos_, step);
    }
    matrix_.multiply(z_, step_count % 2 == 1);
    compute_norms_(x_, z_, partial_products, partial_norms_);
    device_communicator_.allreduce_partial_sums(partial_norms_, CG_NORM_COUNT);
    // This also stores the results of the iteration, so it follows the last one too.
    begin_outer_iteration_(x_, z_, r_, partial_norms_, partial_rhos_, history_, iteration + 1);
  }
}

VerificationResult Cg::verify() {
  if (persistent_kernel_) persistent_kernel_->require_no_timeout();
  const cl_double2 last = history_.read().back();
  VerificationResult verification{
      {{"zeta", last.s[0]}, {"residual_norm", last.s[1]}, {"nonzeros", nonzero_count_}}, {}};
  verification.check(problem_, "zeta");
  return verification;
}

const BenchmarkDescriptor& get_descriptor() {
  using Kind = Parameter::Kind;
  static const BenchmarkDescriptor cg{"CG",
                                      "an eigenvalue of a sparse matrix by conjugate gradients",
                                      {{"n", Kind::integer, 1, 1e9},
                                       {"nonzer", Kind::integer, 1, 256},
                                       {"iterations", Kind::integer, 1, 1e5},
                                       {"shift", Kind::real, -1e9, 1e9}},
                                      summarize,
                                      create<Cg>};
  return cg;
}

}  // namespace npb::cg
