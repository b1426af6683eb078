#include "common/core/parts.hpp"

#include <iostream>
#include <thread>

#include "common/core/instance.hpp"
#include "common/core/runner.hpp"
#include "common/core/tuner.hpp"
#include "common/core/tuning_database.hpp"

namespace npb {
namespace {

/// Runs the problem once, with every launch repeated on the trusted device. Returns the number of
/// launches, or throws at the first that differs.
size_t check_launches(const BenchmarkDescriptor& descriptor, const Problem& problem,
                      const clu::Device& device, const JobSettings& job) {
  RunSettings settings = job.run;
  settings.trusted_device = job.trusted_device;
  settings.repeat = make_fixed_policy(1);
  settings.duration_seconds.reset();
  settings.enable_profiling = settings.record_timeline = false;
  settings.on_timing_start = nullptr;
  const size_t launch_count =
      run_benchmark(descriptor, problem,
                    clu::restrict_to_common_limits(device, *job.trusted_device), settings,
                    Progress("checking launches: "))
          .checked_launch_count;
  std::cerr << fmt::format("All {} launches on {} agree with the trusted {}.\n", launch_count,
                           device.name, job.trusted_device->name);
  return launch_count;
}

/// Every part returns the same report, except for the details of its own device.
Report run_part(const BenchmarkDescriptor& descriptor, const Problem& problem,
                const clu::Device& device, JobSettings job, comm::Transport& transport) {
  const size_t part_count = transport.get_size();
  if (job.weights.empty()) job.weights.assign(part_count, 1);
  if (job.weights.size() != part_count) {
    throw Error(ExitStatus::bad_input, "--weights has {} values for {} parts", job.weights.size(),
                part_count);
  }
  if (job.tuning_budget_seconds && part_count > 1)
    throw Error(ExitStatus::bad_input, "--tune works on one part; choose one device");

  if (job.trusted_device && part_count > 1)
    throw Error(ExitStatus::bad_input, "--check-against works on one part; choose one device");

  RunSettings& settings = job.run;
  const TuningDatabase database(device);
  if (part_count == 1)
    settings.tuned_values =
        database.find_tuned_values({descriptor.name, settings.resolve_variant(device), problem});
  if (job.tuning_budget_seconds)
    settings.tuned_values = tune(descriptor, problem, device, settings, *job.tuning_budget_seconds);

  const size_t checked_launch_count =
      job.trusted_device ? check_launches(descriptor, problem, device, job) : 0;

  settings.enable_telemetry = true;
  Report report =
      run_benchmark(descriptor, problem, device, settings, Progress("", transport.get_rank() == 0),
                    {transport, job.weights, device.get_concurrency()});
  report.trusted_device = job.trusted_device;
  report.checked_launch_count = checked_launch_count;
  report.peak_performance = database.get_peak_performance();
  if (std::ranges::adjacent_find(job.weights, std::not_equal_to{}) != job.weights.end())
    report.weights = job.weights;
  if (!report.unused_tuned_names.empty()) {
    std::cerr << fmt::format(
        "Note: this run has no tunable named {}, so the value in {} was ignored.\n",
        fmt::join(report.unused_tuned_names, " or "), database.get_path().string());
  }
  return report;
}

Report run_on_threads(const BenchmarkDescriptor& descriptor, const Problem& problem,
                      const std::vector<clu::Device>& devices, const JobSettings& job,
                      size_t part_count) {
  for (const clu::Device& device : devices) {
    if (part_count > 1 && !device.quirks.is_thread_safe)
      throw Error(ExitStatus::no_device, "{} cannot run parts on threads; use mpirun", device.name);
  }
  // Waking a thread takes as long as a short kernel. Polling would take a core from a CPU device.
  const bool has_spare_cores = part_count < std::thread::hardware_concurrency() &&
                               std::ranges::none_of(devices, [](const clu::Device& device) {
                                 return device.get_type_name() == "cpu";
                               });
  const double poll_seconds = has_spare_cores ? 1e-3 : 0;
  Report first_report;
  const auto run_rank = [&](comm::Transport& transport) {
    const size_t rank = transport.get_rank();
    Report report = run_part(descriptor, problem, devices[rank % devices.size()], job, transport);
    if (rank == 0) first_report = std::move(report);
  };
  comm::run_on_threads(part_count, run_rank, poll_seconds);
  return first_report;
}

/// Throws unless `part_count` equal parts together fit the device.
void require_parts_fit(const BenchmarkDescriptor& descriptor, const Problem& problem,
                       const clu::Device& device, const RunSettings& settings, size_t part_count) {
  size_t total_size = 0;
  for (size_t index = 0; index < part_count; ++index) {
    comm::Part part;
    part.decomposition = {std::vector<double>(part_count, 1), index, device.get_concurrency()};
    const BenchmarkInstance instance(descriptor, problem, device, settings, part);
    instance.context.require_fit(total_size);
    total_size += instance.context.get_allocated_size();
  }
}

}  // namespace

size_t count_parts_to_fit(const BenchmarkDescriptor& descriptor, const Problem& problem,
                          const clu::Device& device, const RunSettings& settings) {
  constexpr size_t max_part_count = 64;
  std::exception_ptr unsplit_error;
  for (size_t count = 1; count <= (device.quirks.is_thread_safe ? max_part_count : 1); count *= 2) {
    try {
      require_parts_fit(descriptor, problem, device, settings, count);
      return count;
    } catch (const clu::BufferLimitError&) {
      if (count == 1) unsplit_error = std::current_exception();
    } catch (const Error&) {
      if (count == 1) throw;
      break;  // the parts need more memory, or are too thin
    }
  }
  std::rethrow_exception(unsplit_error);
}

Report run_parts(const BenchmarkDescriptor& descriptor, const Problem& problem,
                 const std::vector<clu::Device>& devices, const JobSettings& job,
                 comm::ProcessTransport* mpi) {
  if (mpi != nullptr) {
    if (job.part_count != 0 && job.part_count != mpi->get_size()) {
      throw Error(ExitStatus::bad_input,
                  "under MPI each of the {} ranks is one part; leave --parts out", mpi->get_size());
    }
    Report report = run_part(descriptor, problem,
                             devices[mpi->get_node_local_rank() % devices.size()], job, *mpi);
    report.process_count = mpi->get_size();
    return report;
  }

  const size_t part_count =
      job.part_count != 0 ? job.part_count : std::max(job.weights.size(), devices.size());
  if (part_count < devices.size()) {
    throw Error(ExitStatus::bad_input,
                "--parts {} would leave some of the {} chosen devices unused", part_count,
                devices.size());
  }
  try {
    return run_on_threads(descriptor, problem, devices, job, part_count);
  } catch (const clu::BufferLimitError&) {
    const bool requires_these_parts = job.part_count != 0 || part_count > 1 ||
                                      !job.weights.empty() || job.tuning_budget_seconds ||
                                      job.trusted_device;
    if (requires_these_parts) throw;
  }
  const size_t fitting_count = count_parts_to_fit(descriptor, problem, devices.front(), job.run);
  std::cerr << fmt::format(
      "Note: an array exceeds the largest buffer of {}, so the problem is split into {} parts.\n",
      devices.front().name, fitting_count);
  return run_on_threads(descriptor, problem, devices, job, fitting_count);
}

}  // namespace npb
