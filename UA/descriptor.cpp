// The parameters of UA, and the rules for a valid problem.

#include <algorithm>
#include <cmath>

#include "UA/basis.hpp"
#include "UA/ua.hpp"

namespace npb::ua {
namespace {

constexpr ua_cell unit_cube{};

/// Whether the source is positive at a node of `cell` that is not on the boundary.
bool heats_cell(const Source& source, const ua_cell& cell) {
  if (!source.touches(cell)) return false;
  double distance_squared = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    double distance = INFINITY;
    for (const double node : get_basis_nodes()) {
      const double x =
          std::ldexp(cell.position[axis] + (node + 1) / 2, -static_cast<int>(cell.level));
      if (0 < x && x < 1) distance = std::min(distance, std::abs(x - source.center[axis]));
    }
    distance_squared += distance * distance;
  }
  return distance_squared < source.radius * source.radius;
}

bool heats_node_in_first_step(const Parameters& parameters) {
  // A ball whose radius is the side of an element contains a node. A smaller one has a small mesh.
  const double radius = parameters.source_radius;
  if (radius * static_cast<double>(pow2(parameters.finest_level)) >= 1) return true;
  const Source start{parameters.source_start, radius};
  if (!start.touches(unit_cube)) return false;
  return std::ranges::any_of(
      build_mesh(parameters.finest_level, start).cells, [&](const ua_cell& cell) {
        const auto heats_at = [&](double stage_time) {
          return heats_cell({parameters.get_source_center(stage_time), radius}, cell);
        };
        return heats_at(0) || heats_at(0.5) || heats_at(1);
      });
}

void require_valid_problem(const Parameters& parameters) {
  if (!heats_node_in_first_step(parameters)) {
    throw Error(ExitStatus::bad_input,
                "the source must heat a node in step 1, and with source_radius={} and "
                "refinement_levels={} it reaches none; increase one of them",
                parameters.source_radius, parameters.finest_level);
  }
  // The source moves along a straight line, so it does not return once it has left.
  const size_t interval = parameters.adaptation_interval;
  const size_t last_step = (parameters.step_count - 1) / interval * interval;
  const Source last_source{parameters.get_source_center(static_cast<double>(last_step)),
                           parameters.source_radius};
  if (!last_source.touches(unit_cube)) {
    throw Error(ExitStatus::bad_input,
                "the source must touch the cube at every adaptation, and with iterations={} and "
                "adapt_interval={} it is outside after step {}; choose fewer iterations",
                parameters.step_count, interval, last_step);
  }
}

ProblemSummary summarize(const Problem& problem) {
  const Parameters parameters(problem);
  require_valid_problem(parameters);
  // The operation count depends on every mesh. It is known for a class, and verify() has a run's.
  return {std::to_string(parameters.finest_level), parameters.step_count,
          parameters.count_operations(problem.class_data.value("element_steps", size_t{0})),
          "coll. point advanced"};
}

}  // namespace

const BenchmarkDescriptor& get_descriptor() {
  using Kind = Parameter::Kind;
  static const BenchmarkDescriptor ua{"UA",
                                      "heat transfer on an adaptive unstructured mesh",
                                      {{"refinement_levels", Kind::integer, 1, UA_MAX_LEVEL},
                                       {"iterations", Kind::integer, 1, 1e6},
                                       {"adapt_interval", Kind::integer, 1, 1e6},
                                       {"cg_iterations", Kind::integer, 0, 1e4},
                                       {"source_radius", Kind::real, 0, 1e3}},
                                      summarize,
                                      create<Ua>,
                                      {.records = {{0, {"adapt_interval"}},
                                                   {0, {"iterations"}},
                                                   {0, {"cg_iterations"}},
                                                   {0, {"source_radius"}}}}};
  return ua;
}

}  // namespace npb::ua
