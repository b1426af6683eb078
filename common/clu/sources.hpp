#pragma once

#include <fmt/ranges.h>

#include <concepts>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace npb::clu {

/// A constant that the host passes to a program.
struct Define {
  template <std::integral Integer>
  Define(const std::string& name, Integer value)
      : line(fmt::format("#define {} {:d}\n", name, value)) {}
  /// In hexadecimal, which keeps every bit.
  Define(const std::string& name, double value)
      : line(fmt::format("#define {} ({:a})\n", name, value)) {}

  Define(const std::string& name, const std::vector<double>& values)
      : line(fmt::format("#define {} {:a}\n", name, fmt::join(values, ", "))) {}

  Define(const std::string& name, const std::vector<size_t>& values)
      : line(fmt::format("#define {} {}\n", name, fmt::join(values, ", "))) {}

  std::string line;
  /// The name and the value, if this is from make_origin_define().
  std::optional<std::pair<std::string, size_t>> origin;
};

/// The index at which a part of a split problem starts. In a split run, it is no constant
/// expression: it is passed in each launch's global offset, so that parts of equal shape have equal
/// programs. A program may have two such defines.
inline Define make_origin_define(const std::string& name, size_t first_index) {
  Define define(name, first_index);
  define.origin = {name, first_index};
  return define;
}

using Defines = std::vector<Define>;

inline Defines operator+(Defines left, const Defines& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

/// Kernel sources, named by their path in the repository.
class Sources {
 public:
  /// A file in `directory`, under that path or its bare name, replaces the embedded one.
  explicit Sources(std::filesystem::path directory = {});

  /// One self-contained text: the defines, then the file with each include expanded once.
  std::string assemble(const std::string& path, const Defines& defines);

  /// The contents of the files that have been read so far, by path.
  [[nodiscard]] const std::map<std::string, std::string>& get_files() const { return files_; }
  /// The paths that have been read from the directory so far.
  [[nodiscard]] const std::set<std::string>& get_replaced_paths() const { return replaced_paths_; }

 private:
  std::string read(const std::string& path);
  std::string expand(const std::string& path, std::set<std::string>& included_paths);

  std::filesystem::path directory_;
  std::map<std::string, std::string> files_;
  std::set<std::string> replaced_paths_;
};

}  // namespace npb::clu
