#include "common/support/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <deque>
#include <optional>

#include "common/support/error.hpp"

namespace npb {
namespace {

using Clock = std::chrono::steady_clock;
using Termination = SubprocessResult::Termination;

/// Standard output, standard error and the data pipe, which are the child's descriptors 1 to 3.
constexpr int pipe_count = 3;
/// Output beyond this is discarded.
constexpr size_t max_output_size = size_t{64} << 20;
/// After SIGTERM, a launcher has this long to end its ranks. A process that is blocked in a hung
/// driver may ignore even SIGKILL, and is abandoned after as long again.
constexpr double kill_timeout_seconds = 5;

double get_seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

class ChildProcess {
 public:
  ChildProcess(const std::vector<std::string>& arguments, const sigset_t& signal_mask) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    std::array<FileDescriptor, pipe_count> write_ends;
    int error_number = 0;
    for (int index = 0; index < pipe_count; ++index) {
      std::array<int, 2> ends{-1, -1};
      if (pipe2(ends.data(), O_CLOEXEC) != 0) error_number = errno;
      pipes_.at(index) = FileDescriptor(ends[0]);
      write_ends.at(index) = FileDescriptor(ends[1]);
      fcntl(ends[0], F_SETFL, O_NONBLOCK);
      posix_spawn_file_actions_adddup2(&actions, ends[1], index + 1);
    }

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &signal_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    std::vector<std::string> strings = arguments;
    std::vector<char*> argv(strings.size() + 1);
    std::ranges::transform(strings, argv.begin(), [](std::string& text) { return text.data(); });
    if (error_number == 0)
      error_number = posix_spawn(&id_, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error_number != 0)
      throw Error(ExitStatus::failure, "cannot run '{}': {}", argv[0], std::strerror(error_number));
  }

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Also ends what the child has left behind in its process group, unless it exited by itself.
  ~ChildProcess() {
    if (is_stopped_ || !result_) kill(-id_, SIGKILL);
  }

  /// Collects the available output. Returns false once the process has exited.
  bool update() {
    if (result_) return false;
    int status = 0;
    const bool has_exited = waitpid(id_, &status, WNOHANG) == id_;
    read_pipes();
    if (!has_exited) return true;
    result_ = {WIFSIGNALED(status) ? Termination::signaled : Termination::exited,
               WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
               "",
               "",
               "",
               get_seconds_since(start_)};
    return false;
  }

  void append_descriptors(std::vector<pollfd>& descriptors) const {
    for (const FileDescriptor& pipe : pipes_) {
      if (!result_) descriptors.push_back({pipe.get(), POLLIN, 0});
    }
  }

  void stop(int signal) {
    if (result_) return;
    is_stopped_ = true;
    kill(-id_, signal);
  }

  SubprocessResult extract_result() {
    SubprocessResult result = result_.value_or(SubprocessResult{});
    if (is_stopped_) result.termination = Termination::timed_out;
    result.standard_output = std::move(outputs_[0]);
    result.standard_error = std::move(outputs_[1]);
    result.data = std::move(outputs_[2]);
    return result;
  }

 private:
  /// Reads what each pipe has, up to its capacity, so that endless output cannot delay a timeout.
  void read_pipes() {
    for (int index = 0; index < pipe_count; ++index) {
      FileDescriptor& pipe = pipes_.at(index);
      if (pipe.get() < 0) continue;
      std::string block(std::max(fcntl(pipe.get(), F_GETPIPE_SZ), PIPE_BUF), '\0');
      const ssize_t count = read(pipe.get(), block.data(), block.size());
      if (count == 0) pipe = FileDescriptor();
      if (count > 0 && outputs_.at(index).size() < max_output_size)
        outputs_.at(index).append(block, 0, count);
    }
  }

  pid_t id_ = 0;
  Clock::time_point start_ = Clock::now();
  std::array<FileDescriptor, pipe_count> pipes_;
  std::array<std::string, pipe_count> outputs_;
  std::optional<SubprocessResult> result_;  ///< without the outputs
  bool is_stopped_ = false;
};

enum class WaitEvent { exit, timeout, interruption };

/// Collects the children's output until the first event. `signals` is the runner's signalfd.
WaitEvent wait_for_children(std::deque<ChildProcess>& children, int signals,
                            double timeout_seconds) {
  const Clock::time_point start = Clock::now();
  while (true) {
    for (signalfd_siginfo signal{}; read(signals, &signal, sizeof signal) > 0;) {
      if (signal.ssi_signo != SIGCHLD && signal.ssi_signo != SIGXFSZ)
        return WaitEvent::interruption;
    }
    if (std::ranges::count_if(children, &ChildProcess::update) == 0) return WaitEvent::exit;

    const double remaining = timeout_seconds - get_seconds_since(start);
    if (timeout_seconds != 0 && remaining <= 0) return WaitEvent::timeout;
    std::vector<pollfd> descriptors{{signals, POLLIN, 0}};
    for (const ChildProcess& child : children) child.append_descriptors(descriptors);
    poll(descriptors.data(), descriptors.size(),
         timeout_seconds == 0 ? -1 : static_cast<int>(std::min(1e3 * remaining + 1, 1e9)));
  }
}

}  // namespace

std::string SubprocessResult::describe_termination() const {
  if (termination == Termination::timed_out) return "timeout";
  return termination == Termination::exited ? fmt::format("exit status {}", code)
                                            : fmt::format("signal {} ({})", code, strsignal(code));
}

SubprocessRunner::SubprocessRunner() {
  sigset_t mask;
  sigemptyset(&mask);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&mask, signal);  // as under nohup
  }
  // With SIGXFSZ blocked, a write past `ulimit -f` fails like one to a full disk.
  sigaddset(&mask, SIGXFSZ);
  sigaddset(&mask, SIGCHLD);
  std::signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &mask, &original_mask_);
  signals_ = FileDescriptor(signalfd(-1, &mask, SFD_NONBLOCK | SFD_CLOEXEC));
}

SubprocessRunner::~SubprocessRunner() {
  signalfd_siginfo discarded{};
  while (read(signals_.get(), &discarded, sizeof discarded) > 0) {
  }
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

std::vector<SubprocessResult> SubprocessRunner::run(
    const std::vector<std::vector<std::string>>& commands, double timeout_seconds) {
  std::deque<ChildProcess> children;
  for (const std::vector<std::string>& command : commands)
    children.emplace_back(command, original_mask_);
  WaitEvent event = wait_for_children(children, signals_.get(), timeout_seconds);
  bool is_interrupted = event == WaitEvent::interruption;
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (event == WaitEvent::exit) break;
    for (ChildProcess& child : children) child.stop(signal);
    event = wait_for_children(children, signals_.get(), kill_timeout_seconds);
    is_interrupted = is_interrupted || event == WaitEvent::interruption;
  }

  std::vector<SubprocessResult> results(children.size());
  std::ranges::transform(children, results.begin(), &ChildProcess::extract_result);
  if (is_interrupted) throw SubprocessInterruption(std::move(results));
  return results;
}

}  // namespace npb
