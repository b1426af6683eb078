#pragma once

#include "common/support/subprocess.hpp"
#include "common/sweep/sweep.hpp"

namespace npb {

/// How a sweep starts a process, directly or through its launcher, and receives its JSON. A pipe
/// does not reach a rank on another host, so a launched process writes a hidden file in the output
/// directory.
class SweepCommand {
 public:
  /// `rank_count` replaces the placeholder in the launcher, if it has one.
  SweepCommand(const SweepOptions& options, size_t rank_count);

  /// The launcher with the rank count; empty if there is none.
  [[nodiscard]] const std::string& get_launcher() const { return launcher_; }
  /// The file to which the process must write.
  [[nodiscard]] const std::string& get_data_path() const { return data_path_; }

  /// Returns the command to run for `arguments`.
  [[nodiscard]] std::vector<std::string> prepare(std::vector<std::string> arguments) const;
  /// Moves what a launched process wrote into `result.data`.
  void collect(SubprocessResult& result) const;

 private:
  std::string launcher_;
  std::string data_path_ = SubprocessRunner::data_path;
};

}  // namespace npb
