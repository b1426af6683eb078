#include "common/report/report_text.hpp"

#include "common/report/json_reader.hpp"
#include "common/support/embedded.hpp"

namespace npb {
namespace {

constexpr std::string_view npb_version = "3.4.4";

template <class Value>
std::string format_row(std::string_view label, const Value& value) {
  return fmt::format(" {:<16}= {:>24}\n", label, value);
}

std::string format_number(const Json& number) {
  return number.is_number_float() ? fmt::format("{:21.13e}", number.get<double>())
                                  : fmt::format("{:>21}", number.dump());
}

/// A line for each number or, in a list of complex numbers, for each pair.
std::string format_results(const Json& results) {
  std::string text;
  for (const auto& result : results.items()) {
    std::string_view label = result.key();
    for (const Json& entry : result.value()) {
      text += fmt::format(" {:<17}", std::exchange(label, ""));
      for (const Json& number : entry) text += "    " + format_number(number);
      text += '\n';
    }
  }
  return text;
}

std::string format_failed_checks(const std::vector<Check>& checks) {
  std::string text;
  for (const Check& check : checks) {
    if (check.passed()) continue;
    text += fmt::format(" Wrong {}: {}, expected {}\n", check.name, fmt::join(check.value, " "),
                        fmt::join(check.reference, " "));
  }
  return text;
}

/// A thread of NASA's programs corresponds to a compute unit.
std::string format_nasa_block(const Report& report, const Json& json) {
  size_t thread_count = 0;
  for (const Json& device : json.at("devices"))
    thread_count += device.at("compute_units").get<size_t>();
  const auto format_rate_row = [&](std::string_view label, size_t divisor) {
    const std::optional<double> mops = report.get_mops();
    return mops ? format_row(label, fmt::format("{:.2f}", *mops / static_cast<double>(divisor)))
                : "";
  };
  return fmt::format(" {} Benchmark Completed.\n", report.benchmark) +
         format_row("Class", report.problem.class_name) + format_row("Size", report.summary.size) +
         format_row("Iterations", report.summary.iterations) +
         format_row("Time in seconds", format_printed_seconds(report.get_median_seconds())) +
         format_row("Total processes", report.process_count) +
         format_row("Active processes", report.process_count) +
         format_row("Total threads", thread_count) + format_row("Avail threads", thread_count) +
         format_rate_row("Mop/s total", 1) +
         format_rate_row("Mop/s/process", report.process_count) +
         format_rate_row("Mop/s/thread", thread_count) +
         format_row("Operation type", report.summary.operation_type) +
         format_row("Verification", to_upper(json.at("verification").at("status"))) +
         format_row("Version", npb_version) + format_row("Compile date", get_compile_date());
}

std::string format_conditions(const Report& report, const Json& json) {
  const Record record = parse_report(json);
  std::string text;
  for (const auto& [label, field] : condition_rows) {
    if (!record.conditions[field].empty()) text += format_row(label, record.conditions[field]);
  }
  text += format_row("Problem", record.workload.problem);
  text += format_row("Tuning", format_assignments(record.conditions.tuning));
  for (const auto& [key, value] : record.conditions.tags)
    text += format_row("Tag", fmt::format("{}={}", key, value));
  for (size_t index = 0; index < report.parts.size(); ++index) {
    const Json& part = report.parts[index];
    text += format_row(
        fmt::format("Part {}", index),
        fmt::format("{} on {}, {:.6f} s computing, {:.6f} s communicating",
                    part.at("device").at("name").get<std::string>(),
                    part.at("host").get<std::string>(), part.at("computing").get<double>(),
                    part.at("communicating").get<double>()));
  }
  if (report.converged_early) {
    text += format_row("Converged early",
                       fmt::format("after {} of {} iterations", report.summary.iterations,
                                   report.problem.get_count("iterations")));
  }
  if (report.samples.size() > 1 && !report.burn_in) {
    text += format_row(
        "Spread", fmt::format("{:.1f}% over {} runs", 100 * Timings({report.samples}).get_spread(),
                              report.samples.size()));
  }
  return text;
}

std::string format_burn_in(const Report& report) {
  if (!report.burn_in) return "";
  const SeriesPoint total = report.burn_in->get_total();
  std::string text =
      format_row("Burn-in", fmt::format("{} runs in {:.1f} s, each {:.6f} to {:.6f} s",
                                        total.run_seconds.count, total.end_seconds,
                                        total.run_seconds.min, total.run_seconds.max));
  if (report.is_interrupted) {
    text += format_row(interrupted_row, fmt::format("after {:.1f} of {} s", total.end_seconds,
                                                    report.burn_in->get_requested_seconds()));
  }
  if (const std::optional<Slowdown> slowdown = report.burn_in->find_slowdown())
    text += format_row(slowdown_row, describe_slowdown(slowdown->ratio, slowdown->start_seconds));
  return text;
}

std::string format_energy(const Json& energy) {
  return format_row(energy_row, fmt::format("{:.5g} J", energy.at("joules").get<double>())) +
         format_row(power_row, fmt::format("{:.5g} W ({})", energy.at("mean_watts").get<double>(),
                                           energy.at("source").get<std::string>())) +
         format_row("Mop/J", fmt::format("{:.2f}", energy.at("mop_per_joule").get<double>()));
}

/// The rows are for all the sensors together.
std::string format_device_state(const std::vector<Json>& sensors) {
  telemetry::StateSummary state;
  for (const Json& sensor : sensors) state.merge(telemetry::parse_state_json(sensor));
  const auto format_range_row = [](std::string_view label, std::string_view unit,
                                   const telemetry::RunningStatistics& values) {
    return values.count == 0
               ? ""
               : format_row(label, fmt::format("{:.0f} {} ({:.0f} to {:.0f})", values.get_mean(),
                                               unit, values.min, values.max));
  };
  std::string text = format_range_row("Clock", "MHz", state.clock_mhz) +
                     format_range_row("Memory clock", "MHz", state.memory_clock_mhz) +
                     format_range_row("Temperature", "C", state.temperature_celsius);
  if (state.throttled.count == 0) return text;
  return text +
         format_row("Throttling",
                    state.throttle_reasons.empty()
                        ? "none"
                        : fmt::format("{:.0f}% of the time: {}", 100 * state.throttled.get_mean(),
                                      fmt::join(state.throttle_reasons, ", ")));
}

std::string format_profile(const Json& kernels) {
  constexpr std::string_view columns = " {:<30}{:>10}{:>14}{:>10}{:>10}\n";
  std::string text =
      '\n' + fmt::format(columns, "Kernel", "Launches", "Seconds", "GB/s", "Of peak");
  for (const Json& kernel : kernels) {
    const Json& rate = kernel.at("gb_per_second");
    const Json fraction = kernel.value("share_of_roof", Json());
    text += fmt::format(
        columns, kernel.at("name").get<std::string>(), kernel.at("launches").dump(),
        fmt::format("{:.6f}", kernel.at("seconds").get<double>()),
        rate.is_null() ? "-" : fmt::format("{:.1f}", rate.get<double>()),
        fraction.is_null() ? "-" : fmt::format("{:.0f}%", 100 * fraction.get<double>()));
  }
  return text;
}

}  // namespace

std::string format_banner(const std::string& benchmark, const std::string& class_name) {
  return fmt::format(" NAS Parallel Benchmarks ({}) - {} Benchmark (class {})\n\n",
                     own_implementation, benchmark, class_name);
}

std::string format_report_text(const Report& report, const Json& json) {
  return format_results(report.verification.results) +
         format_failed_checks(report.verification.checks) + '\n' + format_nasa_block(report, json) +
         format_conditions(report, json) + format_burn_in(report) +
         (json.contains("energy") ? format_energy(json.at("energy")) : "") +
         format_device_state(report.telemetry) +
         (json.contains("kernels") ? format_profile(json.at("kernels")) : "");
}

}  // namespace npb
