#include <random>
#include <valarray>

#include "CG/cg.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using CgVector = std::valarray<double>;
using CgRows = std::vector<std::map<size_t, double>>;

CgRows make_cg_reference_matrix(size_t n, size_t nonzer, double shift) {
  Generator generator(314159265);
  generator.next();
  CgRows rows(n);
  for (size_t i = 0; i < n; ++i) {
    std::map<size_t, double> w;
    while (w.size() < nonzer) {
      const double value = generator.next();
      const auto position =
          static_cast<size_t>(static_cast<double>(std::bit_ceil(n)) * generator.next());
      if (position < n) w.emplace(position, value);
    }
    w[i] = 0.5;
    const double weight = std::pow(std::pow(0.1, 1 / static_cast<double>(n)), i);
    for (const auto& [row, left] : w) {
      for (const auto& [column, right] : w) rows[row][column] += weight * left * right;
    }
    rows[i][i] += 0.1 - shift;
  }
  return rows;
}

double compute_cg_reference_zeta(const CgRows& rows, double shift, int iteration_count) {
  CgVector x(1, rows.size());
  double zeta = 0;
  for (int t = 0; t < iteration_count; ++t) {
    CgVector z(x.size());
    CgVector r = x;
    CgVector p = x;
    for (int step = 0; step < 25 && (r * r).sum() > 0; ++step) {
      CgVector q(x.size());
      for (size_t i = 0; i < rows.size(); ++i) {
        for (const auto& [column, value] : rows[i]) q[i] += value * p[column];
      }
      const double rho = (r * r).sum();
      z += rho / (p * q).sum() * p;
      r -= rho / (p * q).sum() * q;
      p = r + (r * r).sum() / rho * p;
    }
    zeta = shift + 1 / (x * z).sum();
    x = z / std::sqrt((z * z).sum());
  }
  return zeta;
}

TEST(CgMatrix, MatchesTheCheckpoints) {
  const Json expected = load_checkpoints("kernels", "cg");
  const cg::MatrixGenerator generator({1400, 7, 10, 0.1, 314159265}, {0, 1400});
  std::vector<cg::Entry> entries;
  std::vector<uint32_t> hash_table;
  generator.append_row(0, entries, hash_table);
  EXPECT_EQ(entries.size(), expected["row_0_nonzeros"]);
  std::ranges::sort(entries, {}, &cg::Entry::column);
  for (size_t i = 0; i < 4; ++i) {
    EXPECT_EQ(entries[i].column, expected["row_0_first_columns"][i]);
    expect_close(entries[i].value, expected["row_0_first_values"][i], 1e-14);
  }
  for (uint32_t row = 1; row < 1400; ++row) generator.append_row(row, entries, hash_table);
  double sum = 0;
  for (const cg::Entry& entry : entries) sum += entry.value;
  expect_close(sum, expected["sum_of_entries"], 1e-12);
}

bool has_cg_define(const BenchmarkInstance& instance, const clu::Define& define) {
  return std::ranges::any_of(instance.context.get_programs(), [&](const clu::Program& program) {
    return program.get_source().text.find(define.line) != std::string::npos;
  });
}

FOR_EACH_VARIANT(Cg);

TEST_P(Cg, MatchesTheCheckpoints) {
  const Json expected = load_checkpoints("kernels", "cg");
  for (const size_t t : {1, 2, 7}) {
    const Json results = run_and_parse_report(
        fmt::format("npb-cg --problem iterations={}{}", t, variant()))["results"];
    EXPECT_EQ(results["nonzeros"], expected["nonzeros"]);
    expect_close(results["zeta"], expected["zeta_per_iteration"][t - 1], 1e-12);
    EXPECT_NEAR(std::log10(results["residual_norm"].get<double>() /
                           expected["residual_norm_per_iteration"][t - 1].get<double>()),
                0, 1);
  }
}

TEST_P(Cg, MatchesTheReferenceOnEdgeCaseSizes) {
  std::mt19937 random(7);
  // The cases are: one row; a dense matrix; blocks of one or two columns; mostly empty blocks; a
  // random size; and column indices that exceed 16 bits.
  for (const auto& [n, nonzer, block_count] :
       std::vector<std::array<size_t, 3>>{{1, 1, 1},
                                          {9, 9, 2},
                                          {33, 2, 32},
                                          {1031, 1, 16},
                                          {500 + random() % 500, 3 + random() % 9, 4},
                                          {66001, 1, 1}}) {
    const int iteration_count = n < 10000 ? 3 : 1;
    const std::string command = fmt::format(
        "npb-cg --problem n={} --problem nonzer={} --problem shift=40 --problem iterations={} "
        "--set blocks_per_panel={}{}",
        n, nonzer, iteration_count, block_count, variant());
    SCOPED_TRACE(command);
    const Json results = run_and_parse_report(command)["results"];
    const CgRows rows = make_cg_reference_matrix(n, nonzer, 40);
    size_t nonzero_count = 0;
    for (const auto& row : rows) nonzero_count += row.size();
    EXPECT_EQ(results["nonzeros"], nonzero_count);
    expect_close(results["zeta"].get<double>() - 40,
                 compute_cg_reference_zeta(rows, 40, iteration_count) - 40, 1e-10);
  }
}

TEST_P(Cg, ComputesTheSameResultsWith32BitColumnIndices) {
  BenchmarkDescriptor wide_descriptor = cg::get_descriptor();
  wide_descriptor.create =
      [](const BenchmarkEnvironment& environment) -> std::unique_ptr<Benchmark> {
    cg::LaunchConfig config = cg::configure_launch(environment);
    config.layout.column_index_bits = 32;
    return std::make_unique<cg::Cg>(environment, config);
  };
  const auto compute_results = [](const BenchmarkDescriptor& descriptor, size_t expected_bits) {
    const auto instance = create_initialized_instance(
        descriptor, "--problem iterations=2 --set blocks_per_panel=2" + variant());
    EXPECT_TRUE(has_cg_define(*instance, {"COLUMN_INDEX_BITS", expected_bits}));
    instance->benchmark->run();
    return instance->benchmark->verify().results;
  };
  EXPECT_EQ(compute_results(wide_descriptor, 32), compute_results(cg::get_descriptor(), 16));
}

TEST(CgPersistentKernel, GivesIdenticalResultsHoweverItsTasksAreStolen) {
  // With more work-items than threads, the running ones must take the tasks of the others.
  clu::Device device = get_default_device();
  if (!device.architecture.has_clang_builtins) GTEST_SKIP() << "the driver has no memory fences";
  device.compute_unit_count = 37;
  const auto compute_results = [&](size_t is_persistent) {
    const Report report = run_on_device(
        cg::get_descriptor(),
        fmt::format("--problem n=6007 --problem iterations=2 --set persistent_kernel={}",
                    is_persistent),
        device);
    return report.verification.results;
  };
  const Json first = compute_results(1);
  expect_close(first["zeta"], compute_results(0)["zeta"], 1e-13);
  for (int repeat = 0; repeat < 5; ++repeat) EXPECT_EQ(compute_results(1), first);
}

TEST(CgPersistentKernel, MatchesTheCheckpointsInTheGpuVariant) {
  const clu::Device device = get_default_device();
  if (!device.architecture.has_clang_builtins) GTEST_SKIP() << "the driver has no memory fences";
  const Json results = run_and_parse_report(
      "npb-cg --problem iterations=7 --variant gpu --set spmv_work_group_size=64 --set "
      "spmv_groups_per_compute_unit=1 --set "
      "blocks_per_panel=4 --set blocks_per_group=4 --set persistent_kernel=1")["results"];
  const Json expected = load_checkpoints("kernels", "cg");
  expect_close(results["zeta"], expected["zeta_per_iteration"][6], 1e-12);
  EXPECT_LT(results["residual_norm"],
            10 * expected["residual_norm_per_iteration"][6].get<double>());
}

TEST(CgSpmv, AddsAnyNumberOfBlocksIntoAPartialProduct) {
  for (const int blocks_per_group : {2, 8}) {
    const Json results =
        run_and_parse_report(fmt::format("npb-cg --problem iterations=2 --variant gpu --set "
                                         "blocks_per_panel=8 --set blocks_per_group={} --parts 2",
                                         blocks_per_group))["results"];
    expect_close(results["zeta"], load_checkpoints("kernels", "cg")["zeta_per_iteration"][1],
                 1e-12);
  }
}

TEST(CgSpmv, ReadsXFromGlobalMemoryIfABlockExceedsLocalMemory) {
  // Half of the 1400 columns of class S need 5600 bytes.
  clu::Device device = get_default_device();
  device.local_memory_size = 6144;
  const auto instance =
      create_instance(cg::get_descriptor(),
                      "--problem iterations=2 --set blocks_per_panel=2 --variant gpu", device);
  ASSERT_TRUE(has_cg_define(*instance, {"IS_X_BLOCK_LOCAL", false}));
  ASSERT_TRUE(has_cg_define(*instance, {"BLOCKS_PER_GROUP", 2}));
  instance->context.build();
  instance->context.allocate();
  instance->benchmark->reset();
  instance->benchmark->run();
  expect_close(instance->benchmark->verify().results["zeta"],
               load_checkpoints("kernels", "cg")["zeta_per_iteration"][1], 1e-12);
}

}  // namespace
}  // namespace npb::test
