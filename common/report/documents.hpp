#pragma once

// The output of `npb report` and `npb compare`, before it is rendered in a format.

#include "common/report/comparison.hpp"
#include "common/report/figures.hpp"
#include "common/report/table.hpp"

namespace npb {

Table make_runs_table(const std::vector<Run>& runs);
Table make_scaling_table(const std::vector<ScalingCurve>& curves);

/// The runs and their kernels.
Document make_runs_document(const std::vector<Run>& runs);

/// The values and ratios, what else differs between the columns, and the steps of a history.
Document make_pivot_document(const Pivot& pivot);

/// One page that needs no other file. `data` is made from `runs`.
std::string format_html_report(const std::vector<Run>& runs, const FigureData& data,
                               const std::vector<std::string>& notes);

/// The footer names the benchmark, host, device and files of each pair that does not pass.
Document make_comparison_document(const Comparison& comparison);

}  // namespace npb
