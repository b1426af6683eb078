#pragma once

#include <array>
#include <cstddef>

#include "common/core/problem.hpp"

namespace npb::ua {

using Point = std::array<double, 3>;

/// The parameters and the constants of a problem.
struct Parameters {
  explicit Parameters(const Problem& problem);

  /// The center of the source after `elapsed_step_count` time steps, which may be a fraction.
  [[nodiscard]] Point get_source_center(double elapsed_step_count) const;

  /// NPB's operation count, from the sum of the element counts at the ends of the steps.
  [[nodiscard]] double count_operations(size_t element_step_count) const;

  size_t finest_level;
  size_t step_count;
  size_t adaptation_interval;
  size_t cg_iteration_count;
  double source_radius;
  double time_step;
  double velocity;  ///< along each axis
  double diffusivity;
  Point source_start{};
};

}  // namespace npb::ua
