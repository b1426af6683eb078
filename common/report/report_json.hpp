#pragma once

// The JSON report, which config/report.schema.json describes.

#include "common/core/report.hpp"

namespace npb {

constexpr int report_schema_version = 1;

Json make_report_json(const Report& report, const std::string& command_line,
                      const std::map<std::string, std::string>& tags);

/// The "context" of a report that this process would write now.
Json make_context_json(const std::string& command_line);

/// Combines the valid reports of several processes of one run. All but the samples, the rate, the
/// energy and the telemetry come from the process with the middle median.
Json merge_reports(std::vector<Json> reports);

}  // namespace npb
