// Each script identifies a command by the name of its man page, so "npb sweep" and npb-sweep share
// their completions, as do "npb run ft" and npb-ft.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/support/strings.hpp"
#include "tools/manuals.hpp"

namespace npb::tools {
namespace {

/// The commands that have an executable of their own, joined by blanks.
std::string join_executable_names(const std::vector<CommandDescription>& commands) {
  std::string names = "npb-sweep";
  for (const CommandDescription& command : commands) {
    if (!contains(command.name, " ")) names += ' ' + command.name;
  }
  return names;
}

std::string escape_characters(const std::string& text, std::string_view special_characters) {
  std::string escaped;
  for (const char c : text) {
    if (special_characters.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// What a value or the positional arguments can be.
struct Candidates {
  std::vector<std::string> words;
  bool has_files = false;
  bool has_directories = false;

  void add(const OptionDescription& option) {
    words.insert(words.end(), option.choices.begin(), option.choices.end());
    has_files = has_files || option.takes_file();
    has_directories = has_directories || option.takes_directory();
  }
  [[nodiscard]] std::string join_words() const { return fmt::format("{}", fmt::join(words, " ")); }
};

Candidates get_value_candidates(const OptionDescription& option) {
  Candidates candidates;
  candidates.add(option);
  return candidates;
}

/// Those of all positions together, since an optional argument can be omitted.
Candidates get_positional_candidates(const CommandDescription& command) {
  Candidates candidates;
  for (const auto& subcommand : command.subcommands) candidates.words.push_back(subcommand.first);
  for (const OptionDescription& option : command.options) {
    if (!option.positional_name.empty()) candidates.add(option);
  }
  if (!candidates.words.empty()) candidates.has_files = false;
  return candidates;
}

std::string format_bash_action(const Candidates& candidates) {
  if (candidates.has_files) return "compopt -o default";
  if (candidates.has_directories) return "compopt -o dirnames";
  return "words=" + shell_quote(candidates.join_words());
}

std::string format_zsh_action(const Candidates& candidates) {
  if (candidates.has_files) return "_files";
  if (candidates.has_directories) return "_files -/";
  return candidates.words.empty() ? " " : fmt::format("({})", candidates.join_words());
}

std::string quote_for_fish(const std::string& text) {
  return fmt::format("'{}'", escape_characters(text, "\\'"));
}

std::string format_fish_action(const Candidates& candidates) {
  if (candidates.has_files) return "-F";
  return "-f -a " + quote_for_fish(candidates.has_directories ? "(__fish_complete_directories)"
                                                              : candidates.join_words());
}

}  // namespace

std::string format_bash_completion(const std::vector<CommandDescription>& commands) {
  std::string cases;
  for (const CommandDescription& command : commands) {
    cases += fmt::format("    {})\n      case $previous in\n", get_page_name(command.name));
    std::vector<std::string> option_names;
    for (const OptionDescription& option : command.options) {
      option_names.insert(option_names.end(), option.names.begin(), option.names.end());
      if (option.names.empty() || option.value_name.empty()) continue;
      cases += fmt::format("        {}) {} ;;\n", fmt::join(option.names, " | "),
                           format_bash_action(get_value_candidates(option)));
    }
    cases += fmt::format(
        "        *) if [[ $current == -* ]]; then words='{}'; else {}; fi ;;\n"
        "      esac\n      ;;\n",
        fmt::join(option_names, " "), format_bash_action(get_positional_candidates(command)));
  }
  return fmt::format(R"script(# shellcheck shell=bash
# Completion for npb-opencl, generated from its options.

_npb_complete() {{
  local command=${{COMP_WORDS[0]##*/}} current=${{COMP_WORDS[COMP_CWORD]}}
  local previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  # bash splits --option=value into three words.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  fi
  if [[ $command == npb ]] && ((COMP_CWORD > 1)); then
    command=npb-${{COMP_WORDS[1]}}
    if [[ $command == npb-run ]] && ((COMP_CWORD > 2)); then command=npb-${{COMP_WORDS[2],,}}; fi
  fi
  case $command in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}

complete -F _npb_complete {}
)script",
                     cases, join_executable_names(commands));
}

std::string format_zsh_completion(const std::vector<CommandDescription>& commands) {
  std::string cases;
  for (const CommandDescription& command : commands) {
    cases += fmt::format("  {})\n    _arguments", get_page_name(command.name));
    for (const OptionDescription& option : command.options) {
      const std::string summary = escape_characters(option.summary, "\\[]:");
      for (const std::string& name : option.names) {
        const std::string specification =
            option.value_name.empty()
                ? fmt::format("{}[{}]", name, summary)
                : fmt::format("*{}=[{}]:{}:{}", name, summary, option.value_name,
                              format_zsh_action(get_value_candidates(option)));
        cases += " \\\n      " + shell_quote(specification);
      }
    }
    // A positional argument without candidates would keep zsh from completing an option.
    const std::string action = format_zsh_action(get_positional_candidates(command));
    if (action != " ") cases += " \\\n      " + shell_quote("*:argument:" + action);
    cases += "\n    ;;\n";
  }
  return fmt::format(R"script(#compdef {}
# Completion for npb-opencl, generated from its options.

local command=$service
while [[ $command == npb || $command == npb-run ]] && ((CURRENT > 2)); do
  command=npb-${{(L)words[2]}}
  shift words
  ((CURRENT--))
done
case $command in
{}esac
)script",
                     join_executable_names(commands), cases);
}

std::string format_fish_completion(const std::vector<CommandDescription>& commands) {
  std::string rules;
  for (const CommandDescription& command : commands) {
    const std::string prefix = fmt::format("    complete -c $executable -n '__npb_is_command {}'",
                                           get_page_name(command.name));
    rules += fmt::format("{} {}\n", prefix, format_fish_action(get_positional_candidates(command)));
    for (const OptionDescription& option : command.options) {
      if (option.names.empty()) continue;
      rules += prefix;
      for (const std::string& name : option.names)
        rules += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
      if (!option.value_name.empty())
        rules += " -r " + format_fish_action(get_value_candidates(option));
      rules += fmt::format(" -d {}\n", quote_for_fish(option.summary));
    }
  }
  return fmt::format(R"script(# Completion for npb-opencl, generated from its options.

function __npb_is_command
    set -l words (commandline -opc)
    set -l name (string replace -r '.*/' '' -- $words[1])
    while contains -- $name npb npb-run; and set -q words[2]
        set name npb-(string lower -- $words[2])
        set -e words[1]
    end
    test "$name" = $argv[1]
end

# This file is loaded once for each executable, under that executable's name.
begin
    set -l executable (basename (status filename) .fish)
{}end
)script",
                     rules);
}

}  // namespace npb::tools
