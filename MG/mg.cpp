#include "MG/mg.hpp"

#include "MG/kernel_costs.hpp"

namespace npb::mg {
namespace {

ProblemSummary summarize(const Problem& problem) {
  const size_t n = problem.get_count("n");
  const size_t cycle_count = problem.get_count("iterations");
  // NPB's operation count.
  constexpr double operations_per_point = 58;
  // A converged residual is the rounding error of a stencil whose terms are of order 1.
  constexpr double residual_noise = 2e-15;
  return {format_grid_size(n, n, n),
          cycle_count,
          operations_per_point * static_cast<double>(cycle_count) * static_cast<double>(n * n * n),
          "floating point",
          {{"residual_norm", residual_noise}, {"residual_max_abs", residual_noise}}};
}

/// NASA's mg.input states the size twice, and allows sides that this implementation does not.
Assignments convert_input_values(const Json& values) {
  const size_t level_count = values.at("levels");
  const size_t side = pow2(level_count);
  if (values.at("sides") != Json{side, side, side}) {
    throw Error(ExitStatus::bad_input, "{} levels require three sides of {}, not {}", level_count,
                side, format_parameter_value(values.at("sides")));
  }
  return {{"n", std::to_string(side)}, {"iterations", values.at("iterations").dump()}};
}

}  // namespace

Mg::Mg(const BenchmarkEnvironment& environment, const LaunchConfig& config)
    : problem_(environment.problem),
      communicator_(environment.communicator),
      device_communicator_(environment.device_communicator) {
  declare_cycle_kernels(environment, config);
  clu::Context& context = environment.context;
  const LevelConfig& finest = config.levels.back();
  back_buffer_ = context.declare_segmented_buffer<cl_double>("solution", finest.get_field_size());
  for (clu::Buffer<cl_double2>& buffer : partial_norms_)
    buffer = context.declare_buffer<cl_double2>("partial norms", finest.restriction.group_count);
  norms_ = context.declare_buffer<cl_double2>("norms", norm_count);

  const ExtremeSearchConfig search = configure_extreme_search(environment);
  extremes_ = context.declare_buffer<Sample>("extreme samples", search.capacity);
  extreme_count_ = context.declare_buffer<cl_uint>("extreme count", 1);
  clu::Program& program = context.declare_program(
      "MG/kernels/mg_common.cl", {environment.get_default_work_group_size()},
      {{"SEED", problem_.class_data.at("seed").get<size_t>()},
       clu::make_origin_define("FIRST_POINT", finest.planes.first * finest.get_plane_size()),
       {"POINT_COUNT", finest.planes.count * finest.get_plane_size()},
       {"SAMPLE_THRESHOLD", search.sample_threshold},
       {"EXTREME_CAPACITY", search.capacity}});
  find_extremes_ = program.declare_kernel("find_extremes", search.group_count);
  find_extremes_.set_canonicalizer([extremes = extremes_](clu::LaunchOutputs& outputs) {
    std::ranges::sort(outputs.get_elements<Sample>(extremes));
  });
  reduce_norms_ = program.declare_kernel(
      "reduce_norms", 1, {partial_norms_[0].size_bytes(), partial_norms_[0].size()});
}

void Mg::declare_cycle_kernels(const BenchmarkEnvironment& environment,
                               const LaunchConfig& config) {
  clu::Context& context = environment.context;
  const LevelProgram program = declare_level_program(environment, config);
  if (!config.is_persistent) {
    levels_ = declare_levels(context, program, config);
    return;
  }
  const LevelConfig& finest = levels_.emplace_back(context, config.levels.back()).config;
  const size_t task_count = finest.restriction.group_count;
  const clu::Kernel kernel = program.program->declare_kernel(
      "run_cycles", task_count, get_run_cost(finest.n, problem_.get_count("iterations")));
  persistent_cycles_ = {
      PhasedKernel(context, kernel, task_count, persistent_kernel_tunable),
      context.declare_buffer<cl_double>("coarse levels", config.coarse_levels_size),
      program.ring_buffers.value()};
}

std::vector<Mg::Sample> Mg::find_extreme_samples() {
  extreme_count_.fill(0);
  find_extremes_(extremes_, extreme_count_);
  const size_t local_count = std::min<size_t>(extreme_count_.read()[0], extremes_.size());
  std::vector<Sample> samples;
  for (const auto& part_samples : communicator_.allgather(extremes_.read(0, local_count)))
    samples.insert(samples.end(), part_samples.begin(), part_samples.end());
  std::ranges::sort(samples);
  return samples;
}

void Mg::generate_rhs() {
  const Level& finest = levels_.back();
  const LevelConfig& config = finest.config;
  finest.rhs.fill(0);
  const auto write_point = [&](size_t point_index, double value) {
    if (!config.planes.contains(point_index / config.get_plane_size())) return;
    const ptrdiff_t origin = config.is_distributed ? config.get_origin() : 0;
    finest.rhs.write({value}, point_index - origin * config.get_plane_size());
  };
  const std::vector<Sample> samples = find_extreme_samples();
  // Only a faulty kernel finds too few samples, and then verification fails.
  const size_t count_per_sign =
      std::min(problem_.class_data.at("charges_per_sign").get<size_t>(), samples.size() / 2);
  for (size_t i = 0; i < count_per_sign; ++i) {
    write_point(samples[i][1], -1);
    write_point(samples[samples.size() - 1 - i][1], 1);
  }
  finest.enqueue_halo_sends(device_communicator_, finest.rhs);
  finest.receive_halos(device_communicator_, finest.rhs);
}

void Mg::reset() {
  levels_.back().solution.fill(0);
  // These bytes are NaNs, so a result that is never written fails verification.
  norms_.fill(0xff);
  for (const clu::Buffer<cl_double2>& buffer : partial_norms_) buffer.fill(0xff);
  generate_rhs();
}

void Mg::warm_up() {
  // The last cycle ends with another kernel than the others.
  run_cycles(2);
  if (persistent_cycles_) persistent_cycles_->kernel.require_no_timeout();
}

LevelBuffers Mg::get_level_buffers(size_t level_index, NormIndex norm_index) const {
  const Level& level = levels_[level_index];
  const Level& coarse = levels_[level_index - 1];
  const bool is_finest = level_index + 1 == levels_.size();
  return {.u = levels_.back().solution,
          .rhs = level.rhs,
          .coarse_solution = coarse.solution,
          .coarse_rhs = coarse.rhs,
          .result = is_finest ? back_buffer_ : level.solution,
          .partial_norms = partial_norms_.at(norm_index)};
}

void Mg::exchange_rhs(size_t level_index) const {
  const Level& level = levels_[level_index];
  level.enqueue_halo_sends(device_communicator_, level.rhs);
  level.receive_halos(device_communicator_, level.rhs);
  if (!level.config.is_distributed && levels_[level_index + 1].config.is_distributed)
    device_communicator_.allgather(level.rhs, level.config.slabs, level.config.get_plane_size());
}

void Mg::prolong_and_smooth(size_t level_index) const {
  const Level& level = levels_[level_index];
  const LevelBuffers buffers = get_level_buffers(level_index);
  for (const LevelKernel& kernel : level.prolongations) kernel.launch(buffers);
  level.enqueue_halo_sends(device_communicator_, buffers.result);
  if (level.overlapped_prolongation) level.overlapped_prolongation->launch(buffers);
  level.receive_halos(device_communicator_, buffers.result);
}

void Mg::finish_cycle(bool is_last) {
  const size_t finest_index = levels_.size() - 1;
  Level& finest = levels_.back();
  if (const auto& fused = finest.fused_kernels) {
    (is_last ? fused->with_norms : fused->without_norms).launch(get_level_buffers(finest_index));
    std::swap(finest.solution, back_buffer_);
    return;
  }
  prolong_and_smooth(finest_index);
  std::swap(finest.solution, back_buffer_);
  (is_last ? finest.restriction_with_norms : finest.restriction)
      .launch(get_level_buffers(finest_index));
}

void Mg::launch_cycles(size_t cycle_count) {
  const size_t finest_index = levels_.size() - 1;
  levels_.back().restriction_with_norms.launch(get_level_buffers(finest_index, initial_norms));
  for (size_t cycle = 0; cycle < cycle_count; ++cycle) {
    exchange_rhs(finest_index - 1);
    for (size_t index = finest_index - 1; index >= 2; --index) {
      levels_[index].restriction.launch(get_level_buffers(index));
      exchange_rhs(index - 1);
    }
    for (size_t index = 1; index < finest_index; ++index) prolong_and_smooth(index);
    finish_cycle(cycle + 1 == cycle_count);
  }
}

void Mg::launch_persistent_cycles(const PersistentCycles& cycles, size_t cycle_count) const {
  const Level& finest = levels_.back();
  cycles.kernel.reset_progress();
  cycles.kernel(finest.solution, back_buffer_, finest.rhs, cycles.coarse_levels,
                partial_norms_[initial_norms], partial_norms_[final_norms], cycles.ring_buffers,
                static_cast<cl_uint>(cycle_count));
}

void Mg::run_cycles(size_t cycle_count) {
  if (persistent_cycles_) {
    launch_persistent_cycles(*persistent_cycles_, cycle_count);
  } else {
    launch_cycles(cycle_count);
  }
  for (const cl_uint index : {initial_norms, final_norms})
    reduce_norms_(partial_norms_.at(index), norms_,
                  static_cast<cl_uint>(partial_norms_.at(index).size()), index);
  device_communicator_.flush_sends();
  norms_by_part_ = communicator_.allgather(norms_.read());
}

VerificationResult Mg::verify() {
  if (persistent_cycles_) persistent_cycles_->kernel.require_no_timeout();
  double initial_square_sum = 0;
  double final_square_sum = 0;
  double max_abs = 0;
  for (const std::vector<cl_double2>& norms : norms_by_part_) {
    initial_square_sum += norms[initial_norms].s[0];
    final_square_sum += norms[final_norms].s[0];
    max_abs = std::max(max_abs, norms[final_norms].s[1]);
  }
  const double point_count = std::pow(problem_.get_count("n"), 3);
  VerificationResult verification{
      {{"initial_residual_norm", std::sqrt(initial_square_sum / point_count)},
       {"residual_norm", std::sqrt(final_square_sum / point_count)},
       {"residual_max_abs", max_abs}},
      {}};
  verification.check(problem_, "residual_norm");
  return verification;
}

const BenchmarkDescriptor& get_descriptor() {
  using Kind = Parameter::Kind;
  static const BenchmarkDescriptor mg{
      "MG",
      "multigrid V-cycles on a Poisson problem",
      {{"n", Kind::power_of_two, 4, 16384}, {"iterations", Kind::integer, 1, 1e6}},
      summarize,
      create<Mg>,
      {.records = {{0, {"levels"}}, {0, {"sides"}}, {0, {"iterations"}}},
       .file_parameters = {{"levels", Kind::integer, 2, 14},
                           {"sides", Kind::power_of_two, 4, 16384, 3}},
       .convert = convert_input_values}};
  return mg;
}

}  // namespace npb::mg
