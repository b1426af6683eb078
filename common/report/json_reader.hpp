#pragma once

#include "common/report/record.hpp"

namespace npb {

/// The status of a burn-in that a signal ended.
inline constexpr const char* interrupted_status = "interrupted";

/// Whether `json` is meant as a report, valid or not, as opposed to a trace or a tuning file.
bool is_report(const ParsedJson& json);

/// The workload and the conditions in a report, or in the subset of one that a failure file has.
Record parse_identity(const ParsedJson& report);

/// Throws a std::exception if the report is invalid.
Record parse_report(const ParsedJson& report);

/// Checks the schema version too, and throws an Error that names `path`.
Record parse_stored_report(const ParsedJson& report, const std::string& path);

/// The `parameters` object as Workload::problem spells it.
std::string format_problem(const ParsedJson& parameters);

/// "by 25% from 120 s on".
std::string describe_slowdown(double ratio, double start_seconds);

/// The status of a verified burn-in, which fails if it slowed down or was interrupted. `slowdown`
/// is from describe_slowdown(), or empty.
std::string apply_burn_in_outcome(const std::string& status, const std::string& slowdown,
                                  bool is_interrupted);

}  // namespace npb
