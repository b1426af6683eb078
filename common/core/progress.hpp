#pragma once

#include <unistd.h>

#include <cstdio>
#include <string>

namespace npb {

/// One line on a terminal's standard error, written only while the queue is idle.
class Progress {
 public:
  explicit Progress(std::string prefix = "", bool enabled = true)
      : prefix_(std::move(prefix)),
        is_enabled_(enabled),
        is_terminal_(enabled && isatty(STDERR_FILENO) != 0) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { write(""); }

  void show(const std::string& text) const { write(prefix_ + text); }

  /// Without a terminal, writes `text` as a line of its own.
  void log(const std::string& text) const {
    if (is_enabled_ && !is_terminal_) std::fputs((prefix_ + text + '\n').c_str(), stderr);
  }

 private:
  void write(const std::string& text) const {
    if (!is_terminal_) return;
    std::fputs("\r\033[K", stderr);
    std::fputs(text.c_str(), stderr);
  }

  std::string prefix_;
  bool is_enabled_;
  bool is_terminal_;
};

}  // namespace npb
