#include "common/cli/main.hpp"

#include <unistd.h>

#include <csignal>

#include "common/cli/command.hpp"
#include "common/cli/options.hpp"
#include "common/clu/driver_environment.hpp"
#include "common/clu/selection.hpp"
#include "common/core/instance.hpp"
#include "common/core/parts.hpp"
#include "common/core/tuning_database.hpp"
#include "common/report/json_reader.hpp"
#include "common/report/reference.hpp"
#include "common/report/report_json.hpp"
#include "common/report/report_text.hpp"
#include "common/report/tunable_table.hpp"
#include "common/support/file.hpp"
#include "common/support/strings.hpp"

namespace npb {
namespace {

/// PoCL crashes on a corrupt cache, which nothing here can check beforehand. Call this once the
/// drivers have started, since LLVM installs handlers of its own.
void install_crash_handler(const std::string& command) {
  static const std::string message = command +
                                     ": crashed, probably inside the OpenCL driver; try deleting "
                                     "its kernel cache (PoCL's is ~/.cache/pocl)\n";
  for (const int signal : {SIGABRT, SIGBUS, SIGILL, SIGSEGV}) {
    std::signal(signal, [](int) {
      std::ignore = write(STDERR_FILENO, message.data(), message.size());
      std::_Exit(static_cast<int>(ExitStatus::failure));
    });
  }
}

std::vector<clu::Device> select_devices(const clu::DeviceRequest& request,
                                        const std::vector<clu::Device>& devices, bool is_launched) {
  try {
    return request.select(devices, is_launched);
  } catch (const Error& error) {
    if (!is_launched || std::getenv("OCL_ICD_FILENAMES") == nullptr) throw;
    throw Error(error.status(),
                "{}\nmpirun may have cut the list of drivers short; pass it -x "
                "OCL_ICD_FILENAMES=\"$OCL_ICD_FILENAMES\"",
                error.what());
  }
}

clu::Device select_trusted_device(const clu::DeviceRequest& request,
                                  const std::vector<clu::Device>& devices) {
  const std::vector<clu::Device> selected = request.select(devices);
  if (selected.size() > 1)
    throw Error(ExitStatus::bad_input, "--check-against takes one device, not {}", selected.size());
  return selected.front();
}

/// A user who names no device should learn why the run is not on the GPU.
void print_unused_gpus(const std::vector<clu::Device>& devices, const clu::Device& selected) {
  for (const clu::Device& device : devices) {
    if (selected.get_type_name() != "gpu" && device.get_type_name() == "gpu")
      std::cerr << fmt::format("Note: {} is not used, since it has {}.\n", device.name,
                               clu::format_fp64_status(device));
  }
}

[[noreturn]] void throw_verification_failure(const Report& report) {
  const std::vector<Check>& checks = report.verification.checks;
  const auto failed_count = std::ranges::count_if(checks, std::not_fn(&Check::passed));
  throw Error(ExitStatus::verification_failed, "verification failed: {}; Mop/s is not reported",
              failed_count == 0 ? "a result is not finite"
                                : fmt::format("{} of {} checks", failed_count, checks.size()));
}

void print_tunables(const BenchmarkDescriptor& descriptor, const Problem& problem,
                    const clu::Device& device, RunSettings settings) {
  settings.tuned_values = TuningDatabase(device).find_tuned_values(
      {descriptor.name, settings.resolve_variant(device), problem});
  const BenchmarkInstance instance(descriptor, problem, device, settings);
  print(render(make_tunables_document(instance.tuning.get_tunables()), Format::table));
}

ExitStatus execute(const BenchmarkDescriptor& descriptor, Options options) {
  if (options.list_devices) {
    print(clu::format_device_table(clu::find_devices()) + '\n');
    return ExitStatus::success;
  }

  // Bad arguments are rejected before a driver starts.
  const Problem problem = resolve_problem(descriptor, options);
  if (!options.reference_path.empty())
    options.job.run.reference_values =
        read_reference_values(options.reference_path, descriptor, problem);
  const clu::DeviceRequest request(options.device_request);
  const clu::DeviceRequest trusted_request(options.trusted_device_request);
  if (options.job.run.build.prints_log) clu::disable_driver_caches();
  // This precedes MPI, which may start the OpenCL drivers itself to map the node.
  const std::vector<clu::Device> devices = clu::find_devices();
  if (options.list_tunables) {
    print_tunables(descriptor, problem, request.select(devices).front(), options.job.run);
    return ExitStatus::success;
  }
  const std::unique_ptr<comm::ProcessTransport> mpi =
      options.job.part_count == 1 ? nullptr : comm::initialize_mpi();
  install_crash_handler(descriptor.get_executable_name());
  const bool writes_report = mpi == nullptr || mpi->get_rank() == 0;
  const bool has_json_file = !options.json_path.empty() && options.json_path != "-";
  if (writes_report && has_json_file) require_writable(options.json_path);
  if (writes_report && !options.trace_path.empty()) require_writable(options.trace_path);

  if (options.json_path != "-")
    options.job.run.on_timing_start = [&] {
      print(format_banner(descriptor.name, problem.class_name));
    };
  const std::vector<clu::Device> selected = select_devices(request, devices, mpi != nullptr);
  if (writes_report && options.device_request.empty()) print_unused_gpus(devices, selected.front());
  if (!options.trusted_device_request.empty())
    options.job.trusted_device = select_trusted_device(trusted_request, devices);
  const Report report = run_parts(descriptor, problem, selected, options.job, mpi.get());
  if (!writes_report) return ExitStatus::success;
  const Json json = make_report_json(report, options.command_line, options.tags);
  // The text comes first, so that the result survives a disk that has filled up meanwhile. But
  // Ctrl-C also ends the reader of a pipe, such as tee, and the text then raises SIGPIPE.
  if (has_json_file && report.is_interrupted) write_file(options.json_path, format_json(json));
  print(options.json_path == "-" ? format_json(json) : format_report_text(report, json));
  if (has_json_file && !report.is_interrupted) write_file(options.json_path, format_json(json));
  if (!options.trace_path.empty()) write_file(options.trace_path, format_json(report.trace, -1));
  if (report.status == VerificationStatus::unsuccessful) throw_verification_failure(report);
  if (!options.reference_path.empty())
    require_shared_results(options.reference_path, options.job.run.reference_values, report);
  if (const auto slowdown = report.burn_in ? report.burn_in->find_slowdown() : std::nullopt) {
    std::cerr << fmt::format("Warning: the runs slowed down {}.\n",
                             describe_slowdown(slowdown->ratio, slowdown->start_seconds));
  }
  if (report.is_interrupted) {
    throw Error(ExitStatus::interrupted, "interrupted; the report has the {} completed runs",
                report.get_repeat_count());
  }
  return ExitStatus::success;
}

}  // namespace

int main(const BenchmarkDescriptor& descriptor, int argc, const char* const* argv) {
  return run_command(descriptor.get_executable_name(), [&] {
    const std::optional<Options> options = parse_options(descriptor, argc, argv);
    return options ? execute(descriptor, *options) : ExitStatus::success;
  });
}

}  // namespace npb
