#pragma once

#include <string>

#include "common/core/benchmark.hpp"
#include "tests/support/support.hpp"

namespace npb {
// clang-format off
namespace sp_mz { const BenchmarkDescriptor& get_descriptor(); }
namespace bt_mz { const BenchmarkDescriptor& get_descriptor(); }
namespace lu_mz { const BenchmarkDescriptor& get_descriptor(); }
// clang-format on
}  // namespace npb

namespace npb::test {

/// For tests that run once for each multi-zone benchmark.
class MultiZoneTest : public testing::TestWithParam<const BenchmarkDescriptor*> {
 protected:
  static const BenchmarkDescriptor& get_descriptor() { return *GetParam(); }
  /// "sp", "bt" or "lu".
  static std::string get_solver_name() { return to_lower(GetParam()->name.substr(0, 2)); }
  static std::string make_command(const std::string& arguments) {
    return GetParam()->get_executable_name() + ' ' + arguments;
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses): Suite is a name
#define FOR_EACH_MULTI_ZONE_BENCHMARK(Suite)                                                   \
  using Suite = MultiZoneTest;                                                                 \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                            \
                           testing::Values(&sp_mz::get_descriptor(), &bt_mz::get_descriptor(), \
                                           &lu_mz::get_descriptor()),                          \
                           [](const auto& test) { return test.param->name.substr(0, 2); })

// NOLINTEND(bugprone-macro-parentheses)

}  // namespace npb::test
