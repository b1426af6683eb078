#include "common/core/interruption.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>

#include "common/support/error.hpp"

namespace npb {
namespace {

/// On the steady clock; 0 until there is a signal.
std::atomic<std::chrono::steady_clock::rep> first_signal_ticks = 0;
static_assert(decltype(first_signal_ticks)::is_always_lock_free);

void handle_interruption(int /*signal*/) {
  // A launcher or `timeout` can deliver one request twice: directly and to the process group.
  constexpr std::chrono::steady_clock::duration duplicate_window = std::chrono::seconds(1);
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  std::chrono::steady_clock::rep first = 0;
  if (!first_signal_ticks.compare_exchange_strong(first, now) &&
      now - first >= duplicate_window.count()) {
    std::_Exit(static_cast<int>(ExitStatus::interrupted));
  }
}

}  // namespace

void install_interruption_handler() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handle_interruption);
}

bool is_interruption_requested() { return first_signal_ticks != 0; }

}  // namespace npb
