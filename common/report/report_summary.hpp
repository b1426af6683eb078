#pragma once

// What the HTML page opens with.

#include "common/report/run.hpp"
#include "common/report/table.hpp"

namespace npb {

constexpr double outlier_threshold_percent = 10;

/// Whether a time that is `ratio` times its median is beyond outlier_threshold_percent.
bool is_outlier_ratio(double ratio);

/// "96 runs of 8 benchmarks on 3 hosts, with 480 samples."
std::string describe_runs(const std::vector<Run>& runs);

/// A row for each device model and implementation, with its dates, hosts, software and tags.
Table make_provenance_table(const std::vector<Run>& runs);

/// The outliers among three runs or more that differ only in their location, the slowest first.
Table make_location_outliers_table(const std::vector<Run>& runs);

Table make_failed_runs_table(const std::vector<Run>& runs);

}  // namespace npb
