#include "common/cfd/lines_cpu_config.hpp"

namespace npb::cfd {

PlaneSharing configure_plane_sharing(const LaunchInputs& inputs, const FieldLayout& layout) {
  // A smaller plane takes less time than the two further launches.
  constexpr size_t min_shared_plane_size = 4096;
  // A shared plane leaves the cache before its solve along y, so a small gain is not worth it.
  constexpr double min_gain = 1.05;
  const size_t worker_count = inputs.device.compute_unit_count;
  const auto [nx, ny, nz] = layout.interior;
  const size_t remainder = nz % worker_count;
  const size_t batch_count = std::min(layout.x_block_count, ceil_div(ny, layout.x_block_width));
  const auto make_sharing = [&, plane_count = nz](size_t piece_count) {
    // In batches of lines, of which a plane has batch_count.
    const size_t duration =
        plane_count / worker_count * batch_count +
        ceil_div(remainder * piece_count, worker_count) * ceil_div(batch_count, piece_count);
    return PlaneSharing{piece_count == 1 ? 0 : remainder, piece_count,
                        static_cast<double>(plane_count * batch_count) /
                            static_cast<double>(worker_count * duration)};
  };
  PlaneSharing best = make_sharing(1);
  for (size_t count = 2; count <= batch_count && nx * ny >= min_shared_plane_size; ++count) {
    if (make_sharing(count).utilization > min_gain * best.utilization) best = make_sharing(count);
  }
  return best;
}

CpuLinesConfig configure_cpu_lines(const LaunchInputs& inputs, const FieldLayout& layout,
                                   const LineSolver& solver) {
  // The loop body has all the systems of a line, so it is already long.
  constexpr size_t max_unroll_factor = 2;
  const size_t group_count = inputs.device.compute_unit_count;
  const size_t padded_x = layout.x_block_count * layout.x_block_width;
  const size_t max_line_length = std::max({padded_x, layout.interior[1], layout.interior[2]});
  // These two are in SIMD vectors. The kernel has a diagram, and checks both.
  const size_t scratch_size =
      max_line_length * (solver.sizes.values_per_point + size_t{2} * COMPONENT_COUNT);
  const size_t z_factors_size = layout.interior[2] * solver.sizes.values_per_point;
  return {.path = solver.path_prefix + "_cpu.cl",
          .group_count = group_count,
          .scratch_size = group_count * scratch_size * layout.x_block_width,
          .saved_size_per_row = padded_x * z_factors_size,
          .defines = {{"LANE_COUNT", layout.x_block_width},
                      {"MAX_LINE_LENGTH", max_line_length},
                      {"SCRATCH_SIZE", scratch_size},
                      {"Z_FACTORS_SIZE", z_factors_size},
                      {"UNROLL_FACTOR", std::min(solver.unroll_factor, max_unroll_factor)},
                      {"BOUNDARY_PITCH", get_boundary_pitch(layout)}}};
}

}  // namespace npb::cfd
