#pragma once

#include <csignal>
#include <string>
#include <vector>

#include "common/support/error.hpp"
#include "common/support/file.hpp"

namespace npb {

struct SubprocessResult {
  enum class Termination { exited, signaled, timed_out };

  Termination termination;
  int code;  ///< the exit status or the signal
  std::string standard_output;
  std::string standard_error;
  std::string data;  ///< what the process wrote to SubprocessRunner::data_path
  double seconds = 0;

  /// "exit status 5", "signal 11 (Segmentation fault)" or "timeout".
  [[nodiscard]] std::string describe_termination() const;

  [[nodiscard]] bool has_exited_with(int status) const {
    return termination == Termination::exited && code == status;
  }
};

/// SIGINT, SIGTERM or SIGHUP arrived, and the children were ended.
struct SubprocessInterruption : Error {
  explicit SubprocessInterruption(std::vector<SubprocessResult> child_results)
      : Error(ExitStatus::interrupted, "interrupted"), results(std::move(child_results)) {}

  std::vector<SubprocessResult> results;
};

/// Runs child processes. While it exists, SIGINT, SIGTERM and SIGHUP take effect only
/// within run(), so they cannot interrupt the caller between two file operations.
class SubprocessRunner {
 public:
  /// A pipe that a child can write to, so that its results do not depend on any disk.
  static constexpr const char* data_path = "/dev/fd/3";

  SubprocessRunner();
  SubprocessRunner(const SubprocessRunner&) = delete;
  SubprocessRunner& operator=(const SubprocessRunner&) = delete;
  ~SubprocessRunner();

  /// Runs the commands at the same time, and waits for all. The first word of each is the path of
  /// its executable. After `timeout_seconds`, unless that is 0, it ends the process groups that
  /// remain. On an interruption it does so too, and throws SubprocessInterruption.
  std::vector<SubprocessResult> run(const std::vector<std::vector<std::string>>& commands,
                                    double timeout_seconds);

 private:
  sigset_t original_mask_{};
  FileDescriptor signals_;
};

}  // namespace npb
