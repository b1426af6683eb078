#include "common/clu/context.hpp"

#include <sys/mman.h>

#include <iostream>

#include "common/clu/kernel_dump.hpp"
#include "common/support/arithmetic.hpp"
#include "common/support/file.hpp"

namespace npb::clu {
namespace {

constexpr std::string_view advice = "choose a smaller class or another device";

std::string format_size(size_t bytes) {
  return fmt::format("{} bytes ({:.2f} GiB)", bytes, static_cast<double>(bytes) / pow2(30));
}

/// A driver's compiler crashes or hangs when the process runs out of address space.
void require_address_space_for_compiler() {
  constexpr size_t bytes = pow2(28);
  void* reservation = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (reservation == MAP_FAILED) {
    throw Error(
        ExitStatus::too_large,
        "the driver needs {} of address space, and less is available; raise ulimit -v, or {}",
        format_size(bytes), advice);
  }
  munmap(reservation, bytes);
}

void print_build_log(const ProgramSource& source, const Device& device,
                     const cl::Program& program) {
  const std::string log = call_with_error_context("reading the build log of", source.path,
                                                  [&] { return get_build_log(program, device); });
  std::cerr << fmt::format("Build log of {} for {} with {}:\n{}\n", source.path, device.name,
                           source.options, log.empty() ? "(empty)" : log);
}

}  // namespace

Context::Context(Device device, Sources sources, bool enable_profiling,
                 BuildSettings build_settings)
    : device_(std::move(device)),
      sources_(std::move(sources)),
      build_settings_(std::move(build_settings)),
      enable_profiling_(enable_profiling) {
  declare_queue("kernels");
  const bool has_threads = device_.runs_groups_as_threads();
  fill_ = declare_program("common/kernels/fill.cl",
                          {has_threads ? 1 : device_.clamp_work_group_size(256)}, {})
              .declare_kernel("fill", (has_threads ? 1 : 8) * device_.compute_unit_count);
}

void Context::enable_segmentation(size_t max_array_size) {
  // The limit of segmented.clh, with which a kernel's pointers fit the 1024 bytes of arguments that
  // OpenCL guarantees.
  constexpr size_t max_segment_count = 16;
  const size_t segment_size = std::bit_floor(device_.max_buffer_size);
  const size_t segment_count = std::bit_ceil(ceil_div(max_array_size, segment_size));
  if (max_array_size > device_.max_buffer_size && segment_count <= max_segment_count)
    segmentation_ = {segment_size, segment_count};
}

const Allocation& Context::declare_allocation(const Allocation& description) {
  Allocation& allocation = allocations_.emplace_back(description);
  allocation.queue = &get_queue();
  allocation.fill = [this, &allocation](cl_uchar value) {
    for (size_t index = 0; index < allocation.get_segment_count(); ++index) {
      const cl_ulong size = allocation.get_segment_size(index);
      fill_(KernelArgument{&allocation, index}, size, value);
    }
  };
  return allocation;
}

Program& Context::declare_program(const std::string& path, WorkGroupConfig work_group,
                                  const Defines& defines) {
  return declare_program({path, work_group,
                          defines + Defines{{"SEGMENTS_PER_ARRAY", segmentation_.argument_count},
                                            {"BYTES_PER_SEGMENT", segmentation_.segment_size}}});
}

Program& Context::declare_program(const ProgramSpecification& specification) {
  return programs_.emplace_back(
      specification, make_program_source(specification, device_, build_settings_, sources_),
      get_queue());
}

size_t Context::get_allocated_size() const {
  size_t bytes = 0;
  for (const Allocation& allocation : allocations_) bytes += allocation.bytes;
  return bytes;
}

void Context::require_fit(size_t other_size) const {
  if (other_size + get_allocated_size() > device_.global_memory_size) {
    throw Error(ExitStatus::too_large, "the problem needs {}, and {} has {} available; {}",
                format_size(other_size + get_allocated_size()), device_.name,
                format_size(device_.global_memory_size), advice);
  }
  for (const Allocation& allocation : allocations_) {
    if (allocation.get_segment_size(0) > device_.max_buffer_size) {
      throw BufferLimitError(ExitStatus::too_large,
                             "the buffer '{}' needs {}, and {} has {} available for one; {}",
                             allocation.name, format_size(allocation.bytes), device_.name,
                             format_size(device_.max_buffer_size), advice);
    }
  }
}

void Context::build() {
  std::optional<KernelDump> dump;
  if (!build_settings_.dump_directory.empty())
    dump.emplace(build_settings_.dump_directory, device_, sources_, programs_);
  require_address_space_for_compiler();
  shared_context_ = SharedContext::acquire(device_);
  const cl::Context& context = shared_context_->get_handle();
  for (Queue& queue : queues_) queue.open(context, device_);
  const BinaryCache cache(get_xdg_directory("XDG_CACHE_HOME", ".cache"));
  for (size_t index = 0; index < programs_.size(); ++index) {
    Program& program = programs_[index];
    const cl::Program built_program = shared_context_->find_or_build(program.get_source(), [&] {
      return compile(context, device_, program.get_source(), cache, build_settings_);
    });
    if (build_settings_.prints_log) print_build_log(program.get_source(), device_, built_program);
    if (dump) dump->write_build_results(index, built_program);
    program.create_kernels(built_program, device_);
  }
}

void Context::allocate() {
  size_t allocated_size = 0;
  for (Allocation& allocation : allocations_) {
    if (!allocation.allocate(device_.uses_host_memory)) {
      throw Error(
          ExitStatus::too_large,
          "the problem needs {}, and less than {} is available now on {}; free memory, or {}",
          format_size(get_allocated_size()), format_size(allocated_size + allocation.bytes),
          device_.name, advice);
    }
    allocated_size += allocation.bytes;
  }
  // PoCL compiles again at a kernel's first launch.
  require_address_space_for_compiler();
}

}  // namespace npb::clu
