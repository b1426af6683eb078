#include "common/report/report_json.hpp"

#include "common/support/embedded.hpp"
#include "common/support/system_info.hpp"

namespace npb {
namespace {

Json make_number_or_list(const std::vector<double>& components) {
  return components.size() == 1 ? Json(components[0]) : Json(components);
}

Json make_verification_json(const Report& report) {
  Json checks = Json::array();
  for (const Check& check : report.verification.checks) {
    checks.push_back({{"name", check.name},
                      {"value", make_number_or_list(check.value)},
                      {"reference", make_number_or_list(check.reference)},
                      {"tolerance", check.tolerance},
                      {"passed", check.passed()}});
    if (check.absolute_tolerance != 0)
      checks.back()["absolute_tolerance"] = check.absolute_tolerance;
  }
  const char* status = report.status == VerificationStatus::successful     ? "successful"
                       : report.status == VerificationStatus::unsuccessful ? "unsuccessful"
                                                                           : "not performed";
  return {{"status", status}, {"checks", checks}};
}

/// The figures are for one repeat, and the slowest kernel comes first.
Json make_kernels_json(const Report& report) {
  const size_t repeat_count = report.get_repeat_count();
  const Json& peak = report.peak_performance;
  const auto make_rate = [](double rate) { return std::isnormal(rate) ? Json(rate) : Json(); };
  std::vector<Json> kernels;
  for (const auto& [name, total] : report.kernels) {
    const double gb_per_second = 1e-9 * total.bytes / total.seconds;
    const double gflops = 1e-9 * total.flops / total.seconds;
    kernels.push_back({{"name", name},
                       {"launches", total.launch_count / repeat_count},
                       {"seconds", total.seconds / static_cast<double>(repeat_count)},
                       {"bytes", total.bytes / static_cast<double>(repeat_count)},
                       {"flops", total.flops / static_cast<double>(repeat_count)},
                       {"gb_per_second", make_rate(gb_per_second)}});
    if (peak.is_null()) continue;
    kernels.back()["share_of_roof"] =
        make_rate(std::max(gb_per_second / peak.at("copy_gb_per_second").get<double>(),
                           gflops / peak.at("fp64_gflops").get<double>()));
  }
  std::ranges::sort(kernels, std::greater{},
                    [](const Json& kernel) { return kernel.at("seconds").get<double>(); });
  return kernels;
}

Json make_devices_json(const Report& report) {
  Json devices = Json::array();
  std::set<std::pair<Json, Json>> seen;
  for (const Json& part : report.parts) {
    if (seen.emplace(part.at("host"), part.at("device")).second)
      devices.push_back(part.at("device"));
  }
  if (devices.empty()) devices.push_back(make_device_json(report.device));
  if (!report.peak_performance.is_null()) devices[0]["roof"] = report.peak_performance;
  return devices;
}

/// `report` must have its seconds and its rate.
Json make_energy_json(const Json& report, const MeanPower& power) {
  return {{"joules", power.watts * report.at("seconds").get<double>()},
          {"mean_watts", power.watts},
          {"mop_per_joule", report.at("mops").get<double>() / power.watts},
          {"source", power.source},
          {"power_pass", power.is_from_power_pass}};
}

Json make_series_point_json(const SeriesPoint& point) {
  Json json{{"end_seconds", point.end_seconds},
            {"repeats", point.run_seconds.count},
            {"mean_seconds", point.run_seconds.get_mean()},
            {"min_seconds", point.run_seconds.min},
            {"max_seconds", point.run_seconds.max}};
  const telemetry::StateSummary& state = point.state;
  if (point.watts.count != 0) json["watts"] = point.watts.get_mean();
  if (state.clock_mhz.count != 0) json["clock_mhz"] = state.clock_mhz.get_mean();
  if (state.temperature_celsius.count != 0)
    json["temperature_celsius"] = state.temperature_celsius.max;
  if (state.throttled.count != 0) json["throttled"] = state.throttled.get_mean();
  return json;
}

Json make_burn_in_json(const BurnIn& burn_in) {
  const SeriesPoint total = burn_in.get_total();
  Json json{{"requested_seconds", burn_in.get_requested_seconds()},
            {"elapsed_seconds", total.end_seconds},
            {"repeats", total.run_seconds.count},
            {"slowdown", nullptr},
            {"series", Json::array()}};
  if (const std::optional<Slowdown> slowdown = burn_in.find_slowdown())
    json["slowdown"] = {{"ratio", slowdown->ratio}, {"start_seconds", slowdown->start_seconds}};
  for (const SeriesPoint& point : burn_in.get_series())
    json["series"].push_back(make_series_point_json(point));
  return json;
}

/// The median power of the processes that measured one.
std::optional<MeanPower> merge_power(const std::vector<Json>& reports) {
  std::optional<MeanPower> power;
  std::vector<double> watts;
  for (const Json& report : reports) {
    if (!report.contains("energy")) continue;
    const Json& energy = report.at("energy");
    watts.push_back(energy.at("mean_watts"));
    power = {compute_median(watts), energy.at("source"),
             energy.value("power_pass", false) || (power && power->is_from_power_pass)};
  }
  return power;
}

/// Pools the samples of each sensor, so that throttling in any process shows.
Json merge_telemetry(const std::vector<Json>& reports) {
  struct Pool {
    std::vector<double> watts;
    telemetry::StateSummary state;
  };
  std::map<std::array<std::string, 3>, Pool> pools;
  for (const Json& report : reports) {
    for (const Json& sensor : report.value("telemetry", Json::array())) {
      Pool& pool = pools[{sensor.at("host"), sensor.at("source"), sensor.at("sensor")}];
      if (sensor.contains("mean_watts")) pool.watts.push_back(sensor.at("mean_watts"));
      pool.state.merge(telemetry::parse_state_json(sensor));
    }
  }
  Json sensors = Json::array();
  for (const auto& [identity, pool] : pools) {
    Json sensor{{"host", identity[0]}, {"source", identity[1]}, {"sensor", identity[2]}};
    if (!pool.watts.empty()) sensor["mean_watts"] = compute_median(pool.watts);
    sensor.update(telemetry::make_state_json(pool.state));
    sensors.push_back(sensor);
  }
  return sensors;
}

}  // namespace

Json make_context_json(const std::string& command_line) {
  const std::string mpi_version = comm::get_mpi_version();
  return {{"timestamp", get_timestamp()},
          {"host", get_host_name()},
          {"os", get_operating_system()},
          {"cpu", get_cpu_model()},
          {"command_line", command_line},
          {"compiler", get_compiler()},
          {"mpi", mpi_version.empty() ? Json() : Json(mpi_version)}};
}

Json make_report_json(const Report& report, const std::string& command_line,
                      const std::map<std::string, std::string>& tags) {
  const std::optional<double> mops = report.get_mops();
  Json json{{"schema_version", report_schema_version},
            {"version", get_suite_version()},
            {"benchmark", report.benchmark},
            {"class", report.problem.class_name},
            {"problem", report.problem.parameters},
            {"iterations", report.summary.iterations},
            {"seconds", report.get_median_seconds()},
            {"samples", report.samples},
            {"mops", mops ? Json(*mops) : Json()},
            {"context", make_context_json(command_line)},
            {"tags", tags},
            {"devices", make_devices_json(report)},
            {"processes", report.process_count},
            {"parts", std::max<size_t>(report.parts.size(), 1)},
            {"variant", to_string(report.variant)},
            {"tuning", make_tuning_json(report.tuning)},
            {"phases",
             {{"setup", report.phases.setup},
              {"build", report.phases.build},
              {"warm_up", report.phases.warm_up},
              {"verification", report.phases.verification}}},
            {"device_bytes", report.device_bytes},
            {"results", report.verification.results},
            {"verification", make_verification_json(report)}};
  if (report.converged_early) json["converged_early"] = true;
  if (report.is_interrupted) json["interrupted"] = true;
  if (report.power) json["energy"] = make_energy_json(json, *report.power);
  if (!report.telemetry.empty()) json["telemetry"] = report.telemetry;
  if (report.burn_in) json["burn_in"] = make_burn_in_json(*report.burn_in);
  if (!report.parts.empty()) json["split"] = report.parts;
  if (!report.weights.empty()) json["weights"] = report.weights;
  if (!report.kernels.empty()) json["kernels"] = make_kernels_json(report);
  if (!report.kernel_directory.empty()) {
    json["kernel_dir"] = abbreviate_home_directory(report.kernel_directory);
    json["replaced_kernels"] = report.replaced_kernels;
  }
  if (!report.build_options.empty())
    json["build_options"] = abbreviate_home_directory(report.build_options);
  if (report.trusted_device) {
    json["checked_against"] = {{"device", make_device_json(*report.trusted_device)},
                               {"launches", report.checked_launch_count}};
  }
  return json;
}

Json merge_reports(std::vector<Json> reports) {
  Samples samples;
  std::vector<size_t> sample_counts;
  for (const Json& report : reports) {
    for (const double sample : report.at("samples")) samples.push_back(sample);
    sample_counts.push_back(report.at("samples").size());
  }
  const auto get_seconds = [](const Json& report) { return report.at("seconds").get<double>(); };
  std::ranges::sort(reports, {}, get_seconds);
  Json merged = reports.at(reports.size() / 2);
  const double seconds = compute_median(samples);
  merged["mops"] = merged.at("mops").get<double>() * get_seconds(merged) / seconds;
  merged["seconds"] = seconds;
  merged["samples"] = samples;
  merged["samples_per_process"] = sample_counts;
  if (const std::optional<MeanPower> power = merge_power(reports))
    merged["energy"] = make_energy_json(merged, *power);
  if (const Json sensors = merge_telemetry(reports); !sensors.empty())
    merged["telemetry"] = sensors;
  return merged;
}

}  // namespace npb
