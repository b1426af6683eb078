#include "MZ/zone_fields.hpp"

#include <utility>

#include "MZ/face_plan.hpp"
#include "common/cfd/flop_counts.hpp"
#include "common/cfd/flow_field.hpp"
#include "common/cfd/residual_config.hpp"

namespace npb::mz {

std::array<double, 3> compute_inverse_spacing(const Problem& problem, ZoneConvention convention) {
  const std::array<double, 3> grid = problem.parameters.at("grid");
  const std::array<double, 2> zone_counts = problem.parameters.at("zones");
  const auto compute_along = [&](size_t axis) {
    return convention == ZoneConvention::adi ? (grid.at(axis) - 1) / zone_counts.at(axis)
                                             : grid.at(axis) / zone_counts.at(axis) - 1;
  };
  return {compute_along(0), compute_along(1), grid[2] - 1};
}

ZoneFields::ZoneFields(const BenchmarkEnvironment& environment, ZoneLayout zone_layout,
                       ZoneConvention convention, bool can_read_adjacent_zones)
    : layout(std::move(zone_layout)),
      defines(cfd::make_physics_defines(environment.problem,
                                        compute_inverse_spacing(environment.problem, convention)) +
              layout.make_defines()),
      problem_(environment.problem),
      device_communicator_(environment.device_communicator),
      dt_(problem_.parameters.at("dt")),
      can_read_adjacent_zones_(can_read_adjacent_zones) {
  clu::Context& context = environment.context;
  const size_t zone_count = layout.zones.size();
  state = context.declare_buffer<cl_double>("state", layout.get_field_size());
  forcing = context.declare_buffer<cl_double>("forcing", layout.get_field_size());
  work = context.declare_buffer<cl_double>("work", layout.get_field_size());
  zone_table = context.declare_buffer<ZoneEntry>("zone table", zone_count);

  // Enough work-groups to hide the latency of these streaming kernels.
  constexpr size_t groups_per_compute_unit = 8;
  groups_per_zone =
      ceil_div(groups_per_compute_unit * environment.device.compute_unit_count, zone_count);
  const size_t group_count = groups_per_zone * zone_count;
  partial_sums_ =
      context.declare_buffer<cl_double>("sums of squares", COMPONENT_COUNT * group_count);
  norms_ = context.declare_buffer<cl_double>("norms", COMPONENT_COUNT);
  program = &context.declare_program(
      "MZ/kernels/zone_fields.cl", {environment.get_default_work_group_size()},
      defines + clu::Defines{{"ZONE_COUNT", zone_count},
                             {"GROUPS_PER_ZONE", groups_per_zone},
                             {"SPANS_UNIT_CUBE", convention == ZoneConvention::ssor},
                             {"ERROR_HAS_BOUNDARY", convention == ZoneConvention::adi}});
  initialize_state_ = program->declare_kernel("initialize_state", group_count);
  constexpr size_t square_sum_flops =
      size_t{2} * COMPONENT_COUNT;  // a multiply-add for each component
  sum_squares_ = program->declare_kernel("sum_squares", group_count,
                                         {cfd::field_bytes_per_point * layout.get_point_count(),
                                          square_sum_flops * layout.get_point_count()});
  finish_norms_ = program->declare_kernel("finish_norms", COMPONENT_COUNT,
                                          {partial_sums_.size_bytes(), partial_sums_.size()});
  declare_residual(environment);
}

void ZoneFields::declare_residual(const BenchmarkEnvironment& environment) {
  clu::Context& context = environment.context;
  const size_t shift_count = can_read_adjacent_zones_ ? FACE_COUNT * layout.zones.size() : 0;
  face_shifts_ = context.declare_buffer<FaceShift>("face shifts", shift_count);
  zero_face_shifts_ = context.declare_buffer<FaceShift>("zero face shifts", shift_count);

  const cfd::ResidualConfig config =
      cfd::configure_residual(make_unsplit_inputs(environment), layout.make_bounding_layout());
  clu::Program& residual_program =
      context.declare_program(config.path, config.work_group,
                              defines + config.defines +
                                  clu::Defines{{"GROUPS_PER_ZONE", config.group_count},
                                               {"READS_ADJACENT_ZONES", can_read_adjacent_zones_}});
  const auto get_work = [&](const cfd::FieldLayout& zone) {
    return ZoneKernel::ZoneWork{
        environment.variant == Variant::cpu ? zone.planes.count : config.count_gpu_groups(zone)};
  };
  const ZoneKernel::Specification specification{"compute_residual", get_work, cfd::residual_flops};
  residual_kernels_.reserve(layout.sets.size());
  for (const ZoneSet& set : layout.sets)
    residual_kernels_.emplace_back(context, residual_program, specification, layout, set,
                                   zone_table);
}

void ZoneFields::reset() const {
  std::vector<ZoneEntry> entries(layout.zones.size());
  std::ranges::transform(layout.zones, entries.begin(), &LocalZone::make_entry);
  zone_table.write(entries);
  if (can_read_adjacent_zones_) face_shifts_.write(make_face_shifts(layout));
  for (const ZoneKernel& kernel : residual_kernels_) kernel.upload_tasks();

  // The forcing term is the residual that the exact solution has without one.
  work.fill(0);
  initialize_state_(state, cl_uint{false}, zone_table);
  for (const ZoneKernel& kernel : residual_kernels_)
    kernel(state, work, forcing, 1.0, zero_face_shifts_);
  initialize_state_(state, cl_uint{true}, zone_table);
}

void ZoneFields::compute_residual() const {
  for (size_t set_index = 0; set_index < layout.sets.size(); ++set_index)
    compute_residual(set_index, false);
}

void ZoneFields::compute_residual(size_t set_index, bool reads_adjacent_zones) const {
  residual_kernels_[set_index](state, forcing, work, dt_,
                               reads_adjacent_zones ? face_shifts_ : zero_face_shifts_);
}

void ZoneFields::compute_norms(const clu::Buffer<cl_double>& field, bool subtract_exact,
                               double scale) const {
  sum_squares_(field, partial_sums_, cl_uint{subtract_exact}, zone_table);
  finish_norms_(partial_sums_, norms_, scale, zone_table);
  device_communicator_.allreduce_sum(norms_);
}

VerificationResult ZoneFields::verify() const {
  VerificationResult verification{{{"residual_norms", norms_.read()}}, {}};
  compute_norms(state, true, 1);
  verification.results["error_norms"] = norms_.read();
  for (const char* key : {"residual_norms", "error_norms"}) verification.check(problem_, key);
  return verification;
}

}  // namespace npb::mz
