#include "common/core/energy_meter.hpp"

#include "common/core/collectives.hpp"
#include "common/support/stopwatch.hpp"
#include "common/support/system_info.hpp"

namespace npb {

EnergyMeter::EnergyMeter(comm::Communicator& communicator, std::vector<telemetry::Sensor> sensors)
    : communicator_(communicator), monitor_(claim_sensors(std::move(sensors))) {}

std::vector<telemetry::Sensor> EnergyMeter::claim_sensors(std::vector<telemetry::Sensor> sensors) {
  const auto identify = [](const telemetry::Sensor& sensor) {
    return Json{get_host_name(), sensor.source, sensor.id};
  };
  Json local_identities = Json::array();
  for (const telemetry::Sensor& sensor : sensors) local_identities.push_back(identify(sensor));

  const std::vector<Json> identities = allgather_json(communicator_, local_identities);
  std::set<Json> claimed;
  for (size_t rank = 0; rank < identities.size(); ++rank) {
    if (identities[rank].empty()) covers_all_devices_ = false;
    if (rank < communicator_.get_rank())
      claimed.insert(identities[rank].begin(), identities[rank].end());
  }
  std::erase_if(
      sensors, [&](const telemetry::Sensor& sensor) { return claimed.contains(identify(sensor)); });
  return sensors;
}

bool EnergyMeter::is_estimate_pending() {
  return allreduce_any(communicator_,
                       std::ranges::any_of(monitor_.get_results(), [](const auto& result) {
                         return result.has_advanced && !result.mean_watts;
                       }));
}

void EnergyMeter::run_power_pass(const std::function<void()>& run, double run_seconds,
                                 double elapsed_seconds) {
  constexpr double min_elapsed_seconds = 1;
  constexpr double timeout_seconds = 3;
  constexpr double batch_seconds = 0.1;
  if (!covers_all_devices_ || run_seconds > timeout_seconds ||
      elapsed_seconds < min_elapsed_seconds || !is_estimate_pending())
    return;

  has_run_power_pass_ = true;
  const auto batch_size = static_cast<size_t>(std::ceil(batch_seconds / run_seconds));
  monitor_.restart_estimates();
  monitor_.begin_timed_region();
  for (double seconds = 0; seconds < timeout_seconds && is_estimate_pending();) {
    seconds += allreduce_max(communicator_, measure_seconds([&] {
                               for (size_t index = 0; index < batch_size; ++index) run();
                             }));
  }
  monitor_.end_timed_region();
}

void EnergyMeter::add_to_report(Report& report) {
  Json local_sensors = Json::array();
  for (const telemetry::Monitor::SensorResult& result : monitor_.get_results()) {
    Json sensor{{"host", get_host_name()}, {"source", result.source}, {"sensor", result.id}};
    if (result.mean_watts) sensor["mean_watts"] = *result.mean_watts;
    const Json state = telemetry::make_state_json(result.state);
    sensor.update(state);
    local_sensors.push_back(result.mean_watts || !state.empty() ? sensor : Json());
  }

  bool is_complete = covers_all_devices_;
  double watts = 0;
  std::set<std::string> sources;
  for (const Json& sensors : allgather_json(communicator_, local_sensors)) {
    for (const Json& sensor : sensors) {
      is_complete = is_complete && sensor.contains("mean_watts");
      if (sensor.is_null()) continue;
      report.telemetry.push_back(sensor);
      watts += sensor.value("mean_watts", 0.0);
      sources.insert(sensor.at("source").get<std::string>());
    }
  }
  if (is_complete)
    report.power = {watts, fmt::format("{}", fmt::join(sources, "+")), has_run_power_pass_};
}

}  // namespace npb
