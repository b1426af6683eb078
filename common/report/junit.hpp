#pragma once

#include "common/report/comparison.hpp"
#include "common/report/table.hpp"

namespace npb {

/// JUnit XML with a test case for each result, which fails unless the result passes. `runs` is the
/// first table of make_comparison_document(comparison).
std::string format_junit(const Comparison& comparison, const Table& runs);

}  // namespace npb
