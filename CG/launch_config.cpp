#include "CG/launch_config.hpp"

#include <algorithm>
#include <set>

#include "CG/panel_planner.hpp"
#include "common/core/phased_kernel.hpp"

namespace npb::cg {
namespace {

constexpr TunableInfo blocks_per_panel_tunable{
    "blocks_per_panel",
    "The number of column blocks that one launch of the matrix-vector product multiplies. More "
    "blocks make each segment of the vector smaller, but each block costs a pass over the rows.",
    "blocks"};
constexpr TunableInfo blocks_per_group_tunable{
    "blocks_per_group",
    "The number of column blocks that one work-group multiplies in turn. More blocks leave fewer "
    "partial products to add, and more copies of the vector to load."};
constexpr TunableInfo slice_height_tunable{
    "slice_height",
    "The number of rows in a slice of the matrix (C in SELL-C-sigma), which is the SIMD width of "
    "the matrix-vector product.",
    "height"};
constexpr TunableInfo spmv_group_tunable{
    "spmv_work_group_size", "The work-group size of the matrix-vector product.", "group"};
constexpr TunableInfo spmv_occupancy_tunable{
    "spmv_groups_per_compute_unit",
    "The number of resident work-groups of the matrix-vector product on a compute unit. It sets "
    "the number of work-groups and the register limit.",
    "groups_per_unit"};
constexpr TunableInfo spmv_batch_tunable{
    "spmv_steps_per_batch",
    "The number of pairs of matrix entries that a work-item loads before it uses any of them.",
    "batch"};
constexpr TunableInfo vector_group_tunable{
    "vector_work_group_size", "The work-group size of the vector updates and inner products.",
    "vector_group"};

/// The widest block whose column indices fit into 16 bits.
constexpr size_t max_16_bit_block_width = pow2(16);

/// Decomposes the rows, and groups the parts into at most `max_panel_count` panels.
void decompose_matrix(const LaunchInputs& inputs, size_t max_panel_count, MatrixLayout& layout) {
  const size_t part_index = inputs.decomposition.get_part_index();
  layout.rows_by_part = inputs.decomposition.split("n", layout.n);
  layout.rows = layout.rows_by_part[part_index];
  const size_t part_count = layout.rows_by_part.size();
  const size_t panel_count = std::clamp<size_t>(max_panel_count, 1, part_count);
  layout.panels.reserve(panel_count);
  for (size_t panel = 0; panel < panel_count; ++panel) {
    const size_t first_part = panel * part_count / panel_count;
    const size_t end_part = (panel + 1) * part_count / panel_count;
    const size_t first_column = layout.rows_by_part[first_part].first;
    layout.panels.push_back(
        {{first_part, end_part - first_part},
         {first_column, layout.rows_by_part[end_part - 1].end() - first_column}});
  }
  const auto local_panel = std::ranges::find_if(
      layout.panels, [&](const ColumnPanel& panel) { return panel.parts.contains(part_index); });
  std::rotate(layout.panels.begin(), local_panel, layout.panels.end());
}

MatrixLayout make_undivided_layout(const Problem& problem, size_t slice_height,
                                   size_t entries_per_load) {
  MatrixLayout layout;
  layout.n = problem.get_count("n");
  layout.nonzer = problem.get_count("nonzer");
  layout.slice_height = slice_height;
  layout.entries_per_load = entries_per_load;
  return layout;
}

/// The most blocks that a panel should have. With fewer entries per row and block, blocking costs
/// more than it saves.
size_t get_break_even_block_count(const MatrixLayout& layout) {
  constexpr size_t break_even_row_length = 4;
  return std::max<size_t>(
      1, layout.get_mean_row_length() / (break_even_row_length * layout.panels.size()));
}

/// Divides each panel into blocks. With too few, the kernel needs 32-bit indices or reads x from
/// global memory.
void choose_blocks(Tuning& tuning, size_t preferred_count, MatrixLayout& layout) {
  const std::set<size_t> candidates{
      1, 2, 4, 8, 16, 32, ceil_div(2 * preferred_count, 3), preferred_count, 2 * preferred_count};
  layout.blocks_per_panel = tuning.choose(
      blocks_per_panel_tunable, {candidates.begin(), candidates.end()}, preferred_count,
      [&](size_t count) { return count <= layout.get_max_panel_width(); });
  layout.column_index_bits = layout.get_max_block_width() <= max_16_bit_block_width ? 16 : 32;
}

/// Divides the rows into windows, equally many for each work-group. Returns the number of
/// work-groups that share a block: `max_group_count`, unless there are fewer slices.
size_t divide_into_windows(size_t max_window_height, size_t max_group_count, MatrixLayout& layout) {
  const size_t row_count = layout.rows.count;
  const size_t group_count =
      std::clamp<size_t>(max_group_count, 1, ceil_div(row_count, layout.slice_height));
  layout.window_count = round_up(ceil_div(row_count, max_window_height), group_count);
  layout.window_height = round_up(ceil_div(row_count, layout.window_count), layout.slice_height);
  return group_count;
}

bool choose_persistent_kernel(const LaunchInputs& inputs, bool is_supported, bool is_preferred) {
  return inputs.tuning.choose(persistent_kernel_tunable, {0, 1}, is_preferred ? 1 : 0,
                              [&](size_t value) {
                                return value == 0 || (is_supported && allows_phased_kernel(inputs));
                              }) == 1;
}

LaunchConfig configure_cpu_launch(const LaunchInputs& inputs) {
  // Each block costs a pass over the rows, so a row should have this many entries in each block.
  constexpr size_t min_entries_per_block = 24;
  // A segment of x of this many columns (32 KiB) fits into the L1 cache.
  constexpr size_t cached_block_width = 4096;
  // The row sums of a window are scattered, and also stay in the L1 cache (16 KiB).
  constexpr size_t max_window_height = 2048;
  // Fewer rows do not amortize the start of another thread.
  constexpr size_t min_rows_per_vector_group = 4096;
  // Fewer entries take less time than synchronizing with another core.
  constexpr size_t min_entries_per_group = 8192;
  // Beyond this, a product takes milliseconds, so separate launches are kept for their profile.
  constexpr size_t max_persistent_entries_per_core = pow2(22);

  const size_t core_count = inputs.device.compute_unit_count;
  MatrixLayout layout = make_undivided_layout(
      inputs.problem, inputs.tuning.choose(slice_height_tunable, {4, 8, 16}, 8), 1);
  const size_t max_block_count = layout.get_mean_row_length() / min_entries_per_block;
  decompose_matrix(inputs, max_block_count, layout);

  const size_t panel_width = layout.get_max_panel_width();
  const size_t min_count = ceil_div(panel_width, max_16_bit_block_width);
  const size_t target_count =
      std::min(ceil_div(panel_width, cached_block_width), max_block_count / layout.panels.size());
  choose_blocks(
      inputs.tuning,
      min_count > get_break_even_block_count(layout) ? 1 : std::max(min_count, target_count),
      layout);
  layout.blocks_per_group = layout.blocks_per_panel;
  const size_t entry_count = layout.rows.count * layout.get_mean_row_length();
  const size_t group_count = divide_into_windows(
      max_window_height, std::clamp<size_t>(entry_count / min_entries_per_group, 1, core_count),
      layout);
  const bool is_persistent =
      choose_persistent_kernel(inputs, inputs.device.architecture.has_clang_builtins,
                               entry_count / core_count <= max_persistent_entries_per_core);
  const size_t vector_group_count =
      is_persistent
          ? group_count
          : std::clamp<size_t>(layout.rows.count / min_rows_per_vector_group, 1, core_count);
  LaunchConfig config{
      layout, {"CG/kernels/spmv_cpu.cl", {1, 1}, group_count, 0, {}}, {1, vector_group_count}};
  if (is_persistent) config.persistent = {"CG/kernels/persistent_cpu.cl", false};
  return config;
}

/// The work-group size of the persistent kernel. Its barriers and reductions take longer with more
/// work-items, and these sizes are the fastest on an H200 for the classes S, W and A.
size_t get_persistent_work_group_size(size_t entries_per_compute_unit) {
  constexpr size_t max_entries_for_128 = 2048;
  constexpr size_t max_entries_for_512 = 32768;
  if (entries_per_compute_unit <= max_entries_for_128) return 128;
  return entries_per_compute_unit <= max_entries_for_512 ? 512 : 1024;
}

/// The numbers of blocks into which the GPU variant may divide a panel.
IndexRange get_gpu_block_counts(const MatrixLayout& layout) {
  return {1, std::min(get_break_even_block_count(layout), layout.get_max_panel_width())};
}

/// One large work-group gets the widest blocks, if it can take most of a compute unit's local
/// memory or reads x from that unit's cache. Otherwise several small ones hide each other's
/// barriers.
clu::WorkGroupConfig get_preferred_spmv_work_group(const clu::Device& device,
                                                   const MatrixLayout& layout) {
  const clu::WorkGroupConfig large_group{1024, 1};
  const clu::WorkGroupConfig small_groups{256, 4};
  const size_t size_per_unit = device.architecture.local_memory_per_compute_unit;
  if (size_per_unit != 0 && device.local_memory_size > size_per_unit / 2) return large_group;
  const PanelDivision division =
      PanelPlanner(device, small_groups, layout).find_best_division(get_gpu_block_counts(layout));
  return division.is_x_block_local || device.max_work_group_size < large_group.size ? small_groups
                                                                                    : large_group;
}

VectorConfig configure_gpu_vectors(const LaunchInputs& inputs, size_t row_count) {
  // Every work-group adds the partial sums of all the others, so their number is kept small.
  constexpr size_t max_groups_per_compute_unit = 3;
  const size_t size = inputs.choose_work_group_size(vector_group_tunable, 512);
  return {size, std::min(ceil_div(row_count, size),
                         max_groups_per_compute_unit * inputs.device.compute_unit_count)};
}

/// Sets the blocks and the windows of `layout`.
PanelDivision divide_panels(const LaunchInputs& inputs, clu::WorkGroupConfig work_group,
                            MatrixLayout& layout) {
  const PanelPlanner planner(inputs.device, work_group, layout);
  choose_blocks(inputs.tuning, planner.find_best_division(get_gpu_block_counts(layout)).block_count,
                layout);
  const size_t block_count = layout.blocks_per_panel;
  std::vector<size_t> divisors;
  for (size_t divisor = 1; divisor <= block_count; ++divisor) {
    if (block_count % divisor == 0) divisors.push_back(divisor);
  }
  layout.blocks_per_group =
      inputs.tuning.choose(blocks_per_group_tunable, divisors,
                           planner.find_best_division({block_count, 1}).blocks_per_group);
  const PanelDivision division = planner.make_division(block_count, layout.blocks_per_group);
  layout.window_count = division.window_count;
  layout.window_height =
      round_up(ceil_div(layout.rows.count, layout.window_count), layout.slice_height);
  return division;
}

LaunchConfig configure_gpu_launch(const LaunchInputs& inputs) {
  // Each panel costs a pass over the rows, so a row should have this many entries in each panel.
  constexpr size_t min_entries_per_panel = 12;
  // A work-item loads a double2.
  constexpr size_t entries_per_load = 2;
  // A larger matrix does not fit the L2 cache, and then separate launches are faster.
  constexpr size_t max_persistent_entry_count = pow2(23);

  const clu::Device& device = inputs.device;
  MatrixLayout layout =
      make_undivided_layout(inputs.problem, device.architecture.simd_width, entries_per_load);
  decompose_matrix(inputs, layout.get_mean_row_length() / min_entries_per_panel, layout);
  const size_t entry_count = layout.n * layout.get_mean_row_length();
  const bool prefers_persistent = device.architecture.supports_grid_barrier &&
                                  allows_phased_kernel(inputs) &&
                                  entry_count <= max_persistent_entry_count;
  const clu::WorkGroupConfig preferred =
      prefers_persistent ? clu::WorkGroupConfig{get_persistent_work_group_size(
                                                    entry_count / device.compute_unit_count),
                                                1}
                         : get_preferred_spmv_work_group(device, layout);
  const clu::WorkGroupConfig work_group{
      inputs.choose_work_group_size(spmv_group_tunable, preferred.size),
      inputs.tuning.choose(spmv_occupancy_tunable, {1, 2, 4, 8},
                           preferred.groups_per_compute_unit)};
  layout.slice_height = std::min(layout.slice_height, work_group.size);
  const PanelDivision division = divide_panels(inputs, work_group, layout);
  const size_t group_count = division.get_group_count();
  const size_t local_buffer_size =
      layout.window_height +
      std::max(division.is_x_block_local ? layout.get_max_block_width() : 0, work_group.size);
  const SpmvConfig spmv{
      "CG/kernels/spmv_gpu.cl",
      work_group,
      group_count,
      local_buffer_size * sizeof(cl_double),
      {{"STEPS_PER_BATCH", inputs.tuning.choose(spmv_batch_tunable, {2, 3, 4, 6, 8}, 4)},
       {"IS_X_BLOCK_LOCAL", division.is_x_block_local},
       {"LOCAL_BUFFER_SIZE", local_buffer_size}}};

  // The grid barrier needs all the work-groups resident. Clang's fences let a CPU device test it.
  const bool is_supported =
      (device.architecture.supports_grid_barrier || device.architecture.has_clang_builtins) &&
      division.is_x_block_local && group_count <= device.compute_unit_count;
  if (choose_persistent_kernel(inputs, is_supported, prefers_persistent))
    return {layout,
            spmv,
            {work_group.size, group_count},
            PersistentConfig{"CG/kernels/persistent_gpu.cl", true}};
  return {layout, spmv, configure_gpu_vectors(inputs, layout.rows.count)};
}

}  // namespace

LaunchConfig configure_launch(const LaunchInputs& inputs) {
  return inputs.select_variant(configure_cpu_launch, configure_gpu_launch, inputs);
}

}  // namespace npb::cg
