#pragma once

#include "common/comm/part.hpp"
#include "common/core/progress.hpp"
#include "common/core/report.hpp"
#include "common/core/run_settings.hpp"

namespace npb {

/// Instantiates, builds, allocates and warms up. Each repeat then resets, times the run from a
/// drained queue to a drained queue, and verifies; the first wrong result ends the repeats, and so
/// does SIGINT or SIGTERM in a burn-in. This is a collective call, and a sample is the time of the
/// slowest part.
Report run_benchmark(const BenchmarkDescriptor& descriptor, const Problem& problem,
                     clu::Device device, RunSettings settings,
                     const Progress& progress = Progress(), const comm::Part& part = {});

}  // namespace npb
