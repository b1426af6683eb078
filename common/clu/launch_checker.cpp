#include "common/clu/launch_checker.hpp"

#include "common/clu/buffer_comparison.hpp"

namespace npb::clu {
namespace {

/// Two doubles may differ by this fraction of the largest value in their buffer.
constexpr double buffer_tolerance = 1e-10;
/// They may also differ by this fraction of the largest value in any buffer of the launch. That is
/// the rounding error of an output, such as a residual, which is a difference of large inputs.
constexpr double cancellation_tolerance = 1e-12;

std::vector<std::byte> read_contents(const Allocation& allocation) {
  std::vector<std::byte> contents(allocation.bytes);
  allocation.read(0, contents.size(), contents.data());
  return contents;
}

bool is_writable(const Kernel::State& kernel, cl_uint argument_index) {
  return call_with_error_context("examining the parameters of", kernel.name, [&] {
    return (kernel.handle.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(argument_index) &
            CL_KERNEL_ARG_TYPE_CONST) == 0;
  });
}

void run_to_completion(Kernel::State& kernel, std::span<const KernelArgument> arguments,
                       const Device& device) {
  kernel.enqueue(arguments);
  call_with_error_context("running", fmt::format("{} on {}", kernel.name, device.name),
                          [&] { kernel.queue->get_handle().finish(); });
}

}  // namespace

LaunchChecker::LaunchChecker(Context& tested, const Device& trusted_device)
    : tested_device_(tested.get_device()),
      trusted_(trusted_device, Sources(), false, {.extra_options = "-cl-kernel-arg-info"}) {
  for (const Allocation& allocation : tested.get_allocations())
    replicas_.emplace(&allocation, Replica{&trusted_.declare_allocation(allocation)});
  for (Program& program : tested.get_programs()) {
    Program& trusted_program = trusted_.declare_program(program.get_specification());
    for (Kernel::State& kernel : program.get_kernels()) {
      trusted_program.declare_kernel(kernel.name, kernel.group_count);
      const KernelPair kernels{&program.get_source().path, &kernel,
                               &trusted_program.get_kernels().back()};
      kernel.interceptor = [this, kernels](std::span<const KernelArgument> arguments) {
        check_launch(kernels, arguments);
      };
    }
  }
  const bool shares_memory = tested_device_.handle == trusted_device.handle ||
                             (tested_device_.uses_host_memory && trusted_device.uses_host_memory);
  trusted_.require_fit(shares_memory ? tested.get_allocated_size() : 0);
  trusted_.build();
  trusted_.allocate();
}

void LaunchChecker::upload_replica(const Allocation& original,
                                   const std::vector<std::byte>& contents) {
  Replica& replica = replicas_.at(&original);
  replica.allocation->write(0, contents.size(), contents.data());
  replica.synchronized_write_count = original.write_count;
  if (original.has_doubles) replica.max_magnitude = find_max_magnitude(contents);
}

std::vector<KernelArgument> LaunchChecker::replicate_arguments(
    std::span<const KernelArgument> arguments) {
  std::vector<KernelArgument> replicated(arguments.begin(), arguments.end());
  for (KernelArgument& argument : replicated) {
    if (argument.allocation == nullptr) continue;
    const Allocation& original = *argument.allocation;
    if (replicas_.at(&original).synchronized_write_count != original.write_count)
      upload_replica(original, read_contents(original));
    argument.allocation = replicas_.at(&original).allocation;
  }
  return replicated;
}

void LaunchChecker::check_launch(const KernelPair& kernels,
                                 std::span<const KernelArgument> arguments) {
  ++launch_count_;
  ++launch_counts_by_name_[kernels.tested->name];
  run_to_completion(*kernels.trusted, replicate_arguments(arguments), trusted_.get_device());
  run_to_completion(*kernels.tested, arguments, tested_device_);

  LaunchOutputs tested;
  LaunchOutputs trusted;
  double launch_magnitude = 0;
  for (cl_uint index = 0; index < arguments.size(); ++index) {
    const Allocation* original = arguments[index].allocation;
    if (original == nullptr || tested.copies.contains(original)) continue;
    const Replica& replica = replicas_.at(original);
    launch_magnitude = std::max(launch_magnitude, replica.max_magnitude);
    if (!is_writable(*kernels.trusted, index)) continue;
    trusted.copies[original] = read_contents(*replica.allocation);
    tested.copies[original] = read_contents(*original);
    upload_replica(*original, tested.copies[original]);
  }
  require_equal_outputs(kernels, arguments, std::move(tested), std::move(trusted),
                        launch_magnitude);
}

void LaunchChecker::require_equal_outputs(const KernelPair& kernels,
                                          std::span<const KernelArgument> arguments,
                                          LaunchOutputs tested, LaunchOutputs trusted,
                                          double launch_magnitude) const {
  if (const Kernel::Canonicalizer& canonicalize = kernels.tested->canonicalize) {
    canonicalize(tested);
    canonicalize(trusted);
  }
  for (const KernelArgument& argument : arguments) {
    const Allocation* allocation = argument.allocation;
    const auto actual = tested.copies.extract(allocation);
    if (actual.empty()) continue;
    const std::vector<std::byte>& expected = trusted.copies.at(allocation);
    const std::optional<BufferDifference> difference =
        allocation->has_doubles
            ? compare_doubles(actual.mapped(), expected,
                              buffer_tolerance * find_max_magnitude(expected) +
                                  cancellation_tolerance * launch_magnitude)
            : compare_integers(actual.mapped(), expected, allocation->scalar_size);
    if (!difference) continue;
    const std::string& name = kernels.tested->name;
    throw Error(
        ExitStatus::verification_failed,
        "the kernel {} of {} differs in its launch {}, which is launch {} of the run: in the "
        "buffer '{}', {} of {} numbers differ; number {} is {} on {} and {} on the trusted {}",
        name, *kernels.path, launch_counts_by_name_.at(name), launch_count_, allocation->name,
        difference->differing_count, difference->element_count, difference->first_index,
        difference->tested_value, tested_device_.name, difference->trusted_value,
        trusted_.get_device().name);
  }
}

}  // namespace npb::clu
