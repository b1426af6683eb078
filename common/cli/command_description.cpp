#include "common/cli/command_description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>
#include <sstream>

#include "common/support/strings.hpp"

namespace npb {
namespace {

std::string get_first_sentence(const std::string& text) {
  std::string sentence = text.substr(0, text.find(". "));
  if (sentence.ends_with('.')) sentence.pop_back();
  return sentence;
}

/// "a, b or c".
std::string join_words(const std::vector<std::string>& words, const std::string& conjunction) {
  if (words.size() == 1) return words.front();
  return fmt::format("{} {} {}", fmt::join(words.begin(), words.end() - 1, ", "), conjunction,
                     words.back());
}

/// Includes those of option groups, which CLI11 stores as subcommands without a name.
std::vector<const CLI::Option*> get_visible_options(const CLI::App& app) {
  std::vector<const CLI::App*> owners = app.get_subcommands([](const CLI::App* child) {
    return child->get_name().empty() && !child->get_group().empty();
  });
  owners.insert(owners.begin(), &app);
  std::vector<const CLI::Option*> options;
  for (const CLI::App* owner : owners) {
    for (const CLI::Option* option : owner->get_options()) {
      if (!option->get_group().empty() &&
          std::find(options.begin(), options.end(), option) == options.end())
        options.push_back(option);
    }
  }
  return options;
}

/// The names of `related`, in the order of `options` and not of their addresses.
std::vector<std::string> get_related_names(const std::set<CLI::Option*>& related,
                                           const std::vector<const CLI::Option*>& options) {
  std::vector<std::string> names;
  for (const CLI::Option* option : options) {
    if (std::ranges::count(related, option) != 0) names.push_back(option->get_name());
  }
  return names;
}

/// CLI11's type name is that of the value, followed by those of its validators, as in "TEXT:{a,b}"
/// or "TEXT:DIR".
void describe_value(const CLI::Option& option, OptionDescription& description) {
  const std::vector<std::string> type_names = split(option.get_type_name(), ":");
  std::string& value_name = description.value_name = type_names.front();
  for (const std::string& type_name : type_names) {
    if (type_name.starts_with('{')) description.choices = tokenize(type_name, "{,}");
    if (type_name == "DIR" || type_name == "FILE") value_name = type_name;
  }
  const std::vector<std::string> words = tokenize(description.text, " ,.:;");
  if (std::ranges::any_of(description.choices, [&](const std::string& choice) {
        return std::ranges::count(words, choice) == 0;
      })) {
    description.text += fmt::format(" The choices are {}.", join_words(description.choices, "and"));
  }

  if (value_name == "INT" || value_name == "UINT") value_name = "N";
  if (value_name == "FLOAT") value_name = "NUMBER";
  if (value_name == "TEXT" && option.get_positional()) value_name = description.positional_name;
  if (value_name == "TEXT" && !description.choices.empty())
    value_name = to_upper(option.get_single_name());
  // The lowercase alternatives of a name such as "N|auto" are literal values.
  for (const std::string& alternative : tokenize(value_name, "|")) {
    if (alternative == to_lower(alternative)) description.choices.push_back(alternative);
  }
}

OptionDescription describe_option(const CLI::Option& option,
                                  const std::vector<const CLI::Option*>& options) {
  OptionDescription description;
  for (const std::string& name : option.get_snames()) description.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) description.names.push_back("--" + name);
  description.text = option.get_description();
  description.summary = get_first_sentence(description.text);
  // The default group is in uppercase since CLI11 2.5.
  description.group = option.get_group() == "OPTIONS" ? "Options" : option.get_group();
  if (option.get_positional()) {
    description.positional_name = option.get_name(true);
    description.group = "Arguments";
  }
  if (option.get_items_expected_max() > 0) describe_value(option, description);
  if (const auto names = get_related_names(option.get_needs(), options); !names.empty())
    description.text += fmt::format(" It requires {}.", join_words(names, "and"));
  if (const auto names = get_related_names(option.get_excludes(), options); !names.empty())
    description.text += fmt::format(" It cannot be combined with {}.", join_words(names, "or"));
  return description;
}

/// The positional arguments come first, then the groups in their order of declaration, and the
/// default group last.
void sort_by_group(std::vector<OptionDescription>& options) {
  std::map<std::string, size_t> ranks{{"Arguments", 0}, {"Options", SIZE_MAX}};
  for (const OptionDescription& option : options) ranks.emplace(option.group, ranks.size());
  const auto get_rank = [&](const OptionDescription& option) {
    const bool is_builtin = !option.names.empty() &&
                            (option.names.back() == "--help" || option.names.back() == "--version");
    return std::pair(ranks.at(option.group), is_builtin);
  };
  std::ranges::stable_sort(options, {}, get_rank);
}

std::vector<FooterParagraph> parse_footer(const std::string& footer) {
  std::vector<FooterParagraph> paragraphs;
  std::istringstream lines(footer);
  bool starts_paragraph = true;
  for (std::string line; std::getline(lines, line); starts_paragraph = line.empty()) {
    if (line.empty()) continue;
    FooterParagraph& paragraph = starts_paragraph ? paragraphs.emplace_back() : paragraphs.back();
    if (starts_paragraph && line.ends_with(':')) {
      paragraph.title = line.substr(0, line.size() - 1);
    } else if (line.starts_with(' ')) {
      paragraph.verbatim_lines.push_back(trim(line));
    } else {
      paragraph.text += (paragraph.text.empty() ? "" : " ") + line;
    }
  }
  return paragraphs;
}

}  // namespace

std::string OptionDescription::format_label() const {
  if (names.empty()) return positional_name;
  return trim(fmt::format("{}{} {}", positional_name.empty() ? "" : positional_name + ", ",
                          fmt::join(names, ", "), value_name));
}

bool OptionDescription::takes_file() const {
  return value_name == "FILE" || value_name == "PATH" ||
         (names.empty() && choices.empty() && !takes_directory());
}

CommandDescription describe_command(const CLI::App& app) {
  CommandDescription command;
  command.name = app.get_name();
  if (app.get_parent() != nullptr) command.name.insert(0, app.get_parent()->get_name() + ' ');
  command.text = app.get_description();
  command.summary = get_first_sentence(command.text);
  command.footer = parse_footer(app.get_footer());

  const std::vector<const CLI::Option*> options = get_visible_options(app);
  for (const CLI::Option* option : options) {
    command.options.push_back(describe_option(*option, options));
    if (!option->get_positional()) continue;
    const std::string name =
        option->get_name(true) + (option->get_items_expected_max() > 1 ? "..." : "");
    command.synopsis += option->get_required() ? name + ' ' : fmt::format("[{}] ", name);
  }
  sort_by_group(command.options);

  for (const CLI::App* child : app.get_subcommands({})) {
    if (!child->get_name().empty() && !child->get_group().empty())
      command.subcommands.emplace_back(child->get_name(),
                                       get_first_sentence(child->get_description()));
  }
  command.synopsis += command.subcommands.empty() ? "[options]" : "COMMAND [arguments]";
  return command;
}

CLI::Validator suggest_choices(const std::vector<std::string>& choices) {
  return {[](const std::string&) { return std::string(); },
          fmt::format("{{{}}}", fmt::join(choices, ","))};
}

}  // namespace npb
