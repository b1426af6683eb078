#include "common/cli/help.hpp"

#include "common/cli/command.hpp"
#include "common/support/embedded.hpp"
#include "common/support/strings.hpp"

namespace npb {
namespace {

constexpr size_t help_width = 80;
constexpr size_t option_text_column = 27;
constexpr size_t subcommand_text_column = 14;

/// Wraps `text` into the columns from `indent` on. Its first line starts with `label`, or follows
/// it if the label is too long.
std::string wrap_text(const std::string& label, const std::string& text, size_t indent) {
  std::string result;
  std::string line = label;
  const auto end_line = [&] {
    result += line + '\n';
    line.clear();
  };
  if (!label.empty() && label.size() + 2 > indent) end_line();
  for (const std::string& word : tokenize(text, " \n")) {
    if (line.size() > indent && line.size() + 1 + word.size() > help_width) end_line();
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  if (!line.empty()) end_line();
  return result;
}

/// The subcommand that the parsed arguments selected, or else `app`.
const CLI::App& get_selected_command(const CLI::App& app) {
  const std::vector<CLI::App*> selected = app.get_subcommands();
  return selected.empty() ? app : *selected.front();
}

}  // namespace

std::string format_help(const CommandDescription& command) {
  std::string help = fmt::format("Usage: {} {}\n\n{}", command.name, command.synopsis,
                                 wrap_text("", command.text, 0));
  if (!command.subcommands.empty()) help += "\nCommands:\n";
  for (const auto& [name, summary] : command.subcommands)
    help += wrap_text("  " + name, summary + '.', subcommand_text_column);
  std::string group;
  for (const OptionDescription& option : command.options) {
    if (option.group != group) help += fmt::format("\n{}:\n", option.group);
    group = option.group;
    help += wrap_text("  " + option.format_label(), option.text, option_text_column);
  }
  for (const FooterParagraph& paragraph : command.footer) {
    help += paragraph.title.empty() ? "\n" : fmt::format("\n{}:\n", paragraph.title);
    help += wrap_text("", paragraph.text, paragraph.title.empty() ? 0 : 2);
    for (const std::string& line : paragraph.verbatim_lines) help += fmt::format("  {}\n", line);
  }
  return help;
}

void add_help_and_version(CLI::App& app) {
  app.set_help_flag("-h,--help", "Print this help, and exit.");
  app.set_version_flag("--version", fmt::format("{} {}", app.get_name(), get_suite_version()),
                       "Print the version, and exit.");
}

bool parse_command_line(CLI::App& app, int argc, const char* const* argv) {
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::CallForHelp&) {
    print(format_help(describe_command(get_selected_command(app))));
  } catch (const CLI::CallForVersion& request) {
    print(fmt::format("{}\n", request.what()));
  } catch (const CLI::ParseError& error) {
    throw Error(ExitStatus::bad_input, "{}; see {} --help", error.what(),
                describe_command(get_selected_command(app)).name);
  }
  return false;
}

}  // namespace npb
