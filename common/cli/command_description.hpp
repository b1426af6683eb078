#pragma once

// What --help, the man pages and the shell completions say about a command, taken from its parser.

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

namespace npb {

struct OptionDescription {
  std::vector<std::string> names;    ///< such as "-h" and "--help"; empty if only positional
  std::string positional_name;       ///< empty unless it can be given by position
  std::string value_name;            ///< empty for a flag
  std::vector<std::string> choices;  ///< the values to complete
  std::string summary;               ///< the first sentence of `text`, without its period
  std::string text;                  ///< includes the choices and the relations to other options
  std::string group;

  /// Such as "--json FILE" or "CLASS, --class CLASS".
  [[nodiscard]] std::string format_label() const;
  [[nodiscard]] bool takes_directory() const { return value_name == "DIR"; }
  [[nodiscard]] bool takes_file() const;
};

/// A paragraph of a footer. A first line that ends with a colon is its title, and indented lines
/// are verbatim.
struct FooterParagraph {
  std::string title;
  std::string text;
  std::vector<std::string> verbatim_lines;
};

struct CommandDescription {
  std::string name;  ///< as it is typed, such as "npb compare"
  std::string summary;
  std::string text;
  std::string synopsis;  ///< what follows the name
  /// The positional arguments in their order, and then the other options by group.
  std::vector<OptionDescription> options;
  /// The name and the summary of each.
  std::vector<std::pair<std::string, std::string>> subcommands;
  std::vector<FooterParagraph> footer;
};

/// Omits the hidden options and subcommands, which are those with an empty group.
CommandDescription describe_command(const CLI::App& app);

/// A validator that accepts any value, and only declares `choices` for help and completion.
CLI::Validator suggest_choices(const std::vector<std::string>& choices);

}  // namespace npb
