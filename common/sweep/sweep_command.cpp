#include "common/sweep/sweep_command.hpp"

namespace npb {

SweepCommand::SweepCommand(const SweepOptions& options, size_t rank_count)
    : launcher_(options.launcher) {
  if (launcher_.empty()) return;
  data_path_ = std::filesystem::absolute(options.output_directory / ".launched.json");
  for (size_t index = 0; (index = launcher_.find(rank_placeholder)) != std::string::npos;)
    launcher_.replace(index, rank_placeholder.size(), std::to_string(rank_count));
}

std::vector<std::string> SweepCommand::prepare(std::vector<std::string> arguments) const {
  if (launcher_.empty()) return arguments;
  std::filesystem::remove(data_path_);
  // The shell interprets only the launcher. With the trap, it outlives a SIGTERM until the launcher
  // has ended its ranks.
  arguments.insert(arguments.begin(),
                   {"/bin/sh", "-c", "trap : TERM; " + launcher_ + " \"$@\"", "launcher"});
  return arguments;
}

void SweepCommand::collect(SubprocessResult& result) const {
  if (launcher_.empty()) return;
  result.data = read_file(data_path_).value_or("");
  std::filesystem::remove(data_path_);
}

}  // namespace npb
