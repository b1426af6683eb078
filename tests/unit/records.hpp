#pragma once

// Records that are made in memory.

#include "common/report/run.hpp"
#include "tools/registry.hpp"

namespace npb::test {

inline const Catalog& get_catalog() {
  static const Catalog catalog(get_registry());
  return catalog;
}

/// A record of EP class S on GPU 0 of host "h", changed by the assignments in `description`. The
/// keys are those of the tables, and "benchmark", "index", "seconds", "status" and "result".
inline Record make_record(const std::string& description) {
  Record record;
  std::map<std::string, std::string> values{
      {"benchmark", "EP"}, {"host", "h"},   {"type", "gpu"},         {"device_id", "0"},
      {"seconds", "1"},    {"result", "1"}, {"status", "successful"}};
  for (const std::string& assignment : tokenize(description, " ")) {
    const std::vector<std::string> sides = split(assignment, "=");
    values[sides[0]] = sides[1];
    if (sides[0].starts_with("tag.")) record.conditions.tags[sides[0].substr(4)] = sides[1];
    if (sides[0].starts_with("tuning.")) record.conditions.tuning[sides[0].substr(7)] = sides[1];
  }
  for (const FieldInfo& info : field_infos) {
    if (info.field < Field::tuning) record.conditions[info.field] = values[std::string(info.key)];
  }
  record.workload = {values["benchmark"], "S", ""};
  record.host_key = values["host"];
  record.device_index = values.emplace("index", values["device_id"]).first->second;
  record.status = values["status"];
  record.path = description;
  record.results = {{"sum", {std::stod(values["result"])}}};
  const double seconds = std::stod(values["seconds"]);
  if (record.status == "successful") record.processes = {{seconds, 1.01 * seconds, 1.02 * seconds}};
  return record;
}

/// Commas separate the descriptions.
inline std::vector<Record> make_records(const std::string& descriptions) {
  std::vector<Record> records;
  for (const std::string& description : split(descriptions, ","))
    records.push_back(make_record(description));
  return records;
}

}  // namespace npb::test
