#pragma once

// The subcommands of npb. Each function adds its own to `app`, with a callback that sets `status`.

#include <CLI/CLI.hpp>

#include "common/core/benchmark.hpp"

namespace npb::tools {

/// `benchmark_arguments` are those after the benchmark's name.
void add_run_commands(CLI::App& app, std::vector<std::string> benchmark_arguments);
/// `benchmark_arguments` are those after "--".
void add_sweep_command(CLI::App& app, std::vector<std::string> benchmark_arguments,
                       ExitStatus& status);
void add_compare_command(CLI::App& app, ExitStatus& status);
void add_report_command(CLI::App& app);
void add_devices_command(CLI::App& app);
/// Call this last, since the commands that it adds describe all the others.
void add_help_commands(CLI::App& app);

/// The names of the subcommands that are not hidden.
std::vector<std::string> list_command_names(const CLI::App& app);

/// The names of the benchmarks, in lowercase.
std::vector<std::string> list_benchmark_names();

/// The benchmark with this name, in either case. Throws an error that lists the names.
const BenchmarkDescriptor& find_descriptor(const std::string& name);

/// The directory of npb, which also has the benchmarks' executables.
std::filesystem::path get_executable_directory();

}  // namespace npb::tools
