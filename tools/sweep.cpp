#include "common/sweep/sweep.hpp"

#include "common/clu/selection.hpp"
#include "common/support/embedded.hpp"
#include "common/sweep/device_query.hpp"
#include "tools/commands.hpp"
#include "tools/registry.hpp"

namespace npb::tools {
namespace {

struct SweepArguments {
  std::string benchmarks;
  std::string classes = "S";
  std::string devices;
  std::string ranks;
  SweepOptions options;
};

/// The distinct items of a list, in order.
std::vector<std::string> parse_list(const std::string& text) {
  std::vector<std::string> items;
  for (const std::string& item : tokenize(text, ", ")) {
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
  return items;
}

void require_known_class(const std::string& class_name) {
  std::vector<std::string> names;
  for (const BenchmarkDescriptor* descriptor : get_registry()) {
    const Json table = load_class_table(descriptor->name);
    for (const auto& entry : table.at("classes").items()) {
      if (entry.key() == class_name) return;
      if (std::ranges::count(names, entry.key()) == 0) names.push_back(entry.key());
    }
  }
  throw Error(ExitStatus::bad_input, "unknown class '{}'; use {}", class_name,
              fmt::join(names, " "));
}

std::vector<size_t> parse_rank_counts(const std::string& text) {
  std::set<size_t> counts;
  for (const std::string& item : parse_list(text)) {
    const size_t count = parse_number<size_t>(item).value_or(0);
    if (count == 0)
      throw Error(ExitStatus::bad_input, "--ranks takes positive integers, not '{}'", item);
    counts.insert(count);
  }
  return {counts.begin(), counts.end()};
}

void require_consistent_launcher(const SweepOptions& options) {
  if (contains(options.launcher, rank_placeholder) == options.rank_counts.empty()) {
    throw Error(ExitStatus::bad_input,
                "--ranks and a --launcher with {0} require each other, as in --launcher 'mpirun "
                "-np {0}' --ranks 1,2,4",
                rank_placeholder);
  }
  if (!options.launcher.empty() &&
      (options.is_concurrent ||
       std::ranges::count(options.device_requests, each_device_request) != 0)) {
    throw Error(ExitStatus::bad_input,
                "--launcher splits each run over the devices, so it excludes --concurrent and "
                "--devices each");
  }
}

SweepOptions resolve_sweep_options(const SweepArguments& arguments) {
  SweepOptions options = arguments.options;
  for (const std::string& name : parse_list(to_lower(arguments.benchmarks)))
    options.benchmarks.push_back(&find_descriptor(name));
  if (options.benchmarks.empty()) options.benchmarks = get_registry();
  options.class_names = parse_list(to_upper(arguments.classes));
  std::ranges::for_each(options.class_names, require_known_class);
  options.device_requests = parse_list(to_lower(arguments.devices));
  for (const std::string& request : options.device_requests)
    if (request != each_device_request) std::ignore = clu::DeviceRequest(request);
  options.launcher = trim(options.launcher);
  options.rank_counts = parse_rank_counts(arguments.ranks);
  require_consistent_launcher(options);

  const RepeatPolicy repeat = parse_repeat_policy(options.repeat);
  options.repeat = repeat.is_automatic() ? "auto" : std::to_string(repeat.max_count);
  if (!(options.timeout_seconds >= 0 && options.repeat_budget_seconds >= 0))
    throw Error(ExitStatus::bad_input, "--timeout and --repeat-budget take a number of seconds");
  options.executable_directory = get_executable_directory();
  return options;
}

void add_device_query_command(CLI::App& app) {
  const auto path = std::make_shared<std::string>();
  const auto requests = std::make_shared<std::vector<std::string>>();
  CLI::App& command = *app.add_subcommand(device_query_command)->group("");
  command.add_option("FILE", *path)->required();
  command.add_option("REQUEST", *requests);
  command.callback([=] { write_file(*path, format_json(resolve_device_requests(*requests))); });
}

}  // namespace

void add_sweep_command(CLI::App& app, std::vector<std::string> benchmark_arguments,
                       ExitStatus& status) {
  const auto arguments = std::make_shared<SweepArguments>();
  SweepOptions& options = arguments->options;
  options.benchmark_arguments = std::move(benchmark_arguments);
  CLI::App& command = *app.add_subcommand("sweep", "Run benchmarks over classes and device types.");
  // An unset shell variable must not pass for the default.
  const CLI::Validator non_empty(
      [](const std::string& text) { return tokenize(text, ", ").empty() ? "needs a value" : ""; },
      "");
  const auto add_option = [&](const char* name, auto& value, const char* type,
                              const std::string& help) {
    command.add_option(name, value, help)
        ->type_name(type)
        ->check(non_empty)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  };
  add_option("--benchmarks", arguments->benchmarks, "LIST",
             "Run these benchmarks. The default is all of them.");
  add_option("--classes", arguments->classes, "LIST", "Run these classes. The default is S.");
  add_option("--devices", arguments->devices, "LIST",
             "Use these of cpu, gpu, accelerator, all or indices, or with each test every device "
             "on its own. The default is every type that "
             "is present.");
  command.add_flag("--concurrent", options.is_concurrent,
                   "Run each benchmark on all the devices at the same time.");
  add_option("--launcher", options.launcher, "COMMAND",
             "Start each run through this shell command, such as 'mpirun -np {ranks}'.");
  add_option("--ranks", arguments->ranks, "LIST",
             "Run a scaling study with these values of {ranks} in the launcher.");
  add_option("--repeat", options.repeat, "N|auto",
             "Time N repeats of each run. The default, auto, starts processes until their median "
             "is precise.");
  add_option("--repeat-budget", options.repeat_budget_seconds, "SECONDS",
             fmt::format("Limit the time of --repeat auto for each run. The default is {} s.",
                         options.repeat_budget_seconds));
  add_option("--timeout", options.timeout_seconds, "SECONDS",
             fmt::format("Stop a process as hung after this time. The default is {} s.",
                         options.timeout_seconds));
  add_option(
      "--out", options.output_directory, "DIR",
      fmt::format("Store the runs here. The default is {}.", options.output_directory.string()));
  command.add_flag("--overwrite", options.overwrite,
                   "Run again what DIR already has. Without this option, a sweep resumes.");
  command.set_version_flag("--version", fmt::format("npb {}", get_suite_version()),
                           "Print the version, and exit.");
  command.footer(
      "Options after -- go to each benchmark.\n\nExamples:\n"
      "  npb sweep --benchmarks ep,ft --classes S,W --devices cpu,gpu --out today\n"
      "  npb sweep --classes C --devices gpu --out profiled -- --profile");
  command.callback([arguments, &status] {
    status = run_sweep(resolve_sweep_options(*arguments), get_registry());
  });
  add_device_query_command(app);
}

}  // namespace npb::tools
