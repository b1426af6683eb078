#include "common/core/part_validation.hpp"

#include <set>

#include "common/core/collectives.hpp"
#include "common/support/system_info.hpp"

namespace npb {
namespace {

/// Equal for parts that allocate from the same memory.
Json identify_memory(const clu::Device& device) {
  if (device.uses_host_memory) return {get_host_name()};
  if (!device.uuid.empty()) return {get_host_name(), device.uuid};
  // A launcher that binds a GPU to each rank makes it index 0 for all of them, and a PCI address
  // may lack its domain.
  Json identity{get_host_name(),
                device.pci_address.empty() ? Json(device.index) : Json(device.pci_address)};
  for (const char* variable : {"CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                               "ZE_AFFINITY_MASK", "SLURM_STEP_GPUS"}) {
    identity.push_back(get_environment_variable(variable));
  }
  return identity;
}

}  // namespace

void validate_across_parts(BenchmarkInstance& instance) {
  const Json memory = identify_memory(instance.context.get_device());
  const size_t local_bytes = instance.context.get_allocated_size();
  std::set<std::string> names;
  size_t total_bytes = 0;
  for (const Json& other : allgather_json(
           instance.part.communicator,
           {{"memory", memory}, {"bytes", local_bytes}, {"names", instance.tuning.get_names()}})) {
    if (other.at("memory") == memory) total_bytes += other.at("bytes").get<size_t>();
    names.merge(other.at("names").get<std::set<std::string>>());
  }
  instance.tuning.require_known_overrides({names.begin(), names.end()});
  instance.context.require_fit(total_bytes - local_bytes);
}

}  // namespace npb
