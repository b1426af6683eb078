#pragma once

// The architecture table: what OpenCL does not report about a device or its driver. No other file
// has a constant that is true of only one GPU, or asks who made a driver.

#include <string>
#include <string_view>

namespace npb::clu {

/// What the table is indexed by.
struct DeviceIdentity {
  std::string platform = {};
  std::string name = {};  ///< CL_DEVICE_NAME, which is the instruction set on AMD's driver
  bool is_cpu = false;
  /// NVIDIA's compute capability as 10 * major + minor, or Intel's PCI device ID; otherwise 0.
  unsigned model_number = 0;
  /// Intel's driver reports its execution units as compute units. This many form one Xe-core.
  unsigned execution_units_per_core = 1;
};

/// Selects the instructions, attributes and build options that are not standard OpenCL.
enum class InstructionSet {
  generic,
  ptx,     ///< inline PTX, and a build option that limits the registers
  amdgcn,  ///< Clang's AMDGPU built-ins
  xe_hpc,  ///< a required sub-group size, and a build option for twice the registers
};

/// Properties of the hardware. The defaults assume only what OpenCL 1.2 guarantees, and typical
/// values where it guarantees nothing.
struct Architecture {
  std::string_view name = "generic";
  InstructionSet instruction_set = InstructionSet::generic;
  /// The work-items that execute in lockstep (a warp or wavefront). It guides sizes, and no kernel
  /// relies on it for correctness.
  size_t simd_width = 32;
  /// The real limit, where the driver reports less; otherwise 0.
  size_t max_work_group_size = 0;
  /// How many doubles of local memory can be accessed at once without a bank conflict.
  size_t local_memory_bank_count = 16;
  /// The bytes that all the work-groups of a compute unit share; 0 if unknown.
  size_t local_memory_per_compute_unit = 0;
  /// The bytes of that which the driver takes for each work-group.
  size_t reserved_local_memory_per_group = 0;
  /// The largest statically sized local array, where the driver reports less; otherwise 0.
  size_t max_static_local_memory = 0;
  /// The 32-bit registers of a compute unit; 0 if unknown.
  size_t registers_per_compute_unit = 0;
  /// The compiler spills well before a work-item has 128 live doubles.
  bool has_scarce_registers = false;
  /// Double precision has at least half the rate of single precision.
  bool has_fast_fp64 = false;
  /// An aligned volatile 64-bit access is indivisible, and sees other work-groups' stores.
  bool has_coherent_volatile_access = false;
  /// A release reduction exists, and a volatile load that follows a spin wait and a barrier sees
  /// what was released, without an acquire fence. This is measured, and not guaranteed by PTX.
  bool supports_grid_barrier = false;
  /// Clang's prefetches, non-temporal stores and fences compile and take effect.
  bool has_clang_builtins = false;
};

/// Measured departures of a driver from the defaults. architecture.cpp has the reason for each.
struct DriverQuirks {
  bool needs_binary_cache = true;
  bool needs_build_lock = false;
  bool returns_binaries_quickly = true;
  bool reports_kernel_limit = true;
  bool reports_buffer_limit = true;
  bool enable_optimization = true;
  bool is_thread_safe = true;
  bool has_fused_multiply_add = true;
  bool keeps_stores_to_copied_structs = true;
  /// Another platform that offers the same hardware is preferable.
  bool is_second_choice = false;
  /// It runs the CPU's cores like a GPU's, with a work-item in each SIMD lane.
  bool emulates_gpu = false;
};

Architecture find_architecture(const DeviceIdentity& identity);

DriverQuirks find_driver_quirks(const DeviceIdentity& identity);

/// The environment variables that make the driver offer double precision on a device that is
/// without it. It is empty if there are none.
std::string_view find_fp64_setting(const DeviceIdentity& identity);

/// The most registers that a work-item may use if `groups_per_compute_unit` work-groups are to be
/// resident at once. The architecture must know its registers_per_compute_unit.
size_t compute_register_limit(const Architecture& architecture, size_t work_group_size,
                              size_t groups_per_compute_unit);

/// The build option that gives a work-item the registers for that occupancy. It is empty if the
/// compiler has none, or if `groups_per_compute_unit` is 0.
std::string make_register_option(const Architecture& architecture, size_t work_group_size,
                                 size_t groups_per_compute_unit);

}  // namespace npb::clu
