#include "UA/ua.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tests/kernel/ua_reference.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// A run of UA whose buffers a test reads and writes in the terms of the reference.
class UaProbe {
 public:
  explicit UaProbe(const std::string& arguments)
      : instance_(create_initialized_instance(ua::get_descriptor(), arguments)) {}

  [[nodiscard]] ua::Ua& get_benchmark() const {
    return dynamic_cast<ua::Ua&>(*instance_->benchmark);
  }
  [[nodiscard]] ua::Parameters get_parameters() const { return ua::Parameters(instance_->problem); }

  template <class T = double>
  [[nodiscard]] clu::Buffer<T> find_buffer(const std::string& name) const {
    return clu::Buffer<T>(
        *std::ranges::find(instance_->context.get_allocations(), name, &clu::Allocation::name));
  }

  [[nodiscard]] ua_reference::Field read_field() const {
    get_benchmark().update_field();
    const std::vector<double> values = find_buffer("temperature").read();
    const size_t slot_count = get_benchmark().get_config().slot_count;
    const size_t lane_count = get_benchmark().get_config().lane_count;
    ua_reference::Field field;
    visit_nodes([&](size_t element, const ua_reference::Cell& cell, size_t node) {
      field.try_emplace(cell, 125).first->second[node] =
          values.at(UA_FIELD_OFFSET(element, slot_count, lane_count) +
                    node % 5 * UA_NODE_STRIDE(0, slot_count, lane_count) +
                    node / 5 % 5 * UA_NODE_STRIDE(1, slot_count, lane_count) +
                    node / 25 * UA_NODE_STRIDE(2, slot_count, lane_count));
    });
    return field;
  }

  /// Calls visit(cell, node, index in a vector) for each node that has an unknown.
  template <class Visit>
  void visit_unknowns(Visit visit) const {
    const std::vector<cl_uint> table = find_buffer<cl_uint>("unknowns of the entities").read();
    visit_nodes([&](size_t element, const ua_reference::Cell& cell, size_t node) {
      size_t entity = 0;
      size_t offset = 0;
      for (const size_t index : {node / 25, node / 5 % 5, node % 5}) {
        entity = 3 * entity + (index + 2) / 3;
        if (index % 4 != 0) offset = 3 * offset + index - 1;
      }
      const size_t first = table.at(UA_ENTITY_COUNT * element + entity);
      if (first != UA_NO_UNKNOWN) visit(cell, node, first + offset);
    });
  }

  /// Makes the temperature Q u, where u is get_value(cell, node) at each unknown.
  template <class Function>
  void write_solution(Function get_value) const {
    get_benchmark().advance(0);
    std::vector<double> u(get_benchmark().get_mesh().get_vector_length());
    visit_unknowns([&](const ua_reference::Cell& cell, size_t node, size_t index) {
      u.at(index) = get_value(cell, node);
    });
    find_buffer("vector u").write(u);
  }

 private:
  template <class Visit>
  void visit_nodes(Visit visit) const {
    const std::vector<ua_cell>& cells = get_benchmark().get_mesh().cells;
    for (size_t element = 0; element < cells.size(); ++element) {
      const ua_cell& cell = cells[element];
      const ua_reference::Cell key{cell.position[0], cell.position[1], cell.position[2],
                                   cell.level};
      for (size_t node = 0; node < 125; ++node) visit(element, key, node);
    }
  }

  std::unique_ptr<BenchmarkInstance> instance_;
};

void expect_equal_ua_fields(const ua_reference::Field& actual,
                            const ua_reference::Field& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  double magnitude = 0;
  for (const auto& [cell, values] : expected)
    magnitude = std::max(magnitude, std::abs(values).max());
  ASSERT_GT(magnitude, 0);
  for (const auto& [cell, values] : expected) {
    ASSERT_TRUE(actual.contains(cell));
    // This is the sum over 125 nodes, since a maximum could drop a NaN.
    ASSERT_LE(std::abs(actual.at(cell) - values).sum(), 1e-11 * magnitude)
        << fmt::format("cell {}", cell);
  }
}

ua::Source draw_ua_source(Generator& generator, double radius) {
  return {{generator.next(), generator.next(), generator.next()}, radius};
}

void expect_ua_mesh_checkpoint(const UaProbe& probe, const Json& expected) {
  const std::vector<double> diagonal = probe.find_buffer("diagonal").read();
  std::set<size_t> indices;
  probe.visit_unknowns(
      [&](const ua_reference::Cell&, size_t, size_t index) { indices.insert(index); });
  double sum = 0;
  double inverse_sum = 0;
  for (const size_t index : indices) {
    sum += diagonal[index];
    inverse_sum += 1 / diagonal[index];
  }
  EXPECT_EQ(indices.size(), 27 * expected["elements"].get<size_t>() +
                                expected["mortar_points"].get<size_t>() -
                                expected["boundary_mortar_points"].get<size_t>());
  expect_close(sum, expected["diagonal_sum"], 1e-11);
  expect_close(inverse_sum, expected["inverse_diagonal_sum"], 1e-11);
  expect_close(probe.get_benchmark().integrate_field(), expected["integral_after_transfer"], 1e-11);
}

FOR_EACH_VARIANT(UaKernels);

TEST_P(UaKernels, MatchTheCheckpointsOfClassS) {
  const Json checkpoints = load_checkpoints("ua", "class_s");
  const UaProbe probe("S" + variant());
  ua::Ua& benchmark = probe.get_benchmark();
  const ua::Parameters parameters = probe.get_parameters();
  size_t step_index = 0;
  for (size_t step = 1; step <= parameters.step_count; ++step) {
    SCOPED_TRACE(step);
    if (step % 5 == 1) expect_ua_mesh_checkpoint(probe, checkpoints["meshes"].at(step / 5));
    benchmark.advance(step - 1);
    if (step == 1) {
      const std::vector<double> rhos = probe.find_buffer("rho of each iteration").read();
      for (size_t index = 0; index < rhos.size(); ++index)
        expect_close(rhos[index], checkpoints["first_step"]["rho"].at(index), 1e-11);
    }
    if (const Json& expected = checkpoints["steps"].at(step_index); expected["step"] == step) {
      ++step_index;
      double maximum = 0;
      for (const auto& [cell, values] : probe.read_field())
        maximum = std::max(maximum, values.max());
      expect_close(maximum, expected["maximum"], 1e-11);
      expect_close(benchmark.integrate_field(), expected["integral"], 1e-11);
    }
    if (step % 5 == 0)
      benchmark.adapt(
          {parameters.get_source_center(static_cast<double>(step)), parameters.source_radius});
  }
  EXPECT_EQ(step_index, checkpoints["steps"].size());
}

TEST_P(UaKernels, MatchTheInitialGuessOfClassS) {
  const UaProbe probe("S --problem iterations=1 --problem cg_iterations=0" + variant());
  probe.get_benchmark().run();
  expect_close(probe.get_benchmark().integrate_field(),
               load_checkpoints("ua", "class_s")["first_step"]["integral_of_initial_guess"], 1e-12);
}

TEST_P(UaKernels, ReproducePolynomialsAtHangingNodes) {
  const UaProbe probe("--problem refinement_levels=5 --problem source_radius=0.05" + variant());
  Generator generator(20240521);
  for (size_t trial = 0; trial < 3; ++trial) {
    probe.get_benchmark().adapt(draw_ua_source(generator, 0.05 * generator.next()));
    // It has degree 4 along each axis, and is zero on the boundary.
    std::array<double, 6> roots{};
    for (double& root : roots) root = generator.next();
    const auto evaluate = [&](const ua_reference::Cell& cell, size_t node) {
      const ua_reference::Point x = ua_reference::locate_node(cell, node);
      double value = 1;
      for (size_t axis = 0; axis < 3; ++axis)
        value *= x[axis] * (1 - x[axis]) * (x[axis] - roots[axis]) * (x[axis] - roots[3 + axis]);
      return value;
    };
    probe.write_solution(evaluate);
    const ua_reference::Field actual = probe.read_field();
    ua_reference::Field expected = actual;
    for (auto& [cell, values] : expected) {
      for (size_t node = 0; node < 125; ++node) values[node] = evaluate(cell, node);
    }
    EXPECT_GT(probe.get_benchmark().get_mesh().row_count, 0);
    expect_equal_ua_fields(actual, expected);
  }
}

TEST_P(UaKernels, NumberEachLabelOnceAndComputeTheDiagonal) {
  const UaProbe probe("--problem source_radius=0.1" + variant());
  Generator generator(19970401);
  for (size_t trial = 0; trial < 3; ++trial) {
    const ua::Source source = draw_ua_source(generator, 0.1 * generator.next());
    probe.get_benchmark().adapt(source);
    const ua_reference::Mesh mesh(4, source.center, source.radius);
    const std::valarray<double> expected = mesh.compute_diagonal();
    const std::vector<double> actual = probe.find_buffer("diagonal").read();
    std::map<size_t, size_t> unknowns_by_index;
    probe.visit_unknowns([&](const ua_reference::Cell& cell, size_t node, size_t index) {
      const size_t unknown = mesh.unknowns.at(mesh.get_label(cell, node));
      ASSERT_EQ(unknowns_by_index.emplace(index, unknown).first->second, unknown);
      ASSERT_NEAR(actual.at(index), expected[unknown], 1e-13 * expected[unknown]);
    });
    EXPECT_EQ(unknowns_by_index.size(),
              std::ranges::count_if(mesh.unknowns, [&](const auto& entry) {
                return !mesh.is_on_boundary(entry.first);
              }));
  }
}

TEST_P(UaKernels, TransferAcrossSeveralLevels) {
  const UaProbe probe("--problem refinement_levels=5 --problem source_radius=0.02" + variant());
  ua::Ua& benchmark = probe.get_benchmark();
  Generator generator(271828183);
  size_t max_pass_count = 0;
  for (size_t trial = 0; trial < 3; ++trial) {
    // With random values, siblings disagree wherever a face hangs.
    probe.write_solution([&](const ua_reference::Cell&, size_t) { return generator.next(); });
    const ua_reference::Field old_field = probe.read_field();
    const ua::Mesh old_mesh = benchmark.get_mesh();
    const ua::Source source = draw_ua_source(generator, 0.02);
    benchmark.adapt(source);
    expect_equal_ua_fields(probe.read_field(),
                           ua_reference::Mesh(5, source.center, source.radius).transfer(old_field));
    max_pass_count =
        std::max(max_pass_count, ua::plan_transfer(old_mesh, benchmark.get_mesh()).passes.size());
  }
  EXPECT_GE(max_pass_count, 3);
}

TEST_P(UaKernels, MatchTheReferenceOnOtherProblems) {
  struct Case {
    long finest_level;
    double radius;
    size_t step_count, adaptation_interval, cg_iteration_count;
  };
  // One level; a source that covers the boundary; a mesh that changes; and one that reaches the
  // boundary.
  for (const Case& test :
       {Case{1, 0.3, 3, 1, 1}, {2, 2, 2, 7, 2}, {3, 0.07, 4, 3, 3}, {2, 0.15, 19, 9, 0}}) {
    const std::string arguments = fmt::format(
        "--problem refinement_levels={} --problem source_radius={} --problem iterations={} "
        "--problem adapt_interval={} --problem cg_iterations={}",
        test.finest_level, test.radius, test.step_count, test.adaptation_interval,
        test.cg_iteration_count);
    SCOPED_TRACE(arguments);
    const UaProbe probe(arguments + variant());
    probe.get_benchmark().run();
    const ua_reference::Field expected =
        ua_reference::solve(test.finest_level, test.radius, test.step_count,
                            test.adaptation_interval, test.cg_iteration_count);
    expect_equal_ua_fields(probe.read_field(), expected);
    expect_close(probe.get_benchmark().integrate_field(), ua_reference::integrate(expected), 1e-12);
  }
}

TEST_P(UaKernels, GiveIdenticalResultsWithAndWithoutAReset) {
  const UaProbe probe("--problem iterations=12" + variant());
  probe.get_benchmark().run();
  const Json expected = probe.get_benchmark().verify().results;
  probe.get_benchmark().run();
  EXPECT_EQ(probe.get_benchmark().verify().results, expected);
}

TEST_P(UaKernels, StayFiniteAfterTheSolveHasConverged) {
  const auto solve = [](size_t cg_iteration_count) {
    const UaProbe probe(fmt::format(
        "--problem refinement_levels=1 --problem source_radius=0.3 --problem iterations=1 "
        "--problem cg_iterations={}{}",
        cg_iteration_count, variant()));
    probe.get_benchmark().run();
    return probe.get_benchmark().integrate_field();
  };
  expect_close(solve(400), solve(30), 1e-13);
}

}  // namespace
}  // namespace npb::test
