#pragma once

#include <map>

#include "common/clu/context.hpp"

namespace npb::clu {

/// Differential testing of a driver (--check-against): repeats each launch of a context on a
/// trusted device, and compares the buffers that the kernel can write.
///
/// Both devices start each launch from the tested device's data, so rounding errors do not
/// accumulate, and the first launch that differs is the one at fault. The trusted device builds the
/// embedded sources without the user's options.
class LaunchChecker {
 public:
  /// Intercepts the kernels of `tested`, which must be built and must not launch any after this
  /// object is destroyed. A launch whose outputs differ then throws an Error that names it.
  LaunchChecker(Context& tested, const Device& trusted_device);

  [[nodiscard]] size_t get_launch_count() const { return launch_count_; }

 private:
  /// The trusted device's copy of an allocation.
  struct Replica {
    const Allocation* allocation;
    /// The original's write_count when they were last equal.
    std::optional<size_t> synchronized_write_count = {};
    double max_magnitude = 0;
  };

  /// A kernel of the tested device, and its counterpart.
  struct KernelPair {
    const std::string* path;
    Kernel::State* tested;
    Kernel::State* trusted;
  };

  void check_launch(const KernelPair& kernels, std::span<const KernelArgument> arguments);
  void upload_replica(const Allocation& original, const std::vector<std::byte>& contents);
  /// Returns the arguments for the trusted device, whose buffers it brings up to date.
  std::vector<KernelArgument> replicate_arguments(std::span<const KernelArgument> arguments);
  void require_equal_outputs(const KernelPair& kernels, std::span<const KernelArgument> arguments,
                             LaunchOutputs tested, LaunchOutputs trusted,
                             double launch_magnitude) const;

  const Device& tested_device_;
  Context trusted_;
  std::map<const Allocation*, Replica> replicas_;
  size_t launch_count_ = 0;
  std::map<std::string, size_t> launch_counts_by_name_;
};

}  // namespace npb::clu
