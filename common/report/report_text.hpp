#pragma once

#include "common/core/report.hpp"
#include "common/report/record.hpp"

namespace npb {

/// The line that precedes the timed runs, by which a log shows a run that did not finish.
std::string format_banner(const std::string& benchmark, const std::string& class_name);

/// The results, NASA's result block, the conditions and the profile. `json` is the same report.
std::string format_report_text(const Report& report, const Json& json);

/// The labels of the measurements that the log reader recovers.
inline constexpr std::string_view interrupted_row = "Interrupted";
inline constexpr std::string_view slowdown_row = "Slowed down";
inline constexpr std::string_view energy_row = "Energy per run";
inline constexpr std::string_view power_row = "Mean power";

/// The rows that follow NASA's block, from which the log reader recovers a record's conditions.
inline constexpr std::array<std::pair<std::string_view, Field>, 13> condition_rows{{
    {"npb-opencl", Field::version},
    {"Device", Field::device_name},
    {"Device type", Field::device_type},
    {"Device ID", Field::device_id},
    {"Compute units", Field::compute_units},
    {"Platform", Field::platform},
    {"Driver", Field::driver},
    {"Host", Field::host},
    {"Host compiler", Field::compiler},
    {"Variant", Field::variant},
    {"Weights", Field::weights},
    {"Kernels from", Field::replaced_kernels},
    {"Build options", Field::build_options},
}};

}  // namespace npb
