#pragma once

#include "common/core/instance.hpp"

namespace npb {

/// Rejects tunable names that no part has, and parts that together exceed a device's memory. It is
/// collective.
void validate_across_parts(BenchmarkInstance& instance);

}  // namespace npb
