// npb help, and the hidden command with which the build writes the man pages and completions.

#include "common/cli/help.hpp"

#include "common/cli/command.hpp"
#include "common/cli/options.hpp"
#include "common/support/file.hpp"
#include "tools/commands.hpp"
#include "tools/manuals.hpp"
#include "tools/registry.hpp"

namespace npb::tools {
namespace {

/// npb, its subcommands and the benchmarks' executables.
std::vector<CommandDescription> describe_all_commands(const CLI::App& app) {
  std::vector<CommandDescription> commands{describe_command(app)};
  for (const std::string& name : list_command_names(app))
    commands.push_back(describe_command(*app.get_subcommand(name)));
  for (const BenchmarkDescriptor* descriptor : get_registry())
    commands.push_back(describe_benchmark_command(*descriptor));
  return commands;
}

void print_topic_help(const CLI::App& app, const std::string& topic) {
  const std::string page_name = topic.empty() ? "npb" : "npb-" + to_lower(topic);
  for (const CommandDescription& command : describe_all_commands(app)) {
    if (get_page_name(command.name) == page_name) return print(format_help(command));
  }
  throw Error(ExitStatus::bad_input, "unknown command or benchmark '{}'; use {} {}", topic,
              fmt::join(list_command_names(app), " "), fmt::join(list_benchmark_names(), " "));
}

void write_manuals(const CLI::App& app, const std::filesystem::path& output_directory) {
  const auto write = [&](const std::string& name, const std::string& contents) {
    std::filesystem::create_directories((output_directory / name).parent_path());
    write_file(output_directory / name, contents);
  };
  const std::vector<CommandDescription> commands = describe_all_commands(app);
  std::vector<std::string> page_names(commands.size());
  std::ranges::transform(commands, page_names.begin(), get_page_name, &CommandDescription::name);
  for (const CommandDescription& command : commands) {
    // The page of npb refers to all the others, and they refer to it.
    const auto begin = page_names.begin();
    write(fmt::format("man1/{}.1", get_page_name(command.name)),
          format_man_page(command, command.subcommands.empty()
                                       ? std::vector(begin, begin + 1)
                                       : std::vector(begin + 1, page_names.end())));
  }

  write("bash/npb", format_bash_completion(commands));
  write("fish/npb.fish", format_fish_completion(commands));
  write("zsh/_npb", format_zsh_completion(commands));
}

}  // namespace

std::vector<std::string> list_command_names(const CLI::App& app) {
  const CommandDescription command = describe_command(app);
  std::vector<std::string> names;
  names.reserve(command.subcommands.size());
  for (const auto& subcommand : command.subcommands) names.push_back(subcommand.first);
  return names;
}

void add_help_commands(CLI::App& app) {
  CLI::App& help = *app.add_subcommand("help", "Describe a command or a benchmark.");
  std::vector<std::string> topics = list_command_names(app);
  std::ranges::copy(list_benchmark_names(), std::back_inserter(topics));
  const auto topic = std::make_shared<std::string>();
  help.add_option("TOPIC", *topic, "A command or a benchmark. The default is npb itself.")
      ->check(suggest_choices(topics));
  help.callback([&app, topic] { print_topic_help(app, *topic); });

  CLI::App& writer = *app.add_subcommand("write-manuals")->group("");
  const auto output_directory = std::make_shared<std::string>();
  writer.add_option("DIR", *output_directory)->required();
  writer.callback([&app, output_directory] { write_manuals(app, *output_directory); });
}

}  // namespace npb::tools
