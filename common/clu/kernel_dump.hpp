#pragma once

#include <filesystem>

#include "common/clu/program.hpp"

namespace npb::clu {

/// The files of --dump-kernels:
///
///   DIRECTORY/FT/kernels/...                each source file, where --kernel-dir looks for it
///   DIRECTORY/programs/HASH/2-ft_gpu_x.cl   the text that the driver receives
///                          .options         the build options
///                          .log, .bin       the build log and the binary
///
/// HASH is that of the device and the programs, so runs and parts can share a directory.
class KernelDump {
 public:
  /// Writes the sources and options, so that they exist even if a build fails or crashes. Throws
  /// before it writes anything if a file exists with other contents, since the user may have edited
  /// it.
  KernelDump(const std::filesystem::path& directory, const Device& device, const Sources& sources,
             const std::deque<Program>& programs);

  void write_build_results(size_t program_index, const cl::Program& built_program) const;

 private:
  const Device& device_;
  std::vector<std::string> stems_;  ///< each program's path, without an extension
};

}  // namespace npb::clu
