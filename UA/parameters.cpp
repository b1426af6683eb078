#include "UA/parameters.hpp"

#include "UA/kernels/mesh_layout.h"
#include "common/support/arithmetic.hpp"

namespace npb::ua {

Parameters::Parameters(const Problem& problem)
    : finest_level(problem.get_count("refinement_levels")),
      step_count(problem.get_count("iterations")),
      adaptation_interval(problem.get_count("adapt_interval")),
      cg_iteration_count(problem.get_count("cg_iterations")),
      source_radius(problem.parameters.at("source_radius")),
      time_step(problem.class_data.at("dt_factor").get<double>() /
                static_cast<double>(pow2(finest_level))),
      velocity(problem.class_data.at("velocity")),
      diffusivity(problem.class_data.at("diffusivity")) {
  for (size_t axis = 0; axis < source_start.size(); ++axis) {
    const Json& fraction = problem.class_data.at("source_start").at(axis);
    source_start[axis] = fraction.at(0).get<double>() / fraction.at(1).get<double>();
  }
}

Point Parameters::get_source_center(double elapsed_step_count) const {
  Point center = source_start;
  for (double& coordinate : center) coordinate += velocity * (elapsed_step_count * time_step);
  return center;
}

double Parameters::count_operations(size_t element_step_count) const {
  return static_cast<double>(UA_NODES_PER_ELEMENT * (cg_iteration_count + 1)) *
         static_cast<double>(element_step_count);
}

}  // namespace npb::ua
