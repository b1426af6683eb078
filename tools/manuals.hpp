#pragma once

// Man pages and shell completions, generated from the parsers of the commands.

#include "common/cli/command_description.hpp"

namespace npb::tools {

/// The name of a command's man page, such as "npb-compare" for "npb compare".
std::string get_page_name(std::string command_name);

/// A page of section 1, in roff.
std::string format_man_page(const CommandDescription& command,
                            const std::vector<std::string>& related_page_names);

/// `commands` has npb, its subcommands and the benchmarks' executables. Each function returns one
/// script for all of them, in which "npb run ft" is completed as npb-ft is.
std::string format_bash_completion(const std::vector<CommandDescription>& commands);
std::string format_zsh_completion(const std::vector<CommandDescription>& commands);
std::string format_fish_completion(const std::vector<CommandDescription>& commands);

}  // namespace npb::tools
