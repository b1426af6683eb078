#include "common/core/runner.hpp"

#include <iostream>

#include "common/clu/launch_checker.hpp"
#include "common/core/burn_in_progress.hpp"
#include "common/core/collectives.hpp"
#include "common/core/energy_meter.hpp"
#include "common/core/instance.hpp"
#include "common/core/interruption.hpp"
#include "common/core/part_validation.hpp"
#include "common/core/sample_subset.hpp"
#include "common/core/timeline.hpp"
#include "common/support/stopwatch.hpp"
#include "common/support/system_info.hpp"

namespace npb {
namespace {

/// Instantiates again with a lower work-group limit for as long as a built kernel requires one.
std::unique_ptr<BenchmarkInstance> build_instance(const BenchmarkDescriptor& descriptor,
                                                  const Problem& problem, clu::Device device,
                                                  const RunSettings& settings,
                                                  const comm::Part& part, Phases& phases) {
  while (true) {
    std::unique_ptr<BenchmarkInstance> instance;
    phases.setup += measure_seconds([&] {
      instance = std::make_unique<BenchmarkInstance>(descriptor, problem, device, settings, part);
    });
    try {
      phases.build += measure_seconds([&] { instance->context.build(); });
      return instance;
    } catch (const clu::WorkGroupLimitError& error) {
      if (error.limit >= device.max_work_group_size) throw;
      device.max_work_group_size = error.limit;
    }
  }
}

std::vector<telemetry::Sensor> find_device_sensors(const clu::Device& device) {
  return telemetry::find_sensors(
      {device.get_type_name() == "cpu", device.is_integrated, device.uuid, device.pci_address});
}

/// Runs the phases of a built instance and records them in a report.
class Runner {
 public:
  Runner(BenchmarkInstance& instance, const RunSettings& settings, ResultTolerance tolerance,
         Report& report)
      : instance_(instance),
        queues_(instance.context.get_queues()),
        settings_(settings),
        tolerance_(std::move(tolerance)),
        report_(report),
        meter_(instance.part.communicator, settings.enable_telemetry
                                               ? find_device_sensors(report.device)
                                               : std::vector<telemetry::Sensor>{}),
        samples_(settings.duration_seconds ? BurnIn::max_sample_count : SIZE_MAX - 1),
        computing_seconds_(samples_),
        communicating_seconds_(samples_) {}

  void warm_up() {
    run_untimed(report_.phases.setup, [&] {
      instance_.context.allocate();
      instance_.benchmark->reset();
    });
    run_untimed(report_.phases.warm_up, [&] { instance_.benchmark->warm_up(); });
  }

  void run_repeats(const Progress& progress) {
    const double elapsed_seconds =
        settings_.duration_seconds ? run_burn_in(progress) : run_by_policy(progress);
    report_.samples = samples_.get_values();
    const bool is_wrong = report_.status == VerificationStatus::unsuccessful;
    if (!is_wrong && !report_.is_interrupted) {
      progress.show("measuring power");
      meter_.run_power_pass([&] { run_to_completion(); }, report_.get_median_seconds(),
                            elapsed_seconds);
    }
    meter_.add_to_report(report_);
    if (is_wrong) report_.power.reset();
  }

  void gather_trace() {
    comm::Communicator& communicator = instance_.part.communicator;
    const std::string part =
        communicator.get_size() == 1 ? "" : fmt::format(", part {}", communicator.get_rank());
    report_.trace = timeline_.gather_trace(
        communicator, fmt::format("{} class {}{} on {}", report_.benchmark,
                                  report_.problem.class_name, part, report_.device.name));
  }

  void gather_part_details() {
    report_.parts =
        allgather_json(instance_.part.communicator,
                       {{"host", get_host_name()},
                        {"device", make_device_json(report_.device)},
                        {"variant", to_string(report_.variant)},
                        {"tuning", make_tuning_json(report_.tuning)},
                        {"device_bytes", report_.device_bytes},
                        {"computing", compute_median(computing_seconds_.get_values())},
                        {"communicating", compute_median(communicating_seconds_.get_values())}});
    for (const Json& part : report_.parts)
      report_.device_bytes = std::max<size_t>(report_.device_bytes, part.at("device_bytes"));
  }

 private:
  /// Returns the elapsed seconds.
  double run_by_policy(const Progress& progress) {
    const RepeatPolicy& policy = settings_.repeat;
    double elapsed_seconds = 0;
    // Every part sees the same samples and elapsed time, so all stop together.
    while (report_.status != VerificationStatus::unsuccessful &&
           policy.should_repeat(samples_.get_values(), elapsed_seconds)) {
      progress.show(fmt::format("run {} of {}{}", samples_.get_total_count() + 1,
                                policy.is_automatic() ? "at most " : "", policy.max_count));
      elapsed_seconds += allreduce_max(instance_.part.communicator, measure_seconds([&] {
                                         run_timed();
                                         verify();
                                       }));
    }
    return elapsed_seconds;
  }

  /// Returns the elapsed seconds. A signal to any part stops all after the current repeat.
  double run_burn_in(const Progress& progress) {
    comm::Communicator& communicator = instance_.part.communicator;
    const double requested_seconds = *settings_.duration_seconds;
    BurnIn& burn_in = report_.burn_in.emplace(requested_seconds);
    BurnInProgress burn_in_progress(progress, requested_seconds);
    install_interruption_handler();
    meter_.get_monitor().take_period();  // discards the warm-up
    const auto start_time = std::chrono::steady_clock::now();
    while (true) {
      const double run_seconds = run_timed();
      verify();
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_time;
      const double elapsed_seconds = allreduce_max(communicator, elapsed.count());
      const bool is_complete = elapsed_seconds >= requested_seconds;
      report_.is_interrupted = allreduce_any(communicator, is_interruption_requested());
      const bool is_last = is_complete || report_.is_interrupted ||
                           report_.status == VerificationStatus::unsuccessful;
      if (burn_in.add_repeat(run_seconds, elapsed_seconds) || is_last) {
        const telemetry::Monitor::Period period = meter_.get_monitor().take_period();
        burn_in.add_telemetry(period.watts, period.state);
      }
      if (is_last) return elapsed_seconds;
      burn_in_progress.update(elapsed_seconds, samples_.get_total_count(), run_seconds);
    }
  }

  void run_to_completion() {
    instance_.benchmark->run();
    instance_.device_communicator.finish();
    for (const clu::Queue& queue : queues_) queue.finish();
  }

  /// An untimed phase can afford to have every launch checked.
  void run_untimed(double& phase_seconds, const std::function<void()>& work) {
    phase_seconds += measure_seconds([&] {
      for (clu::Queue& queue : queues_) queue.start_recording_events();
      work();
      instance_.device_communicator.finish();
      for (clu::Queue& queue : queues_) queue.collect_events();
      instance_.part.communicator.barrier();
    });
  }

  /// Returns the seconds of the slowest part.
  double run_timed() {
    comm::Communicator& communicator = instance_.part.communicator;
    run_untimed(report_.phases.setup, [&] { instance_.benchmark->reset(); });
    for (clu::Queue& queue : queues_) {
      if (settings_.enable_profiling) {
        queue.start_recording_events(
            [this, &queue](const clu::CommandEvent& event) { record_event(queue, event); });
      }
    }
    communicator.communication_seconds = 0;
    meter_.get_monitor().begin_timed_region();
    const double seconds = measure_seconds([&] { run_to_completion(); });
    communicating_seconds_.add(communicator.communication_seconds);
    computing_seconds_.add(seconds - communicator.communication_seconds);
    const double slowest_seconds = allreduce_max(communicator, seconds);
    // A device's energy counts until the slowest part has finished.
    meter_.get_monitor().end_timed_region();
    samples_.add(slowest_seconds);
    for (clu::Queue& queue : queues_) queue.collect_events();
    return slowest_seconds;
  }

  void record_event(const clu::Queue& queue, const clu::CommandEvent& event) {
    if (settings_.record_timeline) timeline_.add(queue.get_name(), event);
    if (!event.is_kernel) return;
    KernelTotal& total = report_.kernels[event.name];
    ++total.launch_count;
    total.seconds += 1e-9 * static_cast<double>(event.end - event.start);
    total.bytes += static_cast<double>(event.cost.bytes);
    total.flops += static_cast<double>(event.cost.flops);
  }

  void verify() {
    VerificationResult& verification = report_.verification;
    run_untimed(report_.phases.verification, [&] { verification = instance_.benchmark->verify(); });
    const ResultValues values = flatten_results(verification.results);
    if (first_values_.empty()) first_values_ = values;

    bool has_reference = instance_.problem.has_reference();
    for (Check& check : compare_results(values, settings_.reference_values, tolerance_)) {
      check.name += " against the reference report";
      verification.checks.push_back(check);
      has_reference = true;
    }
    // Without reference values, an intermittent fault still shows as a difference between repeats.
    for (Check& check : compare_results(values, first_values_, tolerance_)) {
      check.name += " against the first repeat";
      if (!has_reference && samples_.get_total_count() > 1 && !check.passed())
        verification.checks.push_back(check);
    }

    const bool is_finite = std::ranges::all_of(values, [](const ResultValue& value) {
      return std::ranges::all_of(value.components, [](double x) { return std::isfinite(x); });
    });
    report_.status = !is_finite || !std::ranges::all_of(verification.checks, &Check::passed)
                         ? VerificationStatus::unsuccessful
                     : has_reference ? VerificationStatus::successful
                                     : VerificationStatus::not_performed;
  }

  BenchmarkInstance& instance_;
  std::deque<clu::Queue>& queues_;
  const RunSettings& settings_;
  ResultTolerance tolerance_;
  Report& report_;
  ResultValues first_values_;
  Timeline timeline_;
  EnergyMeter meter_;
  SampleSubset samples_;
  SampleSubset computing_seconds_;
  SampleSubset communicating_seconds_;
};

Report build_and_run(const BenchmarkDescriptor& descriptor, const Problem& problem,
                     clu::Device device, const RunSettings& settings, const Progress& progress,
                     const comm::Part& part) {
  Report report;
  report.benchmark = descriptor.name;
  report.problem = problem;
  report.device = device;

  progress.show("building kernels");
  const auto instance =
      build_instance(descriptor, problem, std::move(device), settings, part, report.phases);
  report.variant = instance->variant;
  report.tuning = instance->tuning.get_tunables();
  report.unused_tuned_names = instance->tuning.find_unused_tuned_names();
  report.kernel_directory = settings.kernel_directory;
  report.replaced_kernels = instance->context.get_sources().get_replaced_paths();
  report.build_options = settings.build.extra_options;
  report.device_bytes = instance->context.get_allocated_size();
  std::optional<clu::LaunchChecker> checker;
  if (settings.trusted_device) checker.emplace(instance->context, *settings.trusted_device);
  try {
    validate_across_parts(*instance);
    Runner runner(*instance, settings, descriptor.get_result_tolerance(problem), report);
    progress.show("warming up");
    runner.warm_up();
    if (part.communicator.get_rank() == 0) settings.on_timing_start();
    runner.run_repeats(progress);
    if (instance->part.decomposition.is_distributed()) runner.gather_part_details();
    if (settings.record_timeline) runner.gather_trace();
  } catch (const SpinTimeoutError&) {
    throw;  // all parts throw it, so none is left waiting
  } catch (...) {
    instance->part.communicator.abort(std::current_exception());
    throw;
  }

  if (checker) report.checked_launch_count = checker->get_launch_count();
  Problem completed = problem;
  if (const std::optional<size_t> count = report.verification.completed_iteration_count)
    completed.parameters["iterations"] = *count;
  report.converged_early = completed.parameters != problem.parameters;
  report.summary = descriptor.summarize(completed);
  report.summary.operations =
      report.verification.operation_count.value_or(report.summary.operations);
  return report;
}

bool is_overridden(const RunSettings& settings, const std::string& tunable_name) {
  return std::ranges::count(settings.tuning_overrides, tunable_name,
                            &Assignments::value_type::first) != 0;
}

}  // namespace

Report run_benchmark(const BenchmarkDescriptor& descriptor, const Problem& problem,
                     clu::Device device, RunSettings settings, const Progress& progress,
                     const comm::Part& part) {
  bool has_started_timing = false;
  settings.on_timing_start = [&, notify = settings.on_timing_start] {
    if (!std::exchange(has_started_timing, true) && notify) notify();
  };
  try {
    return build_and_run(descriptor, problem, device, settings, progress, part);
  } catch (const SpinTimeoutError& error) {
    if (is_overridden(settings, error.tunable_name)) throw;
    if (part.communicator.get_rank() == 0) {
      progress.show("");
      std::cerr << fmt::format("Note: {}, so the run starts again with {}=0.\n", error.what(),
                               error.tunable_name);
    }
  }
  device.allows_spin_waits = false;
  return build_and_run(descriptor, problem, std::move(device), settings, progress, part);
}

}  // namespace npb
