#include "common/sweep/device_query.hpp"

#include "common/clu/selection.hpp"
#include "common/core/report.hpp"
#include "common/support/system_info.hpp"
#include "common/sweep/sweep_command.hpp"

namespace npb {
namespace {

Json make_device_list(const std::vector<clu::Device>& devices) {
  Json list = Json::array();
  for (const clu::Device& device : devices) {
    if (device.has_fp64) list.push_back(make_device_json(device));
  }
  return list;
}

}  // namespace

Json resolve_device_requests(const std::vector<std::string>& requests) {
  Json result{{"host", get_host_name()}, {"devices", Json::array()}, {"requests", Json::object()}};
  std::vector<clu::Device> devices;
  for (const std::string& request : requests) {
    try {
      if (devices.empty()) devices = clu::find_devices();
      result["devices"] = make_device_list(devices);
      const bool is_each = request == each_device_request;
      const std::vector<clu::Device> selected =
          clu::DeviceRequest(is_each ? "all" : request).select(devices);
      result["requests"][request] = make_device_list(selected);
      for (const clu::Device& device : selected) {
        if (is_each) result["requests"][std::to_string(device.index)] = make_device_list({device});
      }
    } catch (const Error& error) {
      if (error.status() != ExitStatus::no_device) throw;
      result["requests"][request] = error.what();
    }
  }
  return result;
}

ParsedJson query_devices(const SweepOptions& options, SubprocessRunner& runner) {
  // A sweep's timeout may be shorter than a driver needs to start. A launcher may wait in a queue.
  constexpr double min_timeout_seconds = 300;
  const double timeout_seconds = options.launcher.empty() ? min_timeout_seconds
                                 : options.timeout_seconds == 0
                                     ? 0
                                     : std::max(options.timeout_seconds, min_timeout_seconds);
  const SweepCommand command(options, 1);
  std::vector<std::string> arguments{options.executable_directory / "npb", device_query_command,
                                     command.get_data_path()};
  const auto& requests =
      options.device_requests.empty() ? device_type_names : options.device_requests;
  arguments.insert(arguments.end(), requests.begin(), requests.end());
  SubprocessResult result = runner.run({command.prepare(arguments)}, timeout_seconds).front();
  command.collect(result);
  if (!result.has_exited_with(0) || result.data.empty()) {
    throw Error(ExitStatus::failure, "listing the OpenCL devices{} failed: {}\n{}",
                options.launcher.empty() ? "" : " through '" + command.get_launcher() + "'",
                result.has_exited_with(0) ? "no list reached the output directory"
                                          : result.describe_termination(),
                trim(result.standard_error));
  }
  return parse_json(result.data, "the list of devices");
}

std::vector<std::string> expand_device_requests(const SweepOptions& options,
                                                const ParsedJson& devices) {
  std::vector<std::string> requests;
  const auto add_request = [&](const std::string& request) {
    if (std::ranges::count(requests, request) == 0) requests.push_back(request);
  };
  for (const std::string& request :
       options.device_requests.empty() ? device_type_names : options.device_requests) {
    const ParsedJson& selected = devices.at("requests").at(request);
    if (request != each_device_request) {
      add_request(request);
    } else if (selected.is_string()) {
      throw Error(ExitStatus::no_device, "{}", selected.get<std::string>());
    } else {
      for (const ParsedJson& device : selected) add_request(device.at("index").dump());
    }
  }
  return requests;
}

}  // namespace npb
