#include "common/clu/sources.hpp"

#include <sstream>

#include "common/support/embedded.hpp"
#include "common/support/error.hpp"
#include "common/support/file.hpp"
#include "common/support/strings.hpp"

namespace npb::clu {

Sources::Sources(std::filesystem::path directory) : directory_(std::move(directory)) {}

std::string Sources::assemble(const std::string& path, const Defines& defines) {
  std::string text;
  for (const Define& define : defines) text += define.line;
  std::set<std::string> included_paths;
  return text + expand(path, included_paths);
}

std::string Sources::read(const std::string& path) {
  const std::filesystem::path relative(path);
  for (const auto& file : {directory_ / relative, directory_ / relative.filename()}) {
    if (directory_.empty() || !std::filesystem::exists(file)) continue;
    replaced_paths_.insert(path);
    return read_text(file, 1);
  }
  const auto found = get_embedded_files().find(path);
  if (found == get_embedded_files().end()) {
    throw Error(ExitStatus::bad_input, "there is no kernel source '{}'", path);
  }
  return std::string(found->second);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the includes, each of which is expanded once
std::string Sources::expand(const std::string& path, std::set<std::string>& included_paths) {
  if (!included_paths.insert(path).second) return "";
  const auto make_line_directive = [&](size_t line_number) {
    return fmt::format("#line {} \"{}\"\n", line_number, path);
  };

  if (!files_.contains(path)) files_[path] = read(path);
  std::istringstream lines(files_.at(path));
  std::string text = make_line_directive(1);
  size_t line_number = 1;
  for (std::string line; std::getline(lines, line); ++line_number) {
    const std::vector<std::string> tokens = split(line, "\"");
    if (tokens.size() > 2 && tokens[0] == "#include") {
      text += expand(tokens[1], included_paths) + make_line_directive(line_number + 1);
    } else {
      text += line + '\n';
    }
  }
  return text;
}

}  // namespace npb::clu
