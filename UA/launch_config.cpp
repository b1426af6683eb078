#include "UA/launch_config.hpp"

#include <algorithm>

#include "common/support/error.hpp"

namespace npb::ua {
namespace {

constexpr TunableInfo groups_per_core_tunable{
    "groups_per_core",
    "The number of work-groups for each core. More of them even out the load, and each costs the "
    "start of a task."};
constexpr TunableInfo element_group_tunable{
    "element_work_group_size",
    "The work-group size of convection and diffusion. An element takes 25 work-items, so this also "
    "sets the number of elements in local memory."};
constexpr TunableInfo convection_occupancy_tunable{
    "convection_groups_per_compute_unit",
    "The number of resident work-groups of convection on a compute unit. It sets the number of "
    "work-groups and the register limit."};
constexpr TunableInfo diffusion_occupancy_tunable{
    "diffusion_groups_per_compute_unit",
    "The number of resident work-groups of the diffusion operator on a compute unit. It sets the "
    "number of work-groups and the register limit."};
constexpr TunableInfo vector_group_tunable{
    "vector_work_group_size", "The work-group size of the vector updates and inner products."};
constexpr TunableInfo vector_occupancy_tunable{
    "vector_groups_per_compute_unit",
    "The number of resident work-groups of the vector updates on a compute unit. It sets the "
    "number of work-groups and the register limit."};

constexpr TunableInfo prefetch_tunable{
    "prefetch",
    "With 1, a work-group prefetches the indices and the unknowns of its next elements and, on a "
    "CPU, the entries that it is about to write."};

constexpr size_t local_bytes_per_element =
    UA_LOCAL_ARRAY_COUNT * UA_NODES_PER_ELEMENT * sizeof(cl_double);

/// The elements that fit into local memory beside the scratch array of a reduction.
size_t count_fitting_elements(const clu::Device& device, size_t work_group_size) {
  return (device.local_memory_size - work_group_size * sizeof(cl_double)) / local_bytes_per_element;
}

LaunchConfig configure_cpu_launch(const LaunchInputs& inputs, const MeshCapacity& capacity) {
  // Fewer elements do not amortize the start of another thread.
  constexpr size_t min_elements_per_group = 128;
  const size_t lane_count = inputs.choose_lane_count(count_fitting_elements(inputs.device, 1));
  const size_t groups_per_core = inputs.tuning.choose(groups_per_core_tunable, {1, 2, 4, 8}, 1);
  const ProgramConfig program{
      {1},
      std::clamp<size_t>(capacity.element_count / min_elements_per_group, 1,
                         groups_per_core * inputs.device.compute_unit_count)};
  return {capacity, 1, lane_count, program, program, program, program};
}

LaunchConfig configure_gpu_launch(const LaunchInputs& inputs, const MeshCapacity& capacity) {
  // The resident work-items of a compute unit. With 64 Ki registers, each has 128, 80 and 64,
  // with which ptxas spills none.
  constexpr size_t convection_item_count = 512;
  constexpr size_t diffusion_item_count = 768;
  constexpr size_t vector_item_count = 1024;
  // Each section of a vector needs a work-group of its own.
  constexpr size_t min_vector_group_count = 4;

  const clu::Device& device = inputs.device;
  const auto configure_program = [&](const TunableInfo& tunable, size_t work_group_size,
                                     size_t preferred_occupancy, size_t max_group_count) {
    const size_t occupancy =
        inputs.tuning.choose(tunable, {1, 2, 3, 4, 5, 6, 8, 12, 16}, preferred_occupancy);
    return ProgramConfig{{work_group_size, occupancy},
                         std::min(occupancy * device.compute_unit_count, max_group_count)};
  };

  LaunchConfig config{};
  config.capacity = capacity;
  config.lane_count = 1;
  const size_t size = inputs.choose_work_group_size(element_group_tunable, 256);
  config.slot_count = std::max<size_t>(
      std::min(size / UA_COLUMNS_PER_ELEMENT, count_fitting_elements(device, size)), 1);
  config.diffusion.work_group.size = size;
  const size_t max_occupancy =
      std::max(device.architecture.local_memory_per_compute_unit, device.local_memory_size) /
      (config.get_local_memory_size() + device.architecture.reserved_local_memory_per_group);
  const size_t batch_count = ceil_div(capacity.element_count, config.slot_count);
  config.convection =
      configure_program(convection_occupancy_tunable, size,
                        std::min(convection_item_count / size, max_occupancy), batch_count);
  config.diffusion =
      configure_program(diffusion_occupancy_tunable, size,
                        std::min(diffusion_item_count / size, max_occupancy), batch_count);

  const size_t vector_size = inputs.choose_work_group_size(vector_group_tunable, 512);
  config.vectors =
      configure_program(vector_occupancy_tunable, vector_size, vector_item_count / vector_size,
                        ceil_div(capacity.vector_length, vector_size));
  config.vectors.group_count = std::max(config.vectors.group_count, min_vector_group_count);

  constexpr size_t adaptation_groups_per_compute_unit = 8;
  const size_t adaptation_size = inputs.get_default_work_group_size();
  config.adaptation = {
      {adaptation_size},
      std::min(adaptation_groups_per_compute_unit * device.compute_unit_count,
               ceil_div(capacity.element_count * UA_ENTITY_COUNT, adaptation_size))};
  return config;
}

}  // namespace

size_t LaunchConfig::get_local_memory_size() const {
  return get_batch_size() * local_bytes_per_element + diffusion.work_group.size * sizeof(cl_double);
}

LaunchConfig configure_launch(const LaunchInputs& inputs) {
  if (inputs.decomposition.is_distributed()) {
    throw Error(ExitStatus::bad_input,
                "UA runs on one device and cannot be split into {} parts; choose one device, one "
                "part and one rank",
                inputs.decomposition.get_part_count());
  }
  const Parameters parameters(inputs.problem);
  LaunchConfig config = inputs.select_variant(
      configure_cpu_launch, configure_gpu_launch, inputs,
      compute_mesh_capacity(parameters.finest_level, parameters.source_radius));
  config.prefetches_batches = inputs.tuning.choose(prefetch_tunable, {0, 1}, 1) == 1;
  return config;
}

}  // namespace npb::ua
