#pragma once

// The model of a run, which the sweep, `npb compare` and `npb report` share.

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/core/result_values.hpp"
#include "common/core/timings.hpp"

namespace npb {

/// What was computed.
struct Workload {
  std::string benchmark;   ///< "FT", "BT-MZ"
  std::string class_name;  ///< empty if a run crashed before it printed one
  /// The parameters as "nx=64 ny=64", or another implementation's printed size and iterations.
  /// Catalog::normalize() clears it if the class implies it.
  std::string problem;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated "<=> 0"
  auto operator<=>(const Workload&) const = default;
};

/// The dimensions of a run's identity other than the workload, in the order of a table's columns.
enum class Field {
  device_type,
  device_name,
  driver,
  host,
  device_id,  ///< the UUID or PCI address, else the index
  implementation,
  version,
  platform,
  variant,
  processes,
  parts,
  threads,
  weights,
  compute_units,
  compiler,
  compiler_flags,
  replaced_kernels,
  build_options,  ///< those that the user added for the kernels
  tuning,         ///< one dimension for each tunable
  tag,            ///< one dimension for each key
};

struct FieldInfo {
  Field field;
  std::string_view key;      ///< in JSON and CSV tables
  std::string_view heading;  ///< in tables for people
};

/// In the order of Field.
inline constexpr std::array field_infos{
    FieldInfo{Field::device_type, "type", "Type"},
    FieldInfo{Field::device_name, "device", "Device"},
    FieldInfo{Field::driver, "driver", "Driver"},
    FieldInfo{Field::host, "host", "Host"},
    FieldInfo{Field::device_id, "device_id", "Device ID"},
    FieldInfo{Field::implementation, "implementation", "Implementation"},
    FieldInfo{Field::version, "version", "Version"},
    FieldInfo{Field::platform, "platform", "Platform"},
    FieldInfo{Field::variant, "variant", "Variant"},
    FieldInfo{Field::processes, "processes", "Processes"},
    FieldInfo{Field::parts, "parts", "Parts"},
    FieldInfo{Field::threads, "threads", "Threads"},
    FieldInfo{Field::weights, "weights", "Weights"},
    FieldInfo{Field::compute_units, "compute_units", "Compute units"},
    FieldInfo{Field::compiler, "compiler", "Compiler"},
    FieldInfo{Field::compiler_flags, "compiler_flags", "Flags"},
    FieldInfo{Field::replaced_kernels, "kernel_dir", "Kernels from"},
    FieldInfo{Field::build_options, "build_options", "Build options"},
    FieldInfo{Field::tuning, "tuning", "Tuning"},
    FieldInfo{Field::tag, "tag", "Tag"},
};

constexpr const FieldInfo& get_field_info(Field field) {
  return field_infos.at(static_cast<size_t>(field));
}

constexpr std::string_view own_implementation = "npb-opencl";

/// The limits on the distinct tag keys and tunable names in the inputs of one command.
constexpr size_t max_tag_key_count = 64;
constexpr size_t max_tunable_name_count = 1024;

/// A field, with the name of the tunable or the key of the tag where it needs one.
struct Dimension {
  Field field;
  std::string name = {};

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated "<=> 0"
  auto operator<=>(const Dimension&) const = default;
};

/// Where and how a workload was run. An empty value is unknown. Records of one workload are samples
/// of one run only if their conditions are equal.
struct Conditions {
  std::array<std::string, static_cast<size_t>(Field::tuning)> fields;
  std::map<std::string, std::string> tuning;
  std::map<std::string, std::string> tags;

  std::string& operator[](Field field) { return fields.at(static_cast<size_t>(field)); }
  const std::string& operator[](Field field) const { return fields.at(static_cast<size_t>(field)); }
  [[nodiscard]] const std::string& get_value(const Dimension& dimension) const;

  bool operator==(const Conditions&) const = default;
};

struct KernelTime {
  std::string name;
  double seconds;
  std::optional<double> gb_per_second;
  std::optional<double> fraction_of_peak;
  // The least traffic and arithmetic of its launches in one run; 0 if unknown.
  double bytes = 0;
  double flops = 0;
};

/// The energy to solution of one timed run.
struct EnergyUse {
  double joules;
  double mean_watts;
};

/// What `npb devices --measure` found for a device.
struct PeakPerformance {
  double gb_per_second;
  double gflops;
};

/// One JSON report, one result block of a log, or one run that did not finish.
struct Record {
  Workload workload;
  Conditions conditions;
  /// The host by which runs are paired. If a record has none, its directory stands for it: as given
  /// in Field::host, and here relative to the path on the command line.
  std::string host_key;
  bool has_host = false;
  std::string device_index;

  /// The verification status in lower case, or the reason why the run did not finish.
  std::string status;
  /// The samples of each process. Empty if the run failed.
  std::vector<Samples> processes;
  double operation_count = 0;  ///< in one sample; 0 if unknown
  ResultValues results;
  std::vector<KernelTime> kernels;
  std::optional<EnergyUse> energy;
  std::optional<PeakPerformance> peak_performance;

  std::string path;
  std::string timestamp;
  bool is_text = false;
  /// Each process's median as the text output prints it, which links a log to its report.
  std::vector<std::string> printed_seconds;

  [[nodiscard]] bool has_failed() const { return processes.empty(); }
};

/// The start of the status of a verified run whose printed time is not a positive number.
constexpr std::string_view invalid_time_status = "invalid time";

/// Whether `status` is the best verification status that the class allows.
bool is_passing_status(const std::string& status, const std::string& class_name);

/// Formats a time as the result block of the text output does.
std::string format_printed_seconds(double seconds);

/// "FT class C", or "EP class U (log2_pairs=23)".
std::string describe_workload(const Workload& workload);

/// "C", or "U log2_pairs=23".
std::string describe_class(const Workload& workload);

/// Increases with the size of the class.
size_t get_class_rank(const Workload& workload);

/// "a=1 b=2".
std::string format_assignments(const std::map<std::string, std::string>& values);

}  // namespace npb
