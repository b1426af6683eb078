#include "common/report/json_reader.hpp"

#include <set>

#include "common/report/report_json.hpp"

namespace npb {
namespace {

/// The member `key` without a copy, or null.
const ParsedJson& get_member(const ParsedJson& object, const char* key) {
  static const ParsedJson null;
  const auto member = object.find(key);
  return member == object.end() ? null : *member;
}

/// Numbers are spelled by value, since a JSON tool may rewrite 10.0 as 10.
std::string format_value(const ParsedJson& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : format_parameter_value(value);
}

std::map<std::string, std::string> read_named_values(const ParsedJson& object) {
  std::map<std::string, std::string> values;
  for (const auto& entry : object.items()) values[entry.key()] = format_value(entry.value());
  return values;
}

std::optional<double> read_optional_number(const ParsedJson& object, const char* key) {
  const ParsedJson& value = get_member(object, key);
  return value.is_null() ? std::nullopt : std::optional(value.get<double>());
}

double read_positive_number(const ParsedJson& number, const char* name) {
  if (!number.is_number() || number <= 0)
    throw std::invalid_argument(
        fmt::format("{} is {:.40}, not a positive number", name, number.dump()));
  return number;
}

/// One value for each element, joined by " + ", or one for all if they are equal.
template <class GetValue>
std::string join_values(const ParsedJson& elements, GetValue get_value) {
  std::vector<std::string> values;
  for (const ParsedJson& element : elements) values.push_back(format_value(get_value(element)));
  if (std::ranges::adjacent_find(values, std::not_equal_to{}) == values.end()) values.resize(1);
  return fmt::format("{}", fmt::join(values, " + "));
}

/// PoCL derives the UUID of a CPU device from its name, so that identifies no device.
const ParsedJson& get_device_id(const ParsedJson& device) {
  for (const char* key : {"uuid", "pci_address"}) {
    if (device.contains(key) && device.at("type") != "cpu") return device.at(key);
  }
  return get_member(device, "index");
}

void read_devices(const ParsedJson& devices, Record& record) {
  const auto join_member = [&](const char* key) {
    return join_values(devices, [&](const ParsedJson& device) { return get_member(device, key); });
  };
  Conditions& conditions = record.conditions;
  conditions[Field::device_type] = devices.at(0).at("type");
  conditions[Field::device_name] = join_member("name");
  conditions[Field::platform] = join_member("platform");
  conditions[Field::driver] = join_member("driver");
  conditions[Field::compute_units] = join_member("compute_units");
  conditions[Field::device_id] = join_values(devices, get_device_id);
  record.device_index = join_member("index");
}

/// A split run is on all the hosts of its parts.
std::string read_host(const ParsedJson& report) {
  std::set<std::string, NaturalOrder> hosts;
  for (const ParsedJson& part : get_member(report, "split"))
    hosts.insert(part.at("host").get<std::string>());
  if (hosts.size() > 1) return fmt::format("{}", fmt::join(hosts, " + "));
  const ParsedJson& host = get_member(get_member(report, "context"), "host");
  return host.is_null() && !hosts.empty() ? *hosts.begin() : format_value(host);
}

std::vector<Samples> read_processes(const ParsedJson& report) {
  Samples samples;
  for (const ParsedJson& sample : report.at("samples"))
    samples.push_back(read_positive_number(sample, "a sample"));
  if (samples.empty()) throw std::invalid_argument("it has no samples");

  std::vector<Samples> processes;
  auto begin = samples.begin();
  for (const std::ptrdiff_t count : get_member(report, "samples_per_process")) {
    if (count <= 0 || count > samples.end() - begin) return {samples};
    processes.emplace_back(begin, begin + count);
    begin += count;
  }
  // The counts no longer describe samples that a user has edited.
  return begin == samples.end() ? processes : std::vector<Samples>{samples};
}

}  // namespace

bool is_report(const ParsedJson& json) {
  return json.contains("schema_version") ? json.contains("benchmark") || json.contains("samples")
                                         : json.contains("benchmark") && json.contains("tuning");
}

std::string format_problem(const ParsedJson& parameters) {
  return format_assignments(read_named_values(parameters));
}

Record parse_identity(const ParsedJson& report) {
  Record record;
  record.workload = {to_upper(trim(report.at("benchmark").get<std::string>())),
                     to_upper(trim(report.at("class").get<std::string>())),
                     format_problem(report.at("problem"))};
  read_devices(report.at("devices"), record);

  const ParsedJson& context = get_member(report, "context");
  Conditions& conditions = record.conditions;
  conditions[Field::implementation] = own_implementation;
  conditions[Field::host] = read_host(report);
  conditions[Field::compiler] = format_value(get_member(context, "compiler"));
  for (const Field field : {Field::version, Field::variant, Field::processes, Field::parts,
                            Field::weights, Field::build_options}) {
    conditions[field] = format_value(get_member(report, get_field_info(field).key.data()));
  }
  if (report.contains("kernel_dir")) {
    conditions[Field::replaced_kernels] =
        fmt::format("{} ({})", format_value(report.at("kernel_dir")),
                    join_values(get_member(report, "replaced_kernels"), std::identity{}));
  }
  conditions.tuning = read_named_values(get_member(report, "tuning"));
  conditions.tags = read_named_values(get_member(report, "tags"));
  record.timestamp = format_value(get_member(context, "timestamp"));
  return record;
}

std::string describe_slowdown(double ratio, double start_seconds) {
  return fmt::format("by {:.0f}% from {:.0f} s on", 100 * (ratio - 1), start_seconds);
}

std::string apply_burn_in_outcome(const std::string& status, const std::string& slowdown,
                                  bool is_interrupted) {
  if (!slowdown.empty()) return "slowed down " + slowdown;
  return is_interrupted ? interrupted_status : status;
}

Record parse_report(const ParsedJson& report) {
  Record record = parse_identity(report);
  record.status = to_lower(report.at("verification").at("status"));
  if (is_passing_status(record.status, record.workload.class_name)) {
    const ParsedJson& slowdown = get_member(get_member(report, "burn_in"), "slowdown");
    record.status = apply_burn_in_outcome(
        record.status,
        slowdown.is_null() ? ""
                           : describe_slowdown(slowdown.at("ratio"), slowdown.at("start_seconds")),
        get_member(report, "interrupted") == true);
  }
  record.results = flatten_results(get_member(report, "results"));
  if (!is_passing_status(record.status, record.workload.class_name)) {
    record.printed_seconds = {
        format_printed_seconds(read_optional_number(report, "seconds").value_or(0))};
    return record;
  }

  record.processes = read_processes(report);
  for (const Samples& samples : record.processes)
    record.printed_seconds.push_back(format_printed_seconds(compute_median(samples)));
  record.operation_count =
      1e6 * report.at("mops").get<double>() * read_positive_number(report.at("seconds"), "seconds");
  for (const ParsedJson& kernel : get_member(report, "kernels")) {
    record.kernels.push_back({kernel.at("name"), kernel.at("seconds"),
                              read_optional_number(kernel, "gb_per_second"),
                              read_optional_number(kernel, "share_of_roof"),
                              read_optional_number(kernel, "bytes").value_or(0),
                              read_optional_number(kernel, "flops").value_or(0)});
  }
  if (const ParsedJson& energy = get_member(report, "energy"); !energy.is_null())
    record.energy = {read_positive_number(energy.at("joules"), "joules"),
                     read_positive_number(energy.at("mean_watts"), "mean_watts")};
  if (const ParsedJson& roof = get_member(report.at("devices").at(0), "roof"); !roof.is_null())
    record.peak_performance = {roof.at("copy_gb_per_second"), roof.at("fp64_gflops")};
  return record;
}

Record parse_stored_report(const ParsedJson& report, const std::string& path) {
  require_schema(report, report_schema_version, path, "report");
  try {
    return parse_report(report);
  } catch (const std::exception& error) {
    throw Error(ExitStatus::bad_input, "{} is not a valid report: {}", path, error.what());
  }
}

}  // namespace npb
