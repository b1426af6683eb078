#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/core/benchmark.hpp"
#include "common/support/embedded.hpp"
#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb {
// clang-format off
namespace ep { const BenchmarkDescriptor& get_descriptor(); }
namespace is { const BenchmarkDescriptor& get_descriptor(); }
namespace cg { const BenchmarkDescriptor& get_descriptor(); }
namespace mg { const BenchmarkDescriptor& get_descriptor(); }
namespace sp { const BenchmarkDescriptor& get_descriptor(); }
namespace bt { const BenchmarkDescriptor& get_descriptor(); }
namespace lu { const BenchmarkDescriptor& get_descriptor(); }
namespace ft { const BenchmarkDescriptor& get_descriptor(); }
namespace ua { const BenchmarkDescriptor& get_descriptor(); }
// clang-format on
}  // namespace npb

namespace npb::test {

/// A change to one kernel source that must make class S wrong in both variants.
struct Mutation {
  std::string path;
  std::string from;
  std::string to;
  /// The first kernel of the GPU variant that it changes, and the buffer.
  std::string kernel = {};
  std::string buffer = {};

  /// Writes the changed source where --kernel-dir finds it.
  void write_source(const std::filesystem::path& directory) const {
    std::string source(get_embedded_files().at(path));
    source.replace(source.find(from), from.size(), to);
    std::filesystem::create_directories((directory / path).parent_path());
    write_file(directory / path, source);
  }
};

/// A benchmark's parameters for the tests that every benchmark must pass.
struct BenchmarkTestCase {
  const BenchmarkDescriptor* descriptor;
  std::string oclgrind_arguments;      ///< arguments for a problem that Oclgrind runs in seconds
  std::string uneven_split_arguments;  ///< and for one that three parts divide unevenly
  Mutation mutation;
  double spec_bytes;  ///< class C may use 1.25 times this much device memory, plus 64 MiB
  /// The parameterized test suites that do not apply, or that its own tests replace.
  std::set<std::string> omitted_suites = {};
};

inline std::vector<BenchmarkTestCase> list_test_cases() {
  constexpr double flow_bytes = 300.0 * 162 * 162 * 162;
  return {
      {&ep::get_descriptor(),
       "--problem log2_pairs=13",
       "--problem log2_pairs=7",
       {"common/kernels/elementary.clh", "M_LN2", "0.6931", "generate_gaussian_pairs",
        "partial sums"},
       0},
      {&is::get_descriptor(),
       "--problem log2_keys=13 --problem log2_key_range=9 --problem iterations=2",
       "--problem log2_keys=9 --problem log2_key_range=5 --problem iterations=25",
       {"IS/kernels/keys.clh", "low) = iteration", "low) = KEY_RANGE - 1", "partition_keys",
        "keys"},
       0x1p30 + 0x1p25},
      {&ft::get_descriptor(),
       "--problem nx=128 --problem ny=2 --problem nz=16 --problem iterations=1",
       "--problem nx=16 --problem ny=32 --problem nz=8",
       {"FT/kernels/butterfly.clh", "M_SQRT1_2", "M_SQRT1_2_F", "generate_x", "spectrum"},
       0x1p32},
      {&cg::get_descriptor(),
       "--problem n=70 --problem nonzer=2 --problem iterations=1 --set blocks_per_panel=2",
       "--problem n=1013 --problem iterations=2",
       {"CG/kernels/vectors.clh", "+= alpha", "+= (float)alpha", "update_solution_and_residual",
        "vector z"},
       12 * 36150000.0 + 40 * 150000},
      {&mg::get_descriptor(),
       "--problem n=8 --problem iterations=1",
       "--problem n=64 --problem iterations=2",
       {"MG/kernels/stencil.clh", "0.0625", "0.0626", "restrict_residual_with_norms",
        "right-hand side"},
       8 * 0x1p27 * 23 / 7},
      {&sp::get_descriptor(),
       "--problem grid=11x6x19 --problem iterations=1",
       "--problem grid=11x9x19 --problem iterations=3",
       {"SP/kernels/sp.clh", "(DT * TAU)", "0", "solve_x", "work"},
       flow_bytes},
      {&bt::get_descriptor(),
       "--problem grid=12x7x6 --problem iterations=1",
       "--problem grid=11x9x19 --problem iterations=3",
       {"BT/kernels/bt.clh", "- 2 * common", "- 2.001 * common", "solve_x", "work"},
       flow_bytes,
       // It is split by the same code as SP, and FlowSolver tests both its variants in two parts.
       {"SlowParts"}},
      {&lu::get_descriptor(),
       "--problem grid=19x6x6 --problem iterations=1 --set tile_depth=2",
       "--problem grid=23x7x19 --problem iterations=3",
       {"LU/kernels/relax.clh", "* (2 - OMEGA)", "* (2.001 - OMEGA)", "upper_sweep", "state"},
       flow_bytes},
      {&ua::get_descriptor(),
       "",
       "",
       {"UA/kernels/vectors.cl", "= weights[i]", "= 1.001 * weights[i]", "average_temperature",
        "vector u"},
       155 * 0x1p20,
       {"Parts", "SlowParts", "SlowOclgrind", "SlowTunables", "SlowCheckAgainst"}},
  };
}

inline std::vector<BenchmarkTestCase> list_test_cases(const std::string& suite) {
  std::vector<BenchmarkTestCase> cases = list_test_cases();
  std::erase_if(cases,
                [&](const BenchmarkTestCase& test) { return test.omitted_suites.contains(suite); });
  return cases;
}

/// For tests that run once for each benchmark and variant.
class BenchmarkVariantTest
    : public testing::TestWithParam<std::tuple<BenchmarkTestCase, std::string>> {
 protected:
  static const BenchmarkTestCase& get_test_case() { return std::get<0>(GetParam()); }
  static std::string get_variant_option() { return " --variant " + std::get<1>(GetParam()) + ' '; }
  /// Whether the GPU variant runs on a CPU, where it compiles and runs slowly.
  static bool is_emulating_gpu() {
    return std::get<1>(GetParam()) == "gpu" && get_default_device().get_type_name() == "cpu";
  }
  static std::string get_command() {
    return get_test_case().descriptor->get_executable_name() + get_variant_option();
  }
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): Suite is a name
#define INSTANTIATE_FOR_EACH_BENCHMARK(Suite)                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(list_test_cases(#Suite)), \
                           [](const auto& test) { return test.param.descriptor->name; })

// NOLINTNEXTLINE(bugprone-macro-parentheses): Suite is a name
#define INSTANTIATE_FOR_EACH_BENCHMARK_VARIANT(Suite)                                              \
  INSTANTIATE_TEST_SUITE_P(                                                                        \
      , Suite,                                                                                     \
      testing::Combine(testing::ValuesIn(list_test_cases(#Suite)), testing::Values("cpu", "gpu")), \
      [](const auto& test) {                                                                       \
        return std::get<0>(test.param).descriptor->name + '_' + std::get<1>(test.param);           \
      })

}  // namespace npb::test
