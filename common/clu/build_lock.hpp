#pragma once

#include <filesystem>
#include <string>
#include "common/support/file.hpp"

namespace npb::clu {

/// While it exists, no other thread or process that shares `directory` has a lock of the same name.
/// Where the directory cannot be written or has no locks, builds go ahead without one.
class BuildLock {
 public:
  BuildLock(const std::filesystem::path& directory, const std::string& name);

 private:
  FileDescriptor file_;
};

}  // namespace npb::clu
