#pragma once

#include "common/cli/command_description.hpp"

namespace npb {

/// The text of --help, wrapped to 80 columns.
std::string format_help(const CommandDescription& command);

/// Gives `app` its --help and --version. Subcommands that are added afterwards inherit --help.
void add_help_and_version(CLI::App& app);

/// Parses a command line, and runs the callbacks. Returns false after printing --help or --version,
/// and throws an Error that refers to the help if the arguments are invalid.
bool parse_command_line(CLI::App& app, int argc, const char* const* argv);

}  // namespace npb
