#include "common/clu/build_lock.hpp"

#include <fcntl.h>

namespace npb::clu {

BuildLock::BuildLock(const std::filesystem::path& directory, const std::string& name) {
  std::error_code ignored;
  std::filesystem::create_directories(directory, ignored);
  if (directory.empty()) return;
  file_ = FileDescriptor(open((directory / "lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  // Each name has a byte of the one empty file.
  struct flock byte = {};
  byte.l_type = F_WRLCK;
  byte.l_start = static_cast<uint32_t>(std::hash<std::string>{}(name)) / 2;
  byte.l_len = 1;
  if (file_.get() >= 0) fcntl(file_.get(), F_OFD_SETLKW, &byte);
}

}  // namespace npb::clu
