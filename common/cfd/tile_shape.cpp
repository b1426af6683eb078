#include "common/cfd/tile_shape.hpp"

#include <set>

namespace npb::cfd {
namespace {

constexpr TunableInfo lines_per_group_tunable{
    "lines_per_group", "The number of lines that a work-group solves together.", "lines"};
constexpr TunableInfo side_count_tunable{
    "side_count",
    "With 2, a line is eliminated from both ends at once, which halves its chain of dependent "
    "operations. With 1, it is eliminated from one end."};
constexpr TunableInfo segment_length_tunable{
    "segment_length",
    "The number of points of each side of a line that the loading warps move while the solving "
    "warps process the previous ones. With 0, the work-group loads a complete chunk and then "
    "solves it.",
    "piece"};
constexpr TunableInfo chunk_length_tunable{"chunk_length",
                                           "The number of points of each side of a line that are "
                                           "in local memory at once. If a side is longer, all "
                                           "its chunks but the last are eliminated twice.",
                                           "chunk"};

/// The bytes of local memory that each of `resident_group_count` work-groups can have. The local
/// memory of a compute unit must be known.
size_t get_local_memory_per_group(const clu::Device& device, size_t resident_group_count) {
  const clu::Architecture& architecture = device.architecture;
  return std::min(architecture.local_memory_per_compute_unit / resident_group_count -
                      architecture.reserved_local_memory_per_group,
                  device.local_memory_size);
}

/// Two sides double the solvers. That helps only where a compute unit has too few of them.
bool prefers_two_sides(const LaunchInputs& inputs, const FieldLayout& layout,
                       const LineSolver& solver, const Triple& line_counts) {
  const clu::Device& device = inputs.device;
  const LineSolver::GpuPreferences& gpu = solver.gpu;
  // Without warp specialization, a small grid has too few lines.
  if (gpu.segment_length == 0) {
    return 2 * std::ranges::max(line_counts) <=
           gpu.lines_per_group * gpu.groups_per_compute_unit * device.compute_unit_count;
  }
  // With it, long lines leave room for few work-groups. A line that needs several chunks gains
  // nothing, since both halves would be eliminated twice.
  const TileShape shape{device.architecture,   layout, solver, {2, 2, 2}, 2 * gpu.lines_per_group,
                        gpu.segment_length / 2};
  return std::ranges::max(layout.interior) > gpu.min_chunk_length &&
         device.architecture.local_memory_per_compute_unit != 0 &&
         shape.get_max_bytes(shape.get_max_column_length()) <=
             get_local_memory_per_group(device, gpu.groups_per_compute_unit);
}

/// The longest chunk with which `resident_group_count` work-groups fit a compute unit, but at least
/// min_chunk_length for the sides together. It is shorter only if that lets a second work-group be
/// resident, without which a compute unit is idle during every load.
size_t find_max_chunk_length(const clu::Device& device, const TileShape& shape,
                             size_t resident_group_count) {
  const clu::Architecture& architecture = device.architecture;
  size_t length = shape.solver.gpu.min_chunk_length / shape.side_counts[0];
  if (architecture.local_memory_per_compute_unit == 0) return length;
  constexpr size_t shortest_length = 2;
  while (resident_group_count > 1 && length > shortest_length &&
         2 * shape.get_max_bytes(length) > architecture.local_memory_per_compute_unit)
    length /= 2;
  const size_t available_bytes = get_local_memory_per_group(device, resident_group_count);
  const size_t increment = shape.segment_length == 0 ? length : shape.segment_length;
  while (length < shape.get_max_column_length() &&
         shape.get_max_bytes(length + increment) <= available_bytes)
    length += increment;
  return length;
}

}  // namespace

TileShape choose_tile_shape(const LaunchInputs& inputs, const FieldLayout& layout,
                            const LineSolver& solver, const Triple& line_counts) {
  // With fewer lines, the accesses along y and z coalesce poorly, so a shorter chunk is preferable.
  constexpr size_t min_preferred_line_count = 8;
  const size_t side_count = inputs.tuning.choose(
      side_count_tunable, {1, 2}, prefers_two_sides(inputs, layout, solver, line_counts) ? 2 : 1);
  const clu::Device& device = inputs.device;
  const size_t simd_width = device.architecture.simd_width;
  const auto fills_over_half_a_warp = [&](size_t column_count) {
    return 2 * column_count * solver.sizes.systems_per_line > simd_width;
  };
  const size_t min_column_count = min_preferred_line_count * side_count;
  TileShape shape{device.architecture,
                  layout,
                  solver,
                  {side_count, side_count, inputs.decomposition.is_distributed() ? 1 : side_count},
                  std::max(solver.gpu.lines_per_group, min_column_count),
                  solver.gpu.segment_length};
  while (!fills_over_half_a_warp(shape.column_count)) shape.column_count *= 2;
  while (shape.column_count > min_column_count && fills_over_half_a_warp(shape.column_count / 2) &&
         shape.get_max_bytes(solver.gpu.min_chunk_length / side_count) > device.local_memory_size)
    shape.column_count /= 2;
  shape.column_count =
      side_count * inputs.tuning.choose(lines_per_group_tunable, list_powers_of_two(2, 64),
                                        shape.column_count / side_count, [&](size_t count) {
                                          return side_count * count *
                                                     solver.sizes.systems_per_line <=
                                                 device.max_work_group_size;
                                        });
  if (solver.gpu.segment_length != 0) {
    const bool fits_loader_warp = shape.get_solver_item_count() + device.architecture.simd_width <=
                                  device.max_work_group_size;
    shape.segment_length = inputs.tuning.choose(
        segment_length_tunable, {0, 2, 4, 8, 16, 32}, solver.gpu.segment_length / side_count,
        [&](size_t length) { return length == 0 || fits_loader_warp; });
  }
  return shape;
}

size_t choose_chunk_length(const LaunchInputs& inputs, const TileShape& shape,
                           const Triple& line_counts) {
  const clu::Device& device = inputs.device;
  const size_t max_column_length = shape.get_max_column_length();
  const size_t groups_per_compute_unit =
      ceil_div(std::ranges::max(line_counts) * shape.side_counts[0],
               shape.column_count * device.compute_unit_count);
  // A one-sided solve is faster with short chunks, unless a work-group has a compute unit to
  // itself.
  const size_t target_occupancy =
      shape.side_counts[0] == 1 && groups_per_compute_unit > 1
          ? shape.solver.gpu.groups_per_compute_unit
          : std::min(shape.solver.gpu.groups_per_compute_unit, groups_per_compute_unit);
  const size_t length_at_target_occupancy = find_max_chunk_length(device, shape, target_occupancy);
  const size_t length_at_higher_occupancy =
      find_max_chunk_length(device, shape, target_occupancy + 1);
  // If most of a line is eliminated twice anyway, a shorter chunk adds little work, and one more
  // work-group hides more of the latency of the warp-specialized pipeline.
  const bool prefers_occupancy =
      shape.segment_length != 0 && max_column_length > 2 * length_at_target_occupancy;

  std::set<size_t> candidates{length_at_target_occupancy, length_at_higher_occupancy};
  for (const size_t length : list_powers_of_two(2, std::bit_ceil(max_column_length)))
    candidates.insert(length);
  return inputs.tuning.choose(
      chunk_length_tunable, {candidates.begin(), candidates.end()},
      prefers_occupancy ? length_at_higher_occupancy : length_at_target_occupancy,
      [&](size_t length) { return shape.get_max_bytes(length) <= device.local_memory_size; });
}

}  // namespace npb::cfd
