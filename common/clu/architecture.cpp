#include "common/clu/architecture.hpp"

#include <algorithm>

#include <string>

#include "common/support/arithmetic.hpp"

#include <fmt/format.h>

namespace npb::clu {
namespace {

constexpr size_t kibibyte = 1024;

constexpr std::string_view nvidia_platform = "NVIDIA";
constexpr std::string_view amd_platform = "AMD Accelerated Parallel Processing";
constexpr std::string_view pocl_platform = "Portable Computing Language";
constexpr std::string_view intel_platform = "Intel";
constexpr std::string_view rusticl_platform = "rusticl";
constexpr std::string_view oclgrind_platform = "Oclgrind";

Architecture find_nvidia_architecture(unsigned compute_capability) {
  const auto make_entry = [](std::string_view name, bool has_fast_fp64, size_t local_kibibytes,
                             size_t max_static_kibibytes = 0) {
    return Architecture{.name = name,
                        .instruction_set = InstructionSet::ptx,
                        .local_memory_per_compute_unit = local_kibibytes * kibibyte,
                        .reserved_local_memory_per_group = kibibyte,
                        .max_static_local_memory = max_static_kibibytes * kibibyte,
                        .registers_per_compute_unit = 65536,
                        .has_fast_fp64 = has_fast_fp64,
                        .has_coherent_volatile_access = true};
  };
  // Only Hopper has been measured. Its driver reports 48 KiB, but a static array may have 220 KiB.
  if (compute_capability / 10 == 9) {
    Architecture hopper = make_entry("NVIDIA Hopper", true, 228, 220);
    hopper.supports_grid_barrier = true;
    return hopper;
  }
  if (compute_capability / 10 == 10) return make_entry("NVIDIA Blackwell", true, 228);
  if (compute_capability == 80) return make_entry("NVIDIA A100", true, 164);
  return make_entry("other NVIDIA", false, compute_capability > 80 ? 100 : 64);
}

/// `target` is an instruction set with its features, such as "gfx90a:sramecc+:xnack-".
Architecture find_amd_architecture(std::string_view target) {
  const auto make_entry = [](std::string_view name, bool has_fast_fp64, size_t wavefront_size,
                             size_t local_kibibytes, size_t registers_per_lane) {
    constexpr size_t simds_per_compute_unit = 4;
    return Architecture{
        .name = name,
        .instruction_set = InstructionSet::amdgcn,
        .simd_width = wavefront_size,
        // The driver reports its preferred size, 256.
        .max_work_group_size = 1024,
        .local_memory_per_compute_unit = local_kibibytes * kibibyte,
        .registers_per_compute_unit = simds_per_compute_unit * wavefront_size * registers_per_lane,
        .has_fast_fp64 = has_fast_fp64};
  };
  // The compute units that the driver reports for RDNA are work-group processors.
  if (target.starts_with("gfx1")) return make_entry("AMD RDNA", false, 32, 128, 1024);
  if (target.starts_with("gfx95")) return make_entry("AMD CDNA 4", true, 64, 160, 512);
  if (target.starts_with("gfx90a") || target.starts_with("gfx94"))
    return make_entry("AMD CDNA 2 or 3", true, 64, 64, 512);
  if (target.starts_with("gfx908")) return make_entry("AMD CDNA", true, 64, 64, 256);
  return target.starts_with("gfx") ? make_entry("AMD GCN", false, 64, 64, 256) : Architecture{};
}

// Intel's PCI device IDs have a prefix for each family.
bool is_xe_hpc(unsigned device_id) { return device_id >> 8 == 0x0b; }
bool is_arc_a_series(unsigned device_id) {
  return device_id >> 8 == 0x56 || device_id >> 4 == 0x4f8;
}
bool is_xe2(unsigned device_id) { return device_id >> 8 == 0xe2 || device_id >> 8 == 0x64; }

Architecture find_intel_architecture(unsigned device_id) {
  const auto make_entry = [](std::string_view name, InstructionSet instruction_set,
                             bool has_fast_fp64) {
    return Architecture{.name = name,
                        .instruction_set = instruction_set,
                        .simd_width = 16,
                        .local_memory_per_compute_unit = 128 * kibibyte,
                        .registers_per_compute_unit = 131072,
                        .has_scarce_registers = true,
                        .has_fast_fp64 = has_fast_fp64};
  };
  if (is_xe_hpc(device_id)) return make_entry("Intel Xe-HPC", InstructionSet::xe_hpc, true);
  if (is_xe2(device_id)) return make_entry("Intel Arc (Xe2)", InstructionSet::xe_hpc, false);
  if (is_arc_a_series(device_id))
    return make_entry("Intel Arc (Xe-HPG)", InstructionSet::generic, false);
  return {.name = "other Intel", .simd_width = 16, .has_scarce_registers = true};
}

}  // namespace

Architecture find_architecture(const DeviceIdentity& identity) {
  const std::string& platform = identity.platform;
  if (identity.is_cpu) {
    if (!platform.starts_with(pocl_platform) && !platform.starts_with(intel_platform)) return {};
    // These runtimes compile with Clang.
    return {.name = "CPU", .has_coherent_volatile_access = true, .has_clang_builtins = true};
  }
  if (platform.starts_with(nvidia_platform)) return find_nvidia_architecture(identity.model_number);
  if (platform.starts_with(amd_platform)) return find_amd_architecture(identity.name);
  if (platform.starts_with(intel_platform)) return find_intel_architecture(identity.model_number);
  return {};
}

DriverQuirks find_driver_quirks(const DeviceIdentity& identity) {
  const std::string& platform = identity.platform;
  DriverQuirks quirks;
  if (platform.starts_with(nvidia_platform)) {
    // It has a cache of its own.
    quirks.needs_binary_cache = false;
    // It reports 256 for every kernel, and runs whatever size the kernel requires.
    quirks.reports_kernel_limit = false;
    // It reports a quarter of the memory, and allocates any buffer that fits.
    quirks.reports_buffer_limit = false;
  } else if (platform.starts_with(pocl_platform)) {
    // It has a cache of its own, and takes seconds to return a binary.
    quirks.needs_binary_cache = quirks.returns_binaries_quickly = false;
    // It reaches a GPU only through the vendor's own compiler and runtime.
    quirks.is_second_choice = !identity.is_cpu;
    // A build deletes its cache entry before it writes it, while another build may be reading it.
    quirks.needs_build_lock = true;
  } else if (platform.starts_with(oclgrind_platform)) {
    // It takes build options from its environment, which a cache key does not cover.
    quirks.needs_binary_cache = false;
    // It cannot interpret the intrinsic that inlining a restrict parameter produces, and it
    // miscomputes optimized kernels that compare vectors.
    quirks.enable_optimization = false;
    // The kernels of different contexts take their work-groups from one counter.
    quirks.is_thread_safe = false;
  } else if (platform.starts_with(rusticl_platform)) {
    // Mesa has a cache of its own.
    quirks.needs_binary_cache = false;
    // The architecture table has no entry for its GPUs, and PoCL is much faster on a CPU.
    quirks.is_second_choice = true;
    // Its dead-store elimination does not count the copy of a struct as a read. The fault is in the
    // front end that all its devices share. tests/kernel/kernels/driver_faults.cl reproduces it.
    quirks.keeps_stores_to_copied_structs = false;
    if (identity.name.starts_with("llvmpipe")) {
      // It multiplies and then adds, which that file also shows.
      quirks.has_fused_multiply_add = false;
      // It has a vector width of 1, and vectorizes across the work-items of a group.
      quirks.emulates_gpu = true;
    }
  }
  return quirks;
}

std::string_view find_fp64_setting(const DeviceIdentity& identity) {
  if (identity.platform.starts_with(rusticl_platform)) return "RUSTICL_FEATURES=fp64";
  if (identity.is_cpu || !identity.platform.starts_with(intel_platform)) return "";
  return is_arc_a_series(identity.model_number)
             ? "NEO_FP64_EMULATION=1"
             : "OverrideDefaultFP64Settings=1 IGC_EnableDPEmulation=1";
}

size_t compute_register_limit(const Architecture& architecture, size_t work_group_size,
                              size_t groups_per_compute_unit) {
  // An NVIDIA multiprocessor divides its warps and its registers between four schedulers.
  constexpr size_t scheduler_count = 4;
  constexpr size_t allocation_unit = 8;
  constexpr size_t min_register_count = 32;
  constexpr size_t max_register_count = 255;
  const size_t warps_per_scheduler =
      ceil_div(ceil_div(work_group_size, architecture.simd_width) * groups_per_compute_unit,
               scheduler_count);
  const size_t register_count = architecture.registers_per_compute_unit / scheduler_count /
                                architecture.simd_width / warps_per_scheduler;
  return std::clamp(register_count / allocation_unit * allocation_unit, min_register_count,
                    max_register_count);
}

std::string make_register_option(const Architecture& architecture, size_t work_group_size,
                                 size_t groups_per_compute_unit) {
  constexpr size_t xe_hpc_large_register_count = 256;
  if (groups_per_compute_unit == 0) return "";
  if (architecture.instruction_set == InstructionSet::ptx) {
    return fmt::format(
        "-cl-nv-maxrregcount={}",
        compute_register_limit(architecture, work_group_size, groups_per_compute_unit));
  }
  const bool allows_large_register_file = architecture.instruction_set == InstructionSet::xe_hpc &&
                                          round_up(work_group_size, architecture.simd_width) *
                                                  groups_per_compute_unit *
                                                  xe_hpc_large_register_count <=
                                              architecture.registers_per_compute_unit;
  return allows_large_register_file ? "-cl-intel-256-GRF-per-thread" : "";
}

}  // namespace npb::clu
