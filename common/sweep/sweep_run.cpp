#include "common/sweep/sweep_run.hpp"

#include "common/cli/options.hpp"
#include "common/core/instance.hpp"
#include "common/report/failure_file.hpp"
#include "common/report/json_reader.hpp"
#include "common/report/report_json.hpp"
#include "common/support/embedded.hpp"
#include "common/support/file.hpp"
#include "common/support/system_info.hpp"

namespace npb {
namespace {

Options parse_command(const BenchmarkDescriptor& descriptor,
                      const std::vector<std::string>& command) {
  std::vector<const char*> argv(command.size());
  std::ranges::transform(command, argv.begin(), &std::string::c_str);
  const std::optional<Options> options =
      parse_options(descriptor, static_cast<int>(argv.size()), argv.data());
  if (!options || options->list_devices || options->list_tunables)
    throw Error(ExitStatus::bad_input, "the options after -- run no benchmark");
  return *options;
}

/// A hash of every program, with the files in `kernel_directory` in place of the embedded ones.
std::string hash_kernel_sources(const std::string& kernel_directory) {
  clu::Sources sources(kernel_directory);
  std::string text;
  for (const auto& file : get_embedded_files()) {
    if (file.first.ends_with(".cl")) text += sources.assemble(std::string(file.first), {});
  }
  return fmt::format("{:x}", std::hash<std::string>{}(text));
}

/// An error message without the advice that follows its cause.
std::string get_cause(const std::string& message) {
  return message.substr(0, message.find_first_of(";\n"));
}

/// The report in `text`, or null if it is incomplete or invalid.
Json parse_valid_report(const std::string& text) {
  try {
    Json report = Json::parse(text);
    parse_report(report);
    return report;
  } catch (const std::exception&) {
    return nullptr;
  }
}

}  // namespace

SweepRun::SweepRun(const SweepOptions& options, SweepPoint point, const ParsedJson& devices)
    : options_(&options),
      point_(std::move(point)),
      command_(options, point_.rank_count),
      name_(fmt::format("{} {} {}", point_.descriptor->name, point_.class_name,
                        point_.device_request)),
      stem_(fmt::format("{}.{}.{}", to_lower(point_.descriptor->name), point_.class_name,
                        point_.device_request)),
      arguments_{options.executable_directory / point_.descriptor->get_executable_name(),
                 point_.class_name, point_.device_request, "--json", command_.get_data_path()} {
  const BenchmarkDescriptor& descriptor = *point_.descriptor;
  if (point_.rank_count != 0) {
    name_ += fmt::format(", {} rank{}", point_.rank_count, point_.rank_count == 1 ? "" : "s");
    stem_ += fmt::format(".np{}", point_.rank_count);
  }
  arguments_.insert(arguments_.end(), options.benchmark_arguments.begin(),
                    options.benchmark_arguments.end());
  benchmark_options_ = parse_command(descriptor, arguments_);
  // A second process would tune again, overwrite the trace, or repeat the burn-in.
  if (options.repeat == "auto" && !benchmark_options_.job.tuning_budget_seconds &&
      benchmark_options_.trace_path.empty() && !benchmark_options_.job.run.duration_seconds) {
    process_policy_ = automatic_process_policy;
    process_policy_.time_limit_seconds = options.repeat_budget_seconds;
  }
  // The options that the sweep adds may conflict with the user's.
  benchmark_options_ = parse_command(descriptor, make_next_arguments());

  describe_identity(devices);
  if (!load_class_table(descriptor.name).at("classes").contains(point_.class_name)) {
    skip_reason_ = fmt::format("unknown class '{}'", point_.class_name);
    return;
  }
  const Problem problem = resolve_problem(descriptor, benchmark_options_);
  identity_["class"] = problem.class_name;
  identity_["problem"] = problem.parameters;
  tolerance_ = descriptor.get_result_tolerance(problem);
  if (const ParsedJson& selected = devices.at("requests").at(point_.device_request);
      selected.is_string())
    skip_reason_ = get_cause(selected);
}

void SweepRun::describe_identity(const ParsedJson& devices) {
  const ParsedJson& selected = devices.at("requests").at(point_.device_request);
  std::vector<std::string> arguments(options_->benchmark_arguments.size());
  std::ranges::transform(options_->benchmark_arguments, arguments.begin(),
                         abbreviate_home_directory);
  // NPB_TIMER_FLAG stands for an option that changes the times.
  if (benchmark_options_.job.run.enable_profiling && benchmark_options_.trace_path.empty() &&
      std::ranges::count(arguments, "--profile") == 0)
    arguments.emplace_back("--profile");
  identity_ = {{"schema_version", report_schema_version},
               {"version", get_suite_version()},
               {"benchmark", point_.descriptor->name},
               {"context", make_context_json(benchmark_options_.command_line)},
               {"tags", benchmark_options_.tags},
               {"devices", selected.is_string() ? Json::array() : Json(selected)},
               {"sweep", {{"repeat", options_->repeat}, {"arguments", arguments}}}};
  Json& sweep = identity_["sweep"];
  if (const std::string& directory = benchmark_options_.job.run.kernel_directory;
      !directory.empty())
    sweep["kernel_hash"] = hash_kernel_sources(directory);
  if (options_->is_concurrent) sweep["concurrent"] = true;
  if (command_.get_launcher().empty()) return;
  sweep["launcher"] = abbreviate_home_directory(command_.get_launcher());
  sweep["first_node"] = {{"host", devices.at("host")}, {"devices", identity_["devices"]}};
  identity_["context"]["host"] = devices.at("host");
  if (point_.rank_count != 0) identity_["processes"] = identity_["parts"] = point_.rank_count;
}

void SweepRun::make_trace_path_unique() {
  std::string& path = benchmark_options_.trace_path;
  // This is false for no path, and for a pipe.
  if (!would_overwrite(path, path)) return;
  std::filesystem::path unique_path = path;
  unique_path.replace_filename(
      fmt::format("{}.{}{}", unique_path.stem().string(), stem_, unique_path.extension().string()));
  for (size_t index = 1; index < arguments_.size(); ++index) {
    std::string& argument = arguments_[index];
    if (argument == "--trace=" + path || (arguments_[index - 1] == "--trace" && argument == path))
      argument.replace(argument.size() - path.size(), path.size(), unique_path);
  }
  path = unique_path;
}

std::vector<std::string> SweepRun::make_next_arguments() const {
  std::vector<std::string> arguments = arguments_;
  if (benchmark_options_.job.run.duration_seconds && options_->repeat == "auto") return arguments;
  const std::string repeat = process_policy_.is_automatic()
                                 ? std::to_string(choose_samples_per_process(medians_))
                                 : options_->repeat;
  arguments.insert(arguments.end(), {"--repeat", repeat});
  if (repeat == "auto")
    arguments.insert(arguments.end(),
                     {"--repeat-budget", fmt::format("{}", options_->repeat_budget_seconds)});
  return arguments;
}

std::vector<std::string> SweepRun::prepare_next_command() const {
  return command_.prepare(make_next_arguments());
}

double SweepRun::get_timeout_seconds() const {
  if (options_->timeout_seconds == 0) return 0;
  return options_->timeout_seconds + benchmark_options_.job.run.duration_seconds.value_or(0);
}

SweepRun::Result SweepRun::make_failure(const std::string& reason, const std::string& log) const {
  Json identity = identity_;
  identity["context"]["timestamp"] = get_timestamp();
  return {"", ".failed", format_failure_file(reason, identity), log};
}

SweepRun::Result SweepRun::interpret_abnormal_exit(const SubprocessResult& process) const {
  const auto has_exited_with = [&](ExitStatus status) {
    return process.has_exited_with(static_cast<int>(status));
  };
  // The exit status decides; the message, which follows any output of the driver, is only shown.
  const std::string prefix = point_.descriptor->get_executable_name() + ": ";
  const size_t begin = process.standard_error.find(prefix);
  const std::string message = begin == std::string::npos
                                  ? process.describe_termination()
                                  : trim(process.standard_error.substr(begin + prefix.size()));
  // A device that is lost between two processes is a failure.
  if (reports_.empty() &&
      (has_exited_with(ExitStatus::no_device) || has_exited_with(ExitStatus::too_large)))
    return {get_cause(message)};
  // The arguments have been checked, so this benchmark or class cannot have so many parts.
  const JobSettings& job = benchmark_options_.job;
  const bool may_be_split = (!command_.get_launcher().empty() && point_.rank_count != 1) ||
                            job.part_count > 1 || job.weights.size() > 1 ||
                            identity_.at("devices").size() > 1;
  if (has_exited_with(ExitStatus::bad_input) && may_be_split && begin != std::string::npos)
    return {get_cause(message)};
  if (has_exited_with(ExitStatus::bad_input)) throw Error(ExitStatus::bad_input, "{}", message);

  const std::string log = process.standard_output + process.standard_error;
  if (process.termination == SubprocessResult::Termination::timed_out)
    return make_failure(fmt::format("hung: stopped after {} s", get_timeout_seconds()), log);
  return make_failure("crashed: " + message.substr(0, message.find('\n')), log);
}

std::optional<SweepRun::Result> SweepRun::make_interrupted_result(SubprocessResult process) const {
  command_.collect(process);
  Json report = parse_valid_report(process.data);
  if (report.is_null() || !benchmark_options_.job.run.duration_seconds) return std::nullopt;
  report["sweep"] = identity_.at("sweep");
  return Result{"", ".json", format_json(report), process.standard_output + process.standard_error};
}

SweepRun::Result SweepRun::add_process(SubprocessResult process) {
  has_stopped_ = true;
  command_.collect(process);
  elapsed_seconds_ += process.seconds;
  Json report = parse_valid_report(process.data);
  const bool is_wrong = process.has_exited_with(static_cast<int>(ExitStatus::verification_failed));
  if (report.is_null() || !(is_wrong || process.has_exited_with(0)))
    return interpret_abnormal_exit(process);

  report["sweep"] = identity_.at("sweep");
  const std::string process_log = process.standard_output + process.standard_error;
  if (is_wrong) return {"", ".json", format_json(report), process_log};
  // Under the launcher of another MPI library, each rank runs the whole problem.
  if (point_.rank_count != 0 && report.at("processes") != point_.rank_count) {
    return make_failure(fmt::format("not launched: the run had {} MPI ranks and not {}",
                                    report.at("processes").dump(), point_.rank_count),
                        process_log);
  }
  // Only the first process compiles, which says nothing about the cost of further ones.
  if (reports_.empty()) elapsed_seconds_ -= report.at("phases").at("build").get<double>();
  log_ += process_log;
  reports_.push_back(report);
  medians_.push_back(report.at("seconds"));

  for (const Check& check :
       compare_results(flatten_results(report.at("results")),
                       flatten_results(reports_[0].at("results")), tolerance_)) {
    if (check.passed()) continue;
    return make_failure(
        fmt::format("inconsistent: {} is {} in one process and {} in another", check.name,
                    fmt::join(check.reference, " "), fmt::join(check.value, " ")),
        log_);
  }
  has_stopped_ = false;
  return {"", ".json", format_json(reports_.size() == 1 ? report : merge_reports(reports_)), log_};
}

}  // namespace npb
