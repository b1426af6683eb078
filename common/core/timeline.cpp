#include "common/core/timeline.hpp"

namespace npb {

void Timeline::add(const std::string& queue_name, const clu::CommandEvent& event) {
  events_by_queue_[queue_name].push_back(event);
  origin_ = std::min({origin_, event.enqueued, event.start});
}

Json Timeline::gather_trace(comm::Communicator& communicator, const std::string& part_name) const {
  const size_t process_id = communicator.get_rank() + 1;
  size_t thread_id = 0;
  const auto make_event = [&](const std::string& name, const char* phase, const Json& arguments) {
    return Json{{"name", name},
                {"ph", phase},
                {"pid", process_id},
                {"tid", thread_id},
                {"args", arguments}};
  };
  Json local_events = Json::array({make_event("process_name", "M", {{"name", part_name}})});
  for (const auto& [queue_name, events] : events_by_queue_) {
    ++thread_id;
    local_events.push_back(make_event("thread_name", "M", {{"name", queue_name}}));
    for (const clu::CommandEvent& event : events) {
      Json& slice =
          local_events.emplace_back(make_event(event.name, "X", {{"bytes", event.cost.bytes}}));
      slice["ts"] = static_cast<double>(event.start - origin_) / 1000;
      slice["dur"] = static_cast<double>(event.end - event.start) / 1000;
    }
  }
  std::string encoded;
  Json::to_cbor(local_events, encoded);
  Json all_events = Json::array();
  for (const std::string& part_events : communicator.gather(encoded)) {
    for (Json& event : Json::from_cbor(part_events)) all_events.push_back(std::move(event));
  }
  return {{"displayTimeUnit", "ns"}, {"traceEvents", std::move(all_events)}};
}

}  // namespace npb
