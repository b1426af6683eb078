#include "MG/mg.hpp"

#include <valarray>

#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using MgGrid = std::valarray<double>;
using MgWeights = std::array<double, 4>;

size_t get_mg_grid_side(const MgGrid& field) { return std::lround(std::cbrt(field.size())); }

MgGrid apply_mg_stencil(const MgWeights& weights, const MgGrid& field) {
  const size_t n = get_mg_grid_side(field);
  MgGrid result(field.size());
  for (size_t p = 0; p < field.size(); ++p) {
    for (size_t d = 0; d < 27; ++d) {
      const size_t i = (p + d % 3 - 1) % n;
      const size_t j = (p / n + d / 3 % 3 - 1) % n;
      const size_t k = (p / n / n + d / 9 - 1) % n;
      result[p] +=
          weights.at((d % 3 != 1) + (d / 3 % 3 != 1) + (d / 9 != 1)) * field[i + n * (j + n * k)];
    }
  }
  return result;
}

/// The fine points that coincide with coarse points.
std::gslice select_mg_coarse_points(size_t n) {
  return {1 + n + n * n, {n / 2, n / 2, n / 2}, {2 * n * n, 2 * n, 2}};
}

MgGrid compute_mg_residual(const MgGrid& u, const MgGrid& v) {
  return v - apply_mg_stencil({-8.0 / 3, 0, 1.0 / 6, 1.0 / 12}, u);
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is the number of levels
MgGrid run_mg_cycle(MgGrid u, const MgGrid& v) {
  const size_t n = get_mg_grid_side(u);
  if (n > 2) {
    const MgGrid coarse = apply_mg_stencil({0.5, 0.25, 0.125, 0.0625},
                                           compute_mg_residual(u, v))[select_mg_coarse_points(n)];
    MgGrid injected(u.size());
    injected[select_mg_coarse_points(n)] = run_mg_cycle(MgGrid(coarse.size()), coarse);
    u += apply_mg_stencil({1, 0.5, 0.25, 0.125}, injected);
  }
  return u + apply_mg_stencil({-3.0 / 17, 1.0 / 33, -1.0 / 61, 0}, compute_mg_residual(u, v));
}

Json compute_mg_reference_results(size_t n, int cycle_count) {
  Generator generator(314159265);
  std::map<double, size_t> points_by_sample;
  for (size_t p = 0; p < n * n * n; ++p) points_by_sample[generator.next()] = p;
  MgGrid v(n * n * n);
  for (int i = 0; i < 10; ++i) {
    v[std::next(points_by_sample.begin(), i)->second] = -1;
    v[std::next(points_by_sample.rbegin(), i)->second] = 1;
  }
  MgGrid u(v.size());
  for (int t = 0; t < cycle_count; ++t) u = run_mg_cycle(u, v);
  const auto compute_norm = [](const MgGrid& r) {
    return std::sqrt((r * r).sum() / static_cast<double>(r.size()));
  };
  const MgGrid r = compute_mg_residual(u, v);
  return {{"initial_residual_norm", compute_norm(v)},
          {"residual_norm", compute_norm(r)},
          {"residual_max_abs", std::abs(r).max()}};
}

bool has_mg_define(const BenchmarkInstance& instance, const clu::Define& define) {
  return std::ranges::any_of(instance.context.get_programs(), [&](const clu::Program& program) {
    return program.get_source().text.find(define.line) != std::string::npos;
  });
}

FOR_EACH_VARIANT(Mg);

TEST_P(Mg, MatchesTheCheckpoints) {
  const Json expected = load_checkpoints("kernels", "mg");
  const auto instance = create_initialized_instance(mg::get_descriptor(), "S" + variant());
  auto& benchmark = dynamic_cast<mg::Mg&>(*instance->benchmark);
  std::vector<double> expected_rhs(pow2(15));
  for (const auto& [key, sign] :
       {std::pair{"negative_charges", -1}, std::pair{"positive_charges", 1}}) {
    for (const std::array<size_t, 3> point : expected[key])
      expected_rhs[point[0] + 32 * (point[1] + 32 * point[2])] = sign;
  }
  EXPECT_EQ(benchmark.get_finest_rhs().read(), expected_rhs);

  for (size_t cycle_count = 1; cycle_count <= 4; ++cycle_count) {
    benchmark.reset();
    benchmark.run_cycles(cycle_count);
    expect_close(benchmark.verify().results["residual_norm"],
                 expected["residual_norm_per_iteration"][cycle_count - 1], 1e-12);
  }
  for (const char* key : {"initial_residual_norm", "residual_max_abs"})
    expect_close(benchmark.verify().results[key], expected[key], 1e-12);
}

TEST_P(Mg, MatchesTheReferenceWithTilesThatDoNotDivideTheGrid) {
  const bool is_cpu = GetParam() == "cpu";
  for (const auto& [n, settings] : std::map<size_t, std::string>{
           {4, ""},
           {16, is_cpu ? "--set strip=2 --set lanes=4"
                       : "--set points_per_item=2 --set tile_x=4 --set tile_y=10"},
           {32, is_cpu ? "--set strip=8 --set lanes=1"
                       : "--set points_per_item=6 --set tile_x=8 --set tile_y=14"}}) {
    SCOPED_TRACE(n);
    expect_close(
        run_and_parse_report(fmt::format("npb-mg --problem n={} --problem iterations=3 {}{}", n,
                                         settings, variant()))["results"],
        compute_mg_reference_results(n, 3), 1e-13);
  }
}

TEST_P(Mg, ComputesTheResultsOfOnePartWithAnOverlappedHaloExchange) {
  // An exchange is overlapped for a slab of at least 64 planes. A stale halo of the finest solution
  // would change the second cycle.
  constexpr size_t cycle_count = 2;
  const std::string command =
      fmt::format("npb-mg --problem n=128 --problem iterations={}{}", cycle_count, variant());
  const Json expected = run_and_parse_report(command)["results"];
  // With the uneven weights, only the first part overlaps. The profile is that of the first part.
  for (const char* parts : {" --parts 2", " --parts 3 --weights 5,1,2"}) {
    SCOPED_TRACE(parts);
    const Json report = run_and_parse_report(command + parts + " --profile");
    expect_same_results(report["results"], expected);
    std::map<std::string, size_t> launch_counts;
    for (const Json& kernel : report["kernels"])
      launch_counts[kernel["name"].get<std::string>()] = kernel["launches"];
    // A cycle has one launch for each end of the slab, and one that overlaps with the exchange.
    EXPECT_EQ(launch_counts["prolong_and_smooth_finest"], 3 * cycle_count);
  }
}

TEST(MgCpuKernels, MatchTheReferenceWithRowsShorterThanTwoVectors) {
  const Json expected = compute_mg_reference_results(16, 2);
  for (const int is_persistent : {0, 1}) {
    expect_close(
        run_and_parse_report(fmt::format("npb-mg cpu --problem n=16 --problem iterations=2 --set "
                                         "lanes=8 --set persistent_kernel={}",
                                         is_persistent))["results"],
        expected, 1e-13);
  }
}

TEST(MgCpuKernels, MatchTheReferenceWithTheFusedRestriction) {
  // At a side of 4, a strip's margins and halo wrap around the grid more than once.
  for (const auto& [n, strip, cycle_count] : {std::array{4, 4, 2}, {32, 2, 3}, {32, 32, 1}}) {
    const Json report = run_and_parse_report(
        fmt::format("npb-mg cpu --profile --problem n={} --problem iterations={} --set strip={} "
                    "--set persistent_kernel=0 --set fused_restriction=1",
                    n, cycle_count, strip));
    SCOPED_TRACE(report["context"]["command_line"].dump());
    expect_close(report["results"], compute_mg_reference_results(n, cycle_count), 1e-13);
    EXPECT_TRUE(std::ranges::any_of(report["kernels"], [](const Json& kernel) {
      return kernel["name"] == "prolong_and_restrict_with_norms";
    }));
  }
}

TEST(MgPersistentKernel, GivesIdenticalResultsHoweverItsTasksAreStolen) {
  // With more work-items than threads, the running ones must take the tasks of the others.
  clu::Device device = get_default_device();
  if (!device.architecture.has_clang_builtins) GTEST_SKIP() << "the driver has no memory fences";
  device.compute_unit_count = 13;
  const auto compute_results = [&] {
    const Report report =
        run_on_device(mg::get_descriptor(), "S --set persistent_kernel=1", device);
    EXPECT_EQ(report.status, VerificationStatus::successful);
    return report.verification.results;
  };
  const Json first = compute_results();
  for (int repeat = 0; repeat < 5; ++repeat) EXPECT_EQ(compute_results(), first);
}

TEST(MgKernelCosts, OfThePersistentKernelAreThoseOfTheLaunchesThatItReplaces) {
  const auto sum_costs = [](int is_persistent) {
    const Json report = run_and_parse_report(
        fmt::format("npb-mg S cpu --profile --set persistent_kernel={}", is_persistent));
    std::array<size_t, 2> sums{};
    for (const Json& kernel : report["kernels"]) {
      if (kernel["name"] == "fill" || kernel["name"] == "reduce_norms") continue;
      sums[0] += kernel["bytes"].get<size_t>();
      sums[1] += kernel["flops"].get<size_t>();
    }
    return sums;
  };
  EXPECT_EQ(sum_costs(1), sum_costs(0));
}

TEST(MgGpuKernels, ComputeTheSameResultsWith64BitIndices) {
  BenchmarkDescriptor wide_descriptor = mg::get_descriptor();
  wide_descriptor.create =
      [](const BenchmarkEnvironment& environment) -> std::unique_ptr<Benchmark> {
    mg::LaunchConfig config = mg::configure_launch(environment);
    config.index_bits = 64;
    return std::make_unique<mg::Mg>(environment, config);
  };
  const auto compute_results = [](const BenchmarkDescriptor& descriptor, size_t expected_bits) {
    const auto instance = create_initialized_instance(descriptor, "S --variant gpu");
    EXPECT_TRUE(has_mg_define(*instance, {"INDEX_BITS", expected_bits}));
    instance->benchmark->run();
    return instance->benchmark->verify().results;
  };
  EXPECT_EQ(compute_results(wide_descriptor, 64), compute_results(mg::get_descriptor(), 32));
}

}  // namespace
}  // namespace npb::test
