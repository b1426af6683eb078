#pragma once

namespace npb::clu {

/// Sets the environment variables that work around drivers' faults, unless the user has set them.
/// Call it, and disable_driver_caches(), before any driver starts.
void configure_driver_environment();

/// While it exists, a PoCL that starts binds its thread i to core i. Linux would otherwise often
/// wake two of them on one core, and take milliseconds to move one. It does nothing if the user or
/// a launcher has chosen the cores or the threads, and child processes that start later inherit
/// nothing.
class ScopedThreadBinding {
 public:
  ScopedThreadBinding();
  ~ScopedThreadBinding();
  ScopedThreadBinding(const ScopedThreadBinding&) = delete;
  ScopedThreadBinding& operator=(const ScopedThreadBinding&) = delete;

 private:
  bool is_active_;
};

/// Turns off the kernel caches of the drivers that have no build log for a cached program.
void disable_driver_caches();

}  // namespace npb::clu
