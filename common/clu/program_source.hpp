#pragma once

#include "common/clu/queue.hpp"
#include "common/clu/sources.hpp"

namespace npb::clu {

/// The work-groups of all the kernels of a program. They are one-dimensional.
struct WorkGroupConfig {
  size_t size = 1;  ///< WORK_GROUP_SIZE in the kernels
  /// The occupancy for which registers are limited, where the architecture allows; 0 sets no limit.
  size_t groups_per_compute_unit = 0;
};

/// A program as a benchmark declares it. Any device with sufficient limits can build it.
struct ProgramSpecification {
  std::string path;
  WorkGroupConfig work_group;
  Defines defines;
};

/// A program as one driver receives it.
struct ProgramSource {
  std::string path;  ///< for messages
  std::string text;
  std::string options;
  LaunchOrigin origin = {};  ///< that its launches must have
};

/// The choices for every build.
struct BuildSettings {
  std::string extra_options = {};
  std::string dump_directory = {};        ///< empty for no dump
  bool prints_log = false;                ///< to standard error
  bool passes_origins_at_launch = false;  ///< see make_origin_define()
};

/// Adds the defines that common/kernels/portability.clh lists, and the options for the device.
ProgramSource make_program_source(const ProgramSpecification& specification, const Device& device,
                                  const BuildSettings& settings, Sources& sources);

}  // namespace npb::clu
