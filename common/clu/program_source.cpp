#include "common/clu/program_source.hpp"

#include <climits>
#include "common/support/arithmetic.hpp"
#include "common/support/strings.hpp"

namespace npb::clu {
namespace {

/// The polls after which a wait for another work-group times out. On a GPU they take a fraction of
/// a second, which a watchdog allows. On a CPU they take up to a minute, since threads are
/// preempted.
size_t get_max_poll_count(const Device& device) {
  return device.uses_host_memory ? pow2(31) : pow2(18);
}

/// Makes each origin among `defines` read a dimension of the global offset, and returns the offset.
/// Its type stays int. A larger value stays a constant, since drivers may keep an offset in 32
/// bits.
LaunchOrigin move_origins_to_launch(Defines& defines) {
  LaunchOrigin offset{};
  size_t count = 0;
  for (Define& define : defines) {
    if (!define.origin || define.origin->second >= INT_MAX) continue;
    // The offset is never zero, for which a driver may compile a further, specialized kernel.
    offset.at(count++) = define.origin->second + 1;
    define.line =
        fmt::format("#define {} ((int)get_global_offset({}) - 1)\n", define.origin->first, count);
  }
  return offset;
}

}  // namespace

ProgramSource make_program_source(const ProgramSpecification& specification, const Device& device,
                                  const BuildSettings& settings, Sources& sources) {
  const WorkGroupConfig work_group = specification.work_group;
  const Architecture& architecture = device.architecture;
  const InstructionSet instruction_set = architecture.instruction_set;
  // The other programs stay in OpenCL C 1.2, whose pointers are private by default.
  const bool uses_sub_groups =
      !device.sub_group_language.empty() && work_group.size > 1 &&
      contains(sources.assemble(specification.path, {}), "get_sub_group_id");
  const std::string language = uses_sub_groups ? device.sub_group_language : base_language;
  const std::string register_option =
      make_register_option(architecture, work_group.size, work_group.groups_per_compute_unit);

  const Defines features{
      {"WORK_GROUP_SIZE", work_group.size},
      {"HAS_OPTIMIZER", device.quirks.enable_optimization},
      {"HAS_FUSED_MULTIPLY_ADD", device.quirks.has_fused_multiply_add},
      {"KEEPS_STORES_TO_COPIED_STRUCTS", device.quirks.keeps_stores_to_copied_structs},
      {"HAS_SUB_GROUPS", uses_sub_groups},
      {"HAS_PTX", instruction_set == InstructionSet::ptx},
      {"HAS_REGISTER_CAP", instruction_set == InstructionSet::ptx && !register_option.empty()},
      {"HAS_AMDGCN_BUILTINS", instruction_set == InstructionSet::amdgcn},
      {"HAS_CLANG_BUILTINS", architecture.has_clang_builtins},
      {"HAS_COHERENT_VOLATILE", architecture.has_coherent_volatile_access},
      {"REQUIRED_SUB_GROUP_SIZE",
       instruction_set == InstructionSet::xe_hpc ? architecture.simd_width : 0},
      {"MAX_POLL_COUNT", get_max_poll_count(device)}};

  std::vector<std::string> options{
      "-cl-std=" + language, language == base_language ? "" : "-cl-uniform-work-group-size",
      // Without it, PoCL prints warnings about the ABI of wide vectors. The tests check the
      // kernels.
      settings.prints_log ? "" : "-w", device.quirks.enable_optimization ? "" : "-cl-opt-disable",
      register_option, settings.extra_options};
  std::erase(options, "");
  Defines defines = features + specification.defines;
  const LaunchOrigin origin =
      settings.passes_origins_at_launch ? move_origins_to_launch(defines) : LaunchOrigin{};
  return {specification.path, sources.assemble(specification.path, defines),
          fmt::format("{}", fmt::join(options, " ")), origin};
}

}  // namespace npb::clu
