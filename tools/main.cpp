#include "common/cli/command.hpp"
#include "common/cli/help.hpp"
#include "tools/commands.hpp"

namespace npb::tools {
namespace {

/// Removes the arguments that are for the benchmarks from the end of a command line, and returns
/// them. CLI11 would parse them as options of npb itself.
std::vector<std::string> extract_benchmark_arguments(int& argc, const char* const* argv) {
  const char* const* const end = argv + argc;
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "run" && argc > 2 && argv[2][0] != '-') {
    argc = 3;
    return {argv + argc, end};
  }
  if (command != "sweep") return {};
  const char* const* separator = std::find(argv, end, std::string_view("--"));
  argc = static_cast<int>(separator - argv);
  return {separator == end ? end : separator + 1, end};
}

void require_known_command(const CLI::App& app, const std::string& name) {
  const auto has_name = [&](const CLI::App* command) { return command->check_name(name); };
  if (name.starts_with('-') || !app.get_subcommands(has_name).empty()) return;
  throw Error(ExitStatus::bad_input, "unknown command '{}'; use {}", name,
              fmt::join(list_command_names(app), " "));
}

ExitStatus execute(int argc, const char* const* argv) {
  const std::vector<std::string> benchmark_arguments = extract_benchmark_arguments(argc, argv);
  CLI::App app("Run, compare and report the NAS Parallel Benchmarks.", "npb");
  add_help_and_version(app);
  app.require_subcommand(1);
  ExitStatus status = ExitStatus::success;
  add_run_commands(app, benchmark_arguments);
  add_sweep_command(app, benchmark_arguments, status);
  add_compare_command(app, status);
  add_report_command(app);
  add_devices_command(app);
  add_help_commands(app);
  app.footer(
      "Examples:\n  npb run ft C gpu\n  npb sweep --classes S,A --out new-driver\n"
      "  npb compare old-driver new-driver --threshold 3\n  npb report results --output "
      "report.html\n  npb help sweep");

  if (argc > 1) require_known_command(app, argv[1]);
  parse_command_line(app, argc, argv);
  return status;
}

}  // namespace
}  // namespace npb::tools

int main(int argc, char** argv) {
  return npb::run_command("npb", [&] { return npb::tools::execute(argc, argv); });
}
