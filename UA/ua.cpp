#include "UA/ua.hpp"

#include <numeric>

#include "UA/basis.hpp"
#include "UA/kernel_costs.hpp"

namespace npb::ua {

Ua::Ua(const BenchmarkEnvironment& environment)
    : problem_(environment.problem),
      context_(environment.context),
      parameters_(problem_),
      config_(configure_launch(environment)) {
  declare_buffers();
  declare_kernels();
}

void Ua::declare_buffers() {
  const MeshCapacity& capacity = config_.capacity;
  const auto declare_doubles = [&](const std::string& name, size_t count) {
    return context_.declare_buffer<cl_double>(name, count);
  };
  const auto declare_indices = [&](const std::string& name, size_t count) {
    return context_.declare_buffer<cl_uint>(name, count);
  };
  const size_t element_count = round_up(capacity.element_count, config_.get_batch_size());
  cells_ = context_.declare_buffer<ua_cell>("cells", element_count);
  coarse_elements_ =
      context_.declare_buffer<ua_coarse_element>("coarse elements", capacity.coarse_count);
  rows_ = context_.declare_buffer<ua_mortar_row>("mortar rows", capacity.row_count);
  octree_ = declare_indices("octree", 8 * capacity.split_cell_count);
  entity_unknowns_ = declare_indices("unknowns of the entities", UA_ENTITY_COUNT * element_count);
  origins_ = declare_indices("origins of the elements", element_count);
  merged_children_ = declare_indices("children of the merged cells", octree_.size());

  field_ = declare_doubles("temperature", UA_NODES_PER_ELEMENT * element_count);
  // During an adaptation, this buffer is the field of the transfer's sources.
  const size_t source_count =
      round_up(capacity.element_count + capacity.split_cell_count, config_.get_batch_size());
  contributions_ = declare_doubles(
      "contributions", std::max(capacity.contribution_count, UA_NODES_PER_ELEMENT * source_count));
  u_ = declare_doubles("vector u", capacity.vector_length);
  z_ = declare_doubles("vector z", capacity.vector_length);
  p_ = declare_doubles("vector p", capacity.vector_length);
  diagonal_ = declare_doubles("diagonal", capacity.vector_length);
  weights_ = declare_doubles("sums of the weights", capacity.vector_length);
  rhos_ = declare_doubles("rho of each iteration", parameters_.cg_iteration_count);
  gammas_ = declare_doubles("gamma of each iteration", parameters_.cg_iteration_count);
  partial_rhos_ = declare_doubles("partial sums of rho", config_.vectors.group_count);
  partial_dots_ = declare_doubles("partial sums of p . q", config_.diffusion.group_count);
  partial_integrals_ = declare_doubles("partial integrals", config_.adaptation.group_count);
}

void Ua::declare_kernels() {
  // The parameters of the problem are arguments, so all problems share these programs.
  const clu::Defines defines =
      make_basis_defines() + clu::Defines{{"SLOT_COUNT", config_.slot_count},
                                          {"LANE_COUNT", config_.lane_count},
                                          {"PREFETCHES_BATCHES", config_.prefetches_batches},
                                          {"DIFFUSIVITY", parameters_.diffusivity},
                                          {"VELOCITY", parameters_.velocity}};
  const auto declare_program =
      [&](const std::string& path, const ProgramConfig& config,
          std::initializer_list<std::pair<clu::Kernel*, const char*>> kernels) {
        clu::Program& program = context_.declare_program(path, config.work_group, defines);
        for (const auto& [kernel, name] : kernels)
          *kernel = program.declare_kernel(name, config.group_count);
      };
  declare_program("UA/kernels/convection.cl", config_.convection, {{&convect_, "convect"}});
  declare_program("UA/kernels/diffusion.cl", config_.diffusion,
                  {{&compute_residual_, "compute_residual"},
                   {&multiply_direction_, "multiply_direction"},
                   {&expand_solution_, "expand_solution"},
                   {&scatter_weights_, "scatter_weights"},
                   {&scatter_diagonal_, "scatter_diagonal"}});
  declare_program("UA/kernels/vectors.cl", config_.vectors,
                  {{&average_temperature_, "average_temperature"},
                   {&precondition_residual_, "precondition_residual"},
                   {&update_vectors_, "update_vectors"},
                   {&assemble_divisors_, "assemble_divisors"}});
  declare_program("UA/kernels/adaptation.cl", config_.adaptation,
                  {{&merge_cells_, "merge_cells"},
                   {&transfer_field_, "transfer_field"},
                   {&number_unknowns_, "number_unknowns"},
                   {&integrate_field_, "integrate_field"}});
}

Source Ua::get_source(size_t elapsed_step_count) const {
  return {parameters_.get_source_center(static_cast<double>(elapsed_step_count)),
          parameters_.source_radius};
}

void Ua::upload_mesh(Mesh mesh, const TransferPlan& plan) {
  mesh_ = std::move(mesh);
  const auto costs = compute_kernel_costs(mesh_, plan, parameters_.cg_iteration_count);
  for (clu::Program& program : context_.get_programs()) {
    for (clu::Kernel::State& kernel : program.get_kernels()) {
      if (const auto cost = costs.find(kernel.name); cost != costs.end())
        kernel.cost = cost->second;
    }
  }
  octree_.write(mesh_.octree);
  cells_.write(mesh_.cells);
  coarse_elements_.write(mesh_.coarse_elements);
  origins_.write(plan.origins);
  merged_children_.write(plan.merged_children);
}

void Ua::build_operators() const {
  number_unknowns_(mesh_.sizes, cells_, coarse_elements_, octree_, entity_unknowns_, rows_,
                   contributions_);
  launch_on_elements(scatter_weights_, contributions_);
  assemble_divisors_(mesh_.sizes, contributions_, weights_);
  launch_on_elements(scatter_diagonal_, contributions_, parameters_.time_step);
  assemble_divisors_(mesh_.sizes, contributions_, diagonal_);
}

void Ua::advance(size_t elapsed_step_count) {
  const double time_step = parameters_.time_step;
  const Source source = get_source(elapsed_step_count);
  launch_on_elements(convect_, u_, field_, contributions_, cl_uint{is_field_current_}, time_step,
                     source.center[0], source.center[1], source.center[2], source.radius);
  is_field_current_ = false;
  average_temperature_(mesh_.sizes, contributions_, weights_, u_);
  launch_on_elements(compute_residual_, u_, field_, contributions_, time_step);
  precondition_residual_(mesh_.sizes, contributions_, diagonal_, z_, partial_rhos_);
  const auto iteration_count = static_cast<cl_uint>(parameters_.cg_iteration_count);
  for (cl_uint iteration = 0; iteration < iteration_count; ++iteration) {
    // The first iteration has no previous direction. It multiplies z by 0 instead.
    launch_on_elements(multiply_direction_, z_, iteration == 0 ? z_ : p_, contributions_,
                       partial_rhos_, static_cast<cl_uint>(partial_rhos_.size()), rhos_,
                       partial_dots_, iteration, time_step);
    update_vectors_(mesh_.sizes, contributions_, diagonal_, u_, z_, p_, partial_dots_,
                    static_cast<cl_uint>(partial_dots_.size()), rhos_, gammas_, partial_rhos_,
                    iteration, iteration_count);
  }
}

void Ua::update_field() {
  if (!is_field_current_) launch_on_elements(expand_solution_, u_, field_);
  is_field_current_ = true;
}

void Ua::adapt(const Source& source) {
  launch_on_elements(expand_solution_, u_, contributions_);
  // The device works through its queue while the host builds the mesh. The upload waits for it.
  context_.get_queue().flush();
  Mesh new_mesh = build_mesh(parameters_.finest_level, source);
  const TransferPlan plan = plan_transfer(mesh_, new_mesh);
  const cl_uint old_element_count = mesh_.sizes.element_count;
  upload_mesh(std::move(new_mesh), plan);
  for (const IndexRange& pass : plan.passes) {
    merge_cells_(merged_children_, contributions_, old_element_count,
                 static_cast<cl_uint>(pass.first), static_cast<cl_uint>(pass.count));
  }
  transfer_field_(mesh_.sizes, cells_, origins_, contributions_, field_);
  is_field_current_ = true;
  build_operators();
}

double Ua::integrate_field() {
  update_field();
  integrate_field_(mesh_.sizes, cells_, field_, partial_integrals_);
  const std::vector<double> partial_integrals = partial_integrals_.read();
  return std::accumulate(partial_integrals.begin(), partial_integrals.end(), 0.0);
}

void Ua::reset() {
  upload_mesh(build_mesh(parameters_.finest_level, get_source(0)), {});
  build_operators();
  field_.fill(0);
  is_field_current_ = is_reset_ = true;
  element_step_count_ = 0;
}

void Ua::warm_up() {
  is_reset_ = false;
  advance(0);
  // This launches the kernels of an adaptation, and computes no mesh but the first.
  adapt(get_source(0));
}

void Ua::run() {
  // The steps are only meaningful on the meshes that follow the source from its start.
  if (!is_reset_) reset();
  is_reset_ = false;
  for (size_t step = 1; step <= parameters_.step_count; ++step) {
    advance(step - 1);
    if (step % parameters_.adaptation_interval == 0 && step < parameters_.step_count)
      adapt(get_source(step));
    element_step_count_ += mesh_.cells.size();
  }
  update_field();
}

VerificationResult Ua::verify() {
  VerificationResult verification{
      {{"temperature_integral", integrate_field()}, {"elements", mesh_.cells.size()}}, {}};
  verification.check(problem_, "temperature_integral");
  verification.operation_count = parameters_.count_operations(element_step_count_);
  return verification;
}

}  // namespace npb::ua
