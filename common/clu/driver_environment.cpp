#include "common/clu/driver_environment.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <string>

namespace npb::clu {
namespace {

/// Returns the cores on which the process may run, or nothing if the system does not say.
std::optional<cpu_set_t> get_allowed_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return std::nullopt;
  return allowed;
}

/// Whether PoCL will have one thread for each core, and the process may use the cores 0 to n - 1.
bool can_bind_threads() {
  for (const char* name : {"POCL_AFFINITY", "POCL_MAX_PTHREAD_COUNT", "POCL_PTHREAD_MIN_THREADS",
                           "POCL_CPU_MAX_CU_COUNT", "POCL_CPU_MIN_CU_COUNT"}) {
    if (std::getenv(name) != nullptr) return false;
  }
  const std::optional<cpu_set_t> allowed = get_allowed_cores();
  if (!allowed) return false;
  const long core_count = sysconf(_SC_NPROCESSORS_ONLN);
  for (long core = 0; core < core_count; ++core) {
    if (!CPU_ISSET(core, &*allowed)) return false;
  }
  return true;
}

}  // namespace

void disable_driver_caches() { setenv("CUDA_CACHE_DISABLE", "1", 0); }

void configure_driver_environment() {
  // PoCL 7.1 would repeat a load from local memory after a barrier, when the value has changed.
  setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
  // PoCL would start a thread for every core, even where a launcher has bound the process to a few.
  const std::optional<cpu_set_t> allowed = get_allowed_cores();
  if (!allowed) return;
  const int allowed_count = CPU_COUNT(&*allowed);
  if (allowed_count >= sysconf(_SC_NPROCESSORS_ONLN)) return;
  setenv("POCL_MAX_PTHREAD_COUNT", std::to_string(allowed_count).c_str(), 0);
  // On a single core, the driver's thread would preempt the host thread at every command.
  const sched_param priority{};
  if (allowed_count == 1 && sched_getscheduler(0) == SCHED_OTHER)
    sched_setscheduler(0, SCHED_BATCH, &priority);
}

ScopedThreadBinding::ScopedThreadBinding() : is_active_(can_bind_threads()) {
  if (is_active_) setenv("POCL_AFFINITY", "1", 0);
}

ScopedThreadBinding::~ScopedThreadBinding() {
  if (is_active_) unsetenv("POCL_AFFINITY");
}

}  // namespace npb::clu
