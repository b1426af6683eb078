// --help, npb help, and the generated man pages and completions.

#include <map>
#include <regex>
#include <sstream>

#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

class Help : public DirectoryTest {
 protected:
  /// Each subcommand that npb --help lists and each benchmark, with its own command line.
  std::map<std::string, std::string> get_commands_by_topic() {
    std::map<std::string, std::string> commands;
    for (const std::string& name :
         tokenize(run("npb --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z][a-z]*\\) .*/\\1/p'").out,
                  "\n"))
      commands[name] = "npb " + name;
    for (const BenchmarkDescriptor* descriptor : get_registry())
      commands[to_lower(descriptor->name)] = descriptor->get_executable_name();
    return commands;
  }

  /// The candidates of bash for the last of `words`, or the compopt option that it falls back on.
  std::string complete_in_bash(const std::string& words) {
    write("complete.sh",
          "source manuals/bash/npb; compopt() { echo \"$2\"; }\n"
          "COMP_WORDS=(\"$@\") COMP_CWORD=$(($# - 1)); _npb_complete; echo \"${COMPREPLY[@]}\"\n");
    const ProcessResult process = run("bash complete.sh " + words);
    EXPECT_EQ(process.err, "") << words;
    return trim(process.out);
  }
};

TEST_F(Help, IsWrappedAndHasNoParserSyntax) {
  const std::regex parser_syntax(
      R"(TEXT:|[A-Z]:[A-Z{]|Excludes:|Needs:|Env:|REQUIRED|\[\]|FLOAT|UINT|OPTIONS|[{}])");
  const auto commands = get_commands_by_topic();
  EXPECT_TRUE(commands.contains("compare") && commands.contains("help"));
  for (const auto& [topic, command] : commands) {
    const ProcessResult process = run(command + " --help");
    EXPECT_EQ(process.status, 0) << command;
    EXPECT_TRUE(process.out.starts_with("Usage: " + command + ' ')) << process.out;
    EXPECT_EQ(run("npb help " + topic).out, process.out);
    // The examples are verbatim, and a placeholder such as {ranks} is not the parser's.
    const std::string text = std::regex_replace(
        process.out.substr(0, process.out.find("\nExamples:")), std::regex(R"(\{[a-z]+\})"), "");
    EXPECT_FALSE(std::regex_search(text, parser_syntax)) << text;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 80) << line;
  }
}

TEST_F(Help, OfNpbListsOnlyThePublicCommands) {
  const std::string help = run("npb help").out;
  EXPECT_EQ(help, run("npb --help").out);
  EXPECT_TRUE(contains(help, "\n  sweep ")) << help;
  EXPECT_FALSE(contains(help, "write-manuals")) << help;
}

TEST_F(Help, StatesChoicesAndRelationsInWords) {
  const auto get_unwrapped_help = [&](const std::string& topic) {
    return run("npb help " + topic + " | tr -s ' \\n' ' '").out;
  };
  const std::string help = get_unwrapped_help("IS");
  for (const char* expected_text :
       {"[CLASS] [DEVICE] [options]", "S, W, A, B, C, D, E. The default", "It requires --tune.",
        "It cannot be combined with --repeat, --trace or --tune.", "--kernel-dir DIR Read"})
    EXPECT_TRUE(contains(help, expected_text)) << expected_text << '\n' << help;
  EXPECT_TRUE(contains(get_unwrapped_help("devices"), "The choices are table, json, csv"));
}

TEST_F(Help, RejectsAnUnknownTopicOrCommand) {
  expect_error_exit("npb help xx", 2, "unknown command or benchmark 'xx'; use run list sweep");
  expect_error_exit("npb xx", 2, "unknown command 'xx'; use run list sweep");
  expect_error_exit("npb run", 2, "see npb run --help");
  expect_error_exit("npb compare --fast a b", 2, "see npb compare --help");
}

TEST_F(Help, ManPagesAndCompletionsHaveEveryOption) {
  ASSERT_EQ(run("npb write-manuals manuals").status, 0);
  for (const auto& [topic, command] : get_commands_by_topic()) {
    const std::string page =
        std::regex_replace(read("manuals/man1/npb-" + topic + ".1"), std::regex(R"(\\-)"), "-");
    const std::vector<std::string> candidates = tokenize(complete_in_bash(command + " --"), " ");
    const std::vector<std::string> options = tokenize(
        run(command + " --help | grep -E '^  [-A-Z]' | cut -c1-26 | grep -oE -e '--[a-z-]+'").out,
        "\n");
    EXPECT_FALSE(options.empty()) << command;
    for (const std::string& option : options) {
      EXPECT_TRUE(contains(page, option)) << command << ' ' << option;
      EXPECT_EQ(std::ranges::count(candidates, option), 1) << command << ' ' << option;
      EXPECT_TRUE(contains(read("manuals/zsh/_npb"), option)) << option;
      EXPECT_TRUE(contains(read("manuals/fish/npb.fish"), " -l " + option.substr(2))) << option;
    }
  }
}

TEST_F(Help, BashCompletesCommandsAndValues) {
  ASSERT_EQ(run("npb write-manuals manuals").status, 0);
  for (const auto& [words, expected] :
       std::vector<std::pair<std::string, std::string>>{{"npb sw", "sweep"},
                                                        {"npb run f", "ft"},
                                                        {"npb run FT g", "gpu"},
                                                        {"npb help comp", "compare"},
                                                        {"bin/npb-ft C --dur", "--duration"},
                                                        {"npb-is --class ''", "S W A B C D E"},
                                                        {"npb-ft --variant =", "cpu gpu"},
                                                        {"npb-ft --variant = g", "gpu"},
                                                        {"npb-ft --repeat ''", "auto"},
                                                        {"npb-ft --parts ''", ""},
                                                        {"npb-ft --json ''", "default"},
                                                        {"npb-sweep --out ''", "dirnames"},
                                                        {"npb report ''", "default"},
                                                        {"npb report --format ht", "html"}}) {
    EXPECT_EQ(complete_in_bash(words), expected) << words;
  }
}

}  // namespace
}  // namespace npb::test
