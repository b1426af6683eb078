#pragma once

namespace npb {

/// From now on, SIGINT and SIGTERM only set a flag. A further signal, a second or more after the
/// first, ends the process at once. Call this after the warm-up, since LLVM installs handlers too.
void install_interruption_handler();

bool is_interruption_requested();

}  // namespace npb
