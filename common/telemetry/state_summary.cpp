#include "common/telemetry/state_summary.hpp"

#include <array>

namespace npb::telemetry {
namespace {

constexpr std::array<std::pair<const char*, RunningStatistics StateSummary::*>, 4> quantities{{
    {"clock_mhz", &StateSummary::clock_mhz},
    {"memory_clock_mhz", &StateSummary::memory_clock_mhz},
    {"temperature_celsius", &StateSummary::temperature_celsius},
    {"throttled", &StateSummary::throttled},
}};

}  // namespace

void StateSummary::add(const DeviceState& state) {
  if (state.clock_mhz) clock_mhz.add(*state.clock_mhz);
  if (state.memory_clock_mhz) memory_clock_mhz.add(*state.memory_clock_mhz);
  if (state.temperature_celsius) temperature_celsius.add(*state.temperature_celsius);
  if (!state.throttle_reasons) return;
  throttled.add(state.throttle_reasons->empty() ? 0 : 1);
  throttle_reasons.insert(state.throttle_reasons->begin(), state.throttle_reasons->end());
}

void StateSummary::merge(const StateSummary& other) {
  for (const auto& [key, member] : quantities) (this->*member).merge(other.*member);
  throttle_reasons.insert(other.throttle_reasons.begin(), other.throttle_reasons.end());
}

Json make_state_json(const StateSummary& summary) {
  Json json = Json::object();
  for (const auto& [key, member] : quantities) {
    const RunningStatistics& values = summary.*member;
    if (values.count == 0) continue;
    json[key] = {{"mean", values.get_mean()},
                 {"min", values.min},
                 {"max", values.max},
                 {"count", values.count}};
  }
  if (summary.throttled.count != 0) json["throttle_reasons"] = summary.throttle_reasons;
  return json;
}

StateSummary parse_state_json(const Json& json) {
  StateSummary summary;
  for (const auto& [key, member] : quantities) {
    if (!json.contains(key)) continue;
    const Json& values = json.at(key);
    const size_t count = values.at("count");
    summary.*member = {count, values.at("mean").get<double>() * static_cast<double>(count),
                       values.at("min"), values.at("max")};
  }
  summary.throttle_reasons = json.value("throttle_reasons", std::set<std::string>{});
  return summary;
}

}  // namespace npb::telemetry
