#include "common/core/instance.hpp"

namespace npb {
namespace {

constexpr TunableInfo vendor_features_tunable{
    "vendor_features",
    "With 0, the run uses only standard OpenCL and the limits that the driver reports."};

constexpr TunableInfo sub_groups_tunable{
    "sub_groups", "With 1, reductions and prefix sums use the driver's sub-group functions."};

/// The device with only the features that the tunables leave enabled.
clu::Device choose_features(clu::Device device, Variant variant, Tuning& tuning) {
  if (tuning.choose(vendor_features_tunable, {0, 1}, 1) == 0)
    device = clu::disable_vendor_features(std::move(device));
  if (variant == Variant::cpu || device.sub_group_language.empty() ||
      tuning.choose(sub_groups_tunable, {0, 1}, 1) == 0) {
    device.sub_group_language.clear();
  }
  return device;
}

clu::BuildSettings make_build_settings(clu::BuildSettings settings, const comm::Part& part) {
  settings.passes_origins_at_launch = part.decomposition.is_distributed();
  return settings;
}

}  // namespace

BenchmarkInstance::BenchmarkInstance(const BenchmarkDescriptor& descriptor,
                                     Problem problem_to_solve, const clu::Device& device,
                                     const RunSettings& settings, comm::Part local_part)
    : problem(std::move(problem_to_solve)),
      part(std::move(local_part)),
      variant(settings.resolve_variant(device)),
      tuning(settings.tuning_overrides, settings.tuned_values),
      context(choose_features(device, variant, tuning), clu::Sources(settings.kernel_directory),
              settings.enable_profiling, make_build_settings(settings.build, part)),
      device_communicator(part.communicator, context, settings.transfer_sizes),
      benchmark(
          descriptor.create({{problem, context.get_device(), part.decomposition, variant, tuning},
                             context,
                             part.communicator,
                             device_communicator})) {
  device_communicator.declare_transfer_buffers();
  // A name may belong to the variant of another part, so the runner checks those of all the parts.
  if (!part.decomposition.is_distributed()) tuning.require_known_overrides(tuning.get_names());
  if (!settings.kernel_directory.empty() && context.get_sources().get_replaced_paths().empty()) {
    throw Error(ExitStatus::bad_input,
                "'{}' contains none of this run's kernel sources, such as {}",
                settings.kernel_directory, context.get_programs().back().get_source().path);
  }
  context.require_fit();
}

}  // namespace npb
