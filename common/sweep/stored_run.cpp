#include "common/sweep/stored_run.hpp"

#include "common/report/failure_file.hpp"
#include "common/report/json_reader.hpp"
#include "common/support/error.hpp"
#include "common/support/file.hpp"

namespace npb {
namespace {

/// The stored report, or the identity in a failure file. Null if the file is corrupt or has none.
ParsedJson load_identity(const std::filesystem::path& path) {
  try {
    const std::string text = read_text(path, max_json_mebibytes);
    if (is_failure_file(text, path)) return parse_failure_identity(text, path);
    ParsedJson report = parse_json(text, path);
    parse_stored_report(report, path);
    for (ParsedJson& device : report.at("devices")) device.erase("roof");
    // Of a launched run, only this much is known before it starts.
    if (const ParsedJson node = report.value("/sweep/first_node"_json_pointer, ParsedJson());
        node.is_object()) {
      report["context"]["host"] = node.value("host", ParsedJson());
      report["devices"] = node.value("devices", ParsedJson());
    }
    return report;
  } catch (const Error&) {
    return nullptr;
  }
}

/// Compares the values at each JSON pointer, and names the first that differs.
std::string find_difference(const ParsedJson& stored, const ParsedJson& identity,
                            std::initializer_list<std::pair<const char*, const char*>> members) {
  for (const auto& [name, pointer] : members) {
    const ParsedJson before = stored.value(ParsedJson::json_pointer(pointer), ParsedJson());
    const ParsedJson now = identity.value(ParsedJson::json_pointer(pointer), ParsedJson());
    if (before != now) {
      return fmt::format("its {} is {}, and this sweep's is {}", name,
                         before.is_null() ? "not recorded" : before.dump(),
                         now.is_null() ? "absent" : now.dump());
    }
  }
  return "";
}

/// Compares what is the same for all the runs of a sweep.
std::string find_sweep_difference(const ParsedJson& stored, const ParsedJson& identity) {
  if (!stored.is_object()) return "it is corrupt, or does not record its conditions";
  return find_difference(stored, identity,
                         {{"host", "/context/host"},
                          {"version", "/version"},
                          {"list of options", "/sweep/arguments"},
                          {"hash of the --kernel-dir sources", "/sweep/kernel_hash"}});
}

}  // namespace

std::string find_identity_difference(const std::filesystem::path& path,
                                     const ParsedJson& identity) {
  const ParsedJson stored = load_identity(path);
  std::string difference = find_sweep_difference(stored, identity);
  if (!difference.empty()) return difference;
  return find_difference(stored, identity,
                         {{"device", "/devices/0/name"},
                          {"driver", "/devices/0/driver"},
                          {"list of devices", "/devices"},
                          {"--repeat", "/sweep/repeat"},
                          {"--launcher", "/sweep/launcher"},
                          {"--concurrent", "/sweep/concurrent"},

                          {"problem", "/problem"}});
}

bool is_outdated(const std::filesystem::path& path, const ParsedJson& identity,
                 const ParsedJson& present_devices) {
  const ParsedJson stored = load_identity(path);
  if (!find_sweep_difference(stored, identity).empty()) return true;
  const ParsedJson devices = stored.value("devices", ParsedJson::array());
  return std::any_of(devices.begin(), devices.end(), [&](const ParsedJson& device) {
    return std::find(present_devices.begin(), present_devices.end(), device) ==
           present_devices.end();
  });
}

}  // namespace npb
