// npb list and npb run.

#include <unistd.h>

#include "common/cli/command.hpp"
#include "common/cli/command_description.hpp"
#include "common/cli/options.hpp"
#include "common/report/tunable_table.hpp"
#include "tools/commands.hpp"
#include "tools/registry.hpp"

namespace npb::tools {
namespace {

void print_benchmarks() {
  for (const BenchmarkDescriptor* descriptor : get_registry()) {
    const std::string class_names = fmt::format("{}", fmt::join(list_class_names(*descriptor), ""));
    print(fmt::format("{:<6} {:<9} {}\n", to_lower(descriptor->name), class_names,
                      descriptor->title));
  }
}

/// Replaces this process with the executable of a benchmark.
void exec_benchmark(const BenchmarkDescriptor& descriptor, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   get_executable_directory() / descriptor.get_executable_name());
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& text) { return text.data(); });
  execv(argv[0], argv.data());
  throw Error(ExitStatus::failure, "cannot run '{}': {}", argv[0], std::strerror(errno));
}

}  // namespace

std::vector<std::string> list_benchmark_names() {
  std::vector<std::string> names;
  names.reserve(get_registry().size());
  for (const BenchmarkDescriptor* descriptor : get_registry())
    names.push_back(to_lower(descriptor->name));
  return names;
}

const BenchmarkDescriptor& find_descriptor(const std::string& name) {
  for (const BenchmarkDescriptor* descriptor : get_registry()) {
    if (descriptor->name == to_upper(name)) return *descriptor;
  }
  throw Error(ExitStatus::bad_input, "unknown benchmark '{}'; use {}", name,
              fmt::join(list_benchmark_names(), " "));
}

std::filesystem::path get_executable_directory() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

void add_run_commands(CLI::App& app, std::vector<std::string> benchmark_arguments) {
  CLI::App& run = *app.add_subcommand("run", "Run one benchmark.");
  const auto name = std::make_shared<std::string>();
  run.add_option("BENCHMARK", *name, "The benchmark to run.")
      ->required()
      ->check(suggest_choices(list_benchmark_names()));
  const auto arguments = std::make_shared<std::vector<std::string>>(std::move(benchmark_arguments));
  run.add_option("ARGUMENT", *arguments,
                 "The class, the device and the options, which npb help BENCHMARK describes.");
  run.footer("Examples:\n  npb run ft gpu\n  npb run cg C gpu --repeat 5 --json cg.json");
  run.callback([name, arguments] { exec_benchmark(find_descriptor(*name), *arguments); });

  CLI::App& list = *app.add_subcommand("list", "List the benchmarks and their classes.");
  const auto lists_tunables = std::make_shared<bool>(false);
  list.add_flag("--tunables", *lists_tunables, "Print the reference of all tunables, in Markdown.");
  list.callback([lists_tunables] {
    *lists_tunables ? print(format_tunable_reference(get_registry())) : print_benchmarks();
  });
}

}  // namespace npb::tools
