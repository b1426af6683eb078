#include "common/cli/options.hpp"

#include <cmath>
#include <set>

#include "common/cli/help.hpp"
#include "common/clu/selection.hpp"
#include "common/report/record.hpp"
#include "common/support/file.hpp"
#include "common/support/strings.hpp"
#include "common/support/system_info.hpp"

namespace npb {
namespace {

void add_assignment_option(CLI::App& app, const std::string& option, Assignments& assignments,
                           const std::string& help) {
  const auto parse = [option, &assignments](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const std::vector<std::string> sides = split(text, "=");
      if (sides.size() != 2) {
        throw Error(ExitStatus::bad_input, "{} takes NAME=VALUE, not '{}'", option, text);
      }
      assignments.emplace_back(to_lower(sides[0]), sides[1]);
    }
  };
  app.add_option_function<std::vector<std::string>>(option, parse, help)
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

std::map<std::string, std::string> parse_tags(const std::vector<std::string>& assignments) {
  std::map<std::string, std::string> tags;
  for (const std::string& assignment : assignments) {
    const size_t equals = assignment.find('=');
    const std::string key = trim(assignment.substr(0, equals));
    const std::string value = trim(assignment.substr(equals + 1));
    if (equals == std::string::npos || key.empty() || value.empty() ||
        std::ranges::any_of(assignment, [](unsigned char c) { return std::iscntrl(c) != 0; })) {
      throw Error(ExitStatus::bad_input,
                  "--tag takes KEY=VALUE, both non-empty and without control characters, not '{}'",
                  assignment);
    }
    if (!tags.emplace(key, value).second)
      throw Error(ExitStatus::bad_input, "--tag {} is given more than once", key);
  }
  if (tags.size() > max_tag_key_count)
    throw Error(ExitStatus::bad_input, "at most {} tags are allowed", max_tag_key_count);
  return tags;
}

/// The executable's directory and the home directory are omitted, as they may name the user.
std::string format_command_line(int argc, const char* const* argv) {
  std::string text = shell_quote(std::filesystem::path(argv[0]).filename());
  for (int index = 1; index < argc; ++index)
    text += ' ' + shell_quote(abbreviate_home_directory(argv[index]));
  return text;
}

/// Whether `path` is, or links to, a file that --kernel-dir could read.
bool is_kernel_source(const std::filesystem::path& path) {
  std::error_code is_absent;
  const std::filesystem::path extension = std::filesystem::canonical(path, is_absent).extension();
  return extension == ".cl" || extension == ".clh" || extension == ".h";
}

void reject_colliding_paths(const Options& options) {
  using NamedPath = std::pair<std::string, std::string>;
  const NamedPath json{"--json", options.json_path == "-" ? "" : options.json_path};
  const NamedPath trace{"--trace", options.trace_path};
  for (const NamedPath& output : {json, trace}) {
    if (!options.job.run.kernel_directory.empty() && is_kernel_source(output.second)) {
      throw Error(ExitStatus::bad_input, "{} would overwrite the kernel source '{}'", output.first,
                  output.second);
    }
    for (const NamedPath& other :
         {json, trace, {"--input", options.input_path}, {"--reference", options.reference_path}}) {
      if (output.first == other.first || !would_overwrite(output.second, other.second)) continue;
      throw Error(ExitStatus::bad_input, "{} and {} name the same file, '{}'", output.first,
                  other.first, output.second);
    }
  }
}

/// An unset shell variable must not pass for the default.
CLI::Validator reject_empty() {
  return {[](const std::string& text) { return trim(text).empty() ? "is empty" : ""; }, ""};
}

void add_driver_options(CLI::App& app, Options& options) {
  app.option_defaults()->group("Debugging a driver or a kernel");
  clu::BuildSettings& build = options.job.run.build;
  app.add_option("--kernel-dir", options.job.run.kernel_directory,
                 "Read kernel sources from this directory in place of the embedded ones.")
      ->check(CLI::ExistingDirectory);
  app.add_option("--dump-kernels", build.dump_directory,
                 "Write the sources, build options and binaries of the run to this directory.")
      ->type_name("DIR")
      ->check(reject_empty());
  const auto join_options = [&build](const std::vector<std::string>& texts) {
    const std::string text = fmt::format("{}", fmt::join(texts, " "));
    build.extra_options = fmt::format("{}", fmt::join(tokenize(text, " \t\r\n"), " "));
  };
  app.add_option_function<std::vector<std::string>>(
         "--build-options", join_options,
         "Add these options to every kernel build. The option can be repeated.")
      ->type_name("TEXT")
      ->allow_extra_args(false);
  app.add_flag("--build-log", build.prints_log,
               "Print the compiler's output for each program to standard error.");
  app.add_option("--check-against", options.trusted_device_request,
                 "First repeat every launch on this trusted device, and stop at the first kernel "
                 "whose output differs.")
      ->type_name("DEVICE")
      ->check(reject_empty());
}

std::string format_parameter_keys(const BenchmarkDescriptor& descriptor) {
  std::vector<std::string> keys(descriptor.parameters.size());
  std::ranges::transform(descriptor.parameters, keys.begin(), &Parameter::key);
  return fmt::format("{}", fmt::join(keys, ", "));
}

bool is_device_request(const std::string& text) {
  try {
    std::ignore = clu::DeviceRequest(text);
    return !trim(text).empty();
  } catch (const Error&) {
    return false;
  }
}

/// Whether NPB_TIMER_FLAG has one of the values with which NPB 3.4 enables its timers.
bool is_timer_flag_enabled() {
  const char* variable = std::getenv("NPB_TIMER_FLAG");
  if (variable == nullptr) return false;
  const std::string value = variable;
  const std::set<std::string> enabling_words{"", "on", "ON", "yes", "YES", "true", "TRUE"};
  return enabling_words.contains(value) || (value.front() >= '1' && value.front() <= '9');
}

/// What the parser writes: the options, and the values that are checked and converted afterwards.
struct RawArguments {
  Options options;
  std::string variant;
  std::string repeat = "1";
  std::optional<double> repeat_budget;
  double duration_seconds = 0;
  bool tune = false;
  double tuning_budget_seconds = 60;
  std::vector<std::string> tags;
};

void add_problem_options(CLI::App& app, const BenchmarkDescriptor& descriptor, Options& options) {
  app.option_defaults()->group("Problem");
  const std::vector<std::string> class_names = list_class_names(descriptor);
  // A positional argument that CLASS rejects goes to DEVICE, so the class can be omitted.
  app.validate_positionals();
  app.add_option("CLASS,--class", options.class_name,
                 fmt::format("The problem size, from smallest to largest: {}. The default is S.",
                             fmt::join(class_names, ", ")))
      ->check(suggest_choices(class_names))
      ->check([](const std::string& text) {
        return is_device_request(text) ? fmt::format("'{}' is a device, not a class", text) : "";
      });
  app.add_option("DEVICE,--device", options.device_request,
                 "The device: cpu, gpu, accelerator, all, or indices from --list-devices. The "
                 "default is $OPENCL_DEVICE_TYPE, or else a discrete GPU, an integrated one or "
                 "the CPU, in that order.")
      ->envname("OPENCL_DEVICE_TYPE")
      ->check(suggest_choices({"cpu", "gpu", "accelerator", "all"}));
  add_assignment_option(
      app, "--problem", options.problem_overrides,
      fmt::format("Override a parameter of the class: {}.", format_parameter_keys(descriptor)));
  if (!descriptor.input_format.records.empty()) {
    app.add_option("--input", options.input_path,
                   "Read the parameters from a file in NASA's format.")
        ->type_name("FILE")
        ->check(reject_empty());
  }
  app.add_option("--reference", options.reference_path,
                 "Verify against the results in a stored report of the same problem.")
      ->type_name("FILE")
      ->check(reject_empty());
}

void add_measurement_options(CLI::App& app, RawArguments& arguments) {
  Options& options = arguments.options;
  app.option_defaults()->group("Measuring");
  app.add_option("--repeat", arguments.repeat,
                 "Time and verify N runs, or with auto repeat until their median is precise.")
      ->type_name("N|auto");
  app.add_option("--repeat-budget", arguments.repeat_budget,
                 fmt::format("Limit the time of --repeat auto. The default is {} s.",
                             automatic_sample_policy.time_limit_seconds))
      ->check(CLI::Range(0.0, 1e6).description(""))
      ->type_name("SECONDS");
  app.add_option("--duration", arguments.duration_seconds,
                 "Repeat for this long as a burn-in, verifying every run.")
      ->type_name("SECONDS")
      ->excludes("--repeat");
  app.add_flag("--profile", options.job.run.enable_profiling,
               "Report the time and the bandwidth of each kernel. NPB_TIMER_FLAG=1 in the "
               "environment does the same.");

  app.option_defaults()->group("Output");
  app.add_option("--json", options.json_path,
                 "Write the JSON report to this file, or with - to standard output.")
      ->type_name("FILE")
      ->check(reject_empty());
  app.add_option("--tag", arguments.tags,
                 "Record a label in the report. The option can be repeated.")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  app.add_option("--trace", options.trace_path,
                 "Write the timeline of the kernels and transfers, which Perfetto can display.")
      ->type_name("FILE")
      ->check(reject_empty())
      ->excludes("--duration");
}

void add_part_options(CLI::App& app, JobSettings& job) {
  app.option_defaults()->group("Several devices");
  app.add_option("--parts", job.part_count,
                 "Split the problem into N parts, which are assigned to the devices in turn.")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  app.add_option("--weights", job.weights, "Set the relative sizes of the parts.")
      ->type_name("A,B,...")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_tuning_options(CLI::App& app, RawArguments& arguments) {
  app.option_defaults()->group("Tuning");
  app.add_option("--variant", arguments.variant,
                 "Select the cpu or the gpu kernels. The default follows the device's type.")
      ->transform(CLI::IsMember({"cpu", "gpu"}, CLI::ignore_case));
  add_assignment_option(
      app, "--set", arguments.options.job.run.tuning_overrides,
      "Set a tunable; --list-tunables describes them. The option can be repeated.");
  app.add_flag("--tune", arguments.tune,
               "Search for the fastest values of the tunables, and save them.");
  app.add_option("--tune-budget", arguments.tuning_budget_seconds,
                 "Limit the time of --tune. The default is 60 s.")
      ->check(CLI::Range(0.0, 1e6).description(""))
      ->type_name("SECONDS")
      ->needs("--tune");
  app.add_flag("--list-tunables", arguments.options.list_tunables,
               "Describe the tunables for this problem and device, and exit.");
}

void declare_options(CLI::App& app, const BenchmarkDescriptor& descriptor,
                     RawArguments& arguments) {
  app.name(descriptor.get_executable_name());
  app.description(
      fmt::format("Run the NAS Parallel Benchmark {}: {}.", descriptor.name, descriptor.title));
  add_help_and_version(app);
  app.add_flag("--list-devices", arguments.options.list_devices,
               "List the OpenCL devices, and exit.");
  add_problem_options(app, descriptor, arguments.options);
  add_measurement_options(app, arguments);
  add_part_options(app, arguments.options.job);
  add_tuning_options(app, arguments);
  add_driver_options(app, arguments.options);
  for (const char* name :
       {"--duration", "--set", "--kernel-dir", "--build-options", "--dump-kernels"})
    app.get_option("--tune")->excludes(name);
  app.footer(
      fmt::format("Exit status:\n"
                  "  0  The run was verified, or is of class U and has finite results.\n"
                  "  1  A result is wrong or not finite.\n"
                  "  2  An argument or a file is invalid.\n"
                  "  3  There is no suitable device.\n"
                  "  4  The problem does not fit in memory.\n"
                  "  5  OpenCL, MPI or I/O failed.\n\n"
                  "Examples:\n  {0} gpu\n  {0} C gpu\n  {0} A cpu --repeat 5 --json report.json",
                  app.get_name()));
}

void resolve_repeat_options(const CLI::App& app, const RawArguments& arguments, RunSettings& run) {
  run.repeat = parse_repeat_policy(arguments.repeat);
  if (arguments.repeat_budget && !(run.repeat.is_automatic() && *arguments.repeat_budget >= 0))
    throw Error(ExitStatus::bad_input,
                "--repeat-budget takes a number of seconds, and requires --repeat auto");
  run.repeat.time_limit_seconds = arguments.repeat_budget.value_or(run.repeat.time_limit_seconds);
  if (app.count("--duration") == 0) return;
  if (!(std::isfinite(arguments.duration_seconds) && arguments.duration_seconds > 0)) {
    throw Error(ExitStatus::bad_input,
                "--duration takes a positive, finite number of seconds, not '{}'",
                app.get_option("--duration")->results().front());
  }
  run.duration_seconds = arguments.duration_seconds;
}

}  // namespace

std::vector<std::string> list_class_names(const BenchmarkDescriptor& descriptor) {
  const Json classes = load_class_table(descriptor.name).at("classes");
  std::vector<std::string> names;
  names.reserve(classes.size());
  for (const auto& entry : classes.items()) names.push_back(entry.key());
  return names;
}

CommandDescription describe_benchmark_command(const BenchmarkDescriptor& descriptor) {
  RawArguments arguments;
  CLI::App app;
  declare_options(app, descriptor, arguments);
  return describe_command(app);
}

std::optional<Options> parse_options(const BenchmarkDescriptor& descriptor, int argc,
                                     const char* const* argv) {
  RawArguments arguments;
  Options& options = arguments.options;
  // The executable may be run through a link with NASA's name, such as ft.B.x.
  const std::vector<std::string> name =
      split(std::filesystem::path(argv[0]).filename().string(), ".");
  if (name.size() == 3 && name[2] == "x") options.class_name = name[1];
  CLI::App app;
  declare_options(app, descriptor, arguments);
  if (!parse_command_line(app, argc, argv)) return std::nullopt;

  // A validator cannot check this, since it would pass the empty argument on to the next position.
  for (const char* option : {"--class", "--device"}) {
    for (const std::string& value : app.get_option(option)->results()) {
      if (trim(value).empty()) throw Error(ExitStatus::bad_input, "{} is empty", option);
    }
  }
  resolve_repeat_options(app, arguments, options.job.run);
  if (arguments.tune) options.job.tuning_budget_seconds = arguments.tuning_budget_seconds;
  if (is_timer_flag_enabled()) options.job.run.enable_profiling = true;
  if (!options.trace_path.empty())
    options.job.run.enable_profiling = options.job.run.record_timeline = true;
  options.tags = parse_tags(arguments.tags);
  options.command_line = format_command_line(argc, argv);
  reject_colliding_paths(options);
  if (!std::ranges::all_of(options.job.weights,
                           [](double weight) { return weight > 0 && weight <= 1e9; })) {
    throw Error(ExitStatus::bad_input, "--weights must be positive numbers up to 1e9");
  }
  if (!arguments.variant.empty())
    options.job.run.variant = arguments.variant == "cpu" ? Variant::cpu : Variant::gpu;
  return options;
}

Problem resolve_problem(const BenchmarkDescriptor& descriptor, const Options& options) {
  Assignments overrides;
  if (!options.input_path.empty())
    overrides = read_input_file(options.input_path, descriptor.input_format, descriptor.parameters);
  overrides.insert(overrides.end(), options.problem_overrides.begin(),
                   options.problem_overrides.end());
  Problem problem = make_problem(load_class_table(descriptor.name), descriptor.parameters,
                                 options.class_name, overrides);
  descriptor.summarize(problem);
  return problem;
}

}  // namespace npb
