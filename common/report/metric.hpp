#pragma once

// The quantities of a run that tables and figures show.

#include "common/report/run.hpp"
#include "common/report/table.hpp"

namespace npb {

enum class Metric { seconds, mops, joules, mean_watts, mop_per_joule };

inline constexpr std::array all_metrics{Metric::seconds, Metric::mops, Metric::joules,
                                        Metric::mean_watts, Metric::mop_per_joule};

const Column& get_metric_column(Metric metric);

/// Nothing if `run` has failed or lacks the data.
std::optional<double> get_metric_value(const Run& run, Metric metric);

}  // namespace npb
