#include <random>

#include "LU/lu.hpp"
#include "common/cfd/adi_solver.hpp"
#include "common/support/strings.hpp"
#include "tests/kernel/cfd_reference.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using FlowValues = ReferenceFlow::GridValues;
using FlowCheckpoints = ReferenceFlow::Checkpoints;
using FlowVector = ReferenceFlow::Vector;

/// Runs a kernel of cfd_probes.cl on each pair of `u` and `x`.
template <class... Scalars>
FlowValues run_flow_probe(const std::string& kernel_name, const FlowValues& u, const FlowValues& x,
                          size_t outputs_per_point, Scalars... scalars) {
  using Components = std::array<double, COMPONENT_COUNT>;
  const auto instance = create_instance(sp::get_descriptor(), "--variant gpu");
  const clu::Defines defines =
      dynamic_cast<cfd::AdiSolver&>(*instance->benchmark).get_flow_field().defines;
  clu::Context context(get_default_device(), clu::Sources(NPB_SOURCE_DIR), false);
  const auto states = context.declare_buffer<Components>("u", u.size());
  const auto vectors = context.declare_buffer<Components>("x", u.size());
  const auto results = context.declare_buffer<Components>("results", outputs_per_point * u.size());
  const clu::Kernel kernel =
      context.declare_program("tests/kernel/kernels/cfd_probes.cl", {1}, defines)
          .declare_kernel(kernel_name, u.size());
  context.build();
  context.allocate();
  states.write(Json(u));
  vectors.write(Json(x));
  kernel(states, vectors, results, scalars...);
  return Json(results.read());
}

TEST(Jacobians, MatchFiniteDifferences) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> distribution(-1, 1);
  FlowValues u(50, FlowVector{2, 0, 0, 0, 6});
  FlowValues x(u.size(), FlowVector(5));
  for (FlowValues* field : {&u, &x}) {
    for (FlowVector& vector : *field) {
      for (double& value : vector) value += distribution(random);
    }
  }
  for (const auto& [f, g] : {std::pair{1.0, 0.0}, std::pair{0.0, 1.0}, std::pair{-0.3, 0.7}}) {
    const FlowValues products = run_flow_probe("multiply_blocks", u, x, 6, f, g);
    for (size_t k = 0; k < products.size(); ++k) {
      constexpr double h = 1e-5;
      const size_t i = k / 6;
      const size_t axis = k / 2 % 3;
      const FlowVector derivative = (ReferenceFlow::compute_flux(u[i] + h * x[i], axis, f, g) -
                                     ReferenceFlow::compute_flux(u[i] - h * x[i], axis, f, g)) /
                                    (2 * h);
      expect_close(products[k], derivative, 1e-8);
    }
  }
}

class FlowSolver : public testing::TestWithParam<const BenchmarkDescriptor*> {
 protected:
  static std::string get_name() { return to_lower(GetParam()->name); }

  static ReferenceFlow make_class_s_reference() {
    return {{12, 12, 12}, load_class_table(get_name())["classes"]["S"]["dt"]};
  }

  static void expect_stored_checkpoints(const FlowCheckpoints& actual) {
    const ReferenceFlow reference = make_class_s_reference();
    const Json expected = load_checkpoints("cfd", get_name());
    for (const auto& checkpoint : expected.items()) {
      SCOPED_TRACE(checkpoint.key());
      const FlowValues& field = actual.at(checkpoint.key());
      FlowValues samples;
      for (const Json& point : load_checkpoints("cfd", "sample_points"))
        samples.push_back(field[reference.get_index(point)]);
      expect_close(samples, checkpoint.value()["samples"], 1e-11);
      expect_close(reference.compute_norms(field), checkpoint.value()["norms"], 1e-12);
    }
  }

  /// Runs the first time step of class S on the device. The last solve is fused with the update, so
  /// its result is derived from the change in the state.
  static FlowCheckpoints compute_device_checkpoints(const std::string& variant) {
    const ReferenceFlow reference = make_class_s_reference();
    const auto instance = create_initialized_instance(*GetParam(), "--variant " + variant);
    auto* adi = dynamic_cast<cfd::AdiSolver*>(instance->benchmark.get());
    auto* lu = dynamic_cast<lu::Lu*>(instance->benchmark.get());
    const cfd::FlowField& fields = lu != nullptr ? lu->get_flow_field() : adi->get_flow_field();
    const auto read_field = [&](const clu::Buffer<double>& buffer) {
      const std::vector<double> values = buffer.read();
      FlowValues field(reference.get_index({11, 11, 11}) + 1, FlowVector(COMPONENT_COUNT));
      for (size_t p = 0; p < field.size(); ++p) {
        const size_t offset = fields.layout.get_offset(reference.get_point(p));
        for (size_t c = 0; c < COMPONENT_COUNT; ++c)
          field[p][c] = values[offset + c * fields.layout.x_block_width];
      }
      return field;
    };

    fields.compute_residual();
    FlowCheckpoints checkpoints{{"initial_field", read_field(fields.state)},
                                {"forcing", read_field(fields.forcing)},
                                {"first_rhs", read_field(fields.work)}};
    if (lu != nullptr) {
      lu->lower_sweep();
      checkpoints["after_lower_sweep"] = read_field(fields.work);
      lu->upper_sweep();
    } else {
      size_t axis = 0;
      for (const auto phase :
           {cfd::AdiPhase::solve_x, cfd::AdiPhase::solve_y, cfd::AdiPhase::solve_z}) {
        adi->enqueue_phases(phase, phase);
        checkpoints[fmt::format("after_solve_{}", axis++)] = read_field(fields.work);
      }
    }

    // LU's update divides the increment by omega (2 - omega), with omega = 1.2.
    const double scale = lu != nullptr ? 1.2 * 0.8 : 1;
    const FlowValues& initial = checkpoints["initial_field"];
    FlowValues increment = checkpoints["field_after_step"] = read_field(fields.state);
    for (size_t p = 0; p < increment.size(); ++p)
      increment[p] = (increment[p] - initial[p]) * scale;
    checkpoints["increment"] = checkpoints["after_upper_sweep"] = checkpoints["after_solve_2"] =
        increment;
    if (get_name() == "sp") {
      checkpoints["wave_variables"] =
          run_flow_probe("transform_to_characteristic", initial, checkpoints["first_rhs"], 1);
      checkpoints["after_solve_2"] = reference.convert_to_characteristic(increment, initial);
    }
    return checkpoints;
  }

  /// Compares both variants with the reference and with each other, after two time steps.
  static void expect_reference_results(cfd::Triple grid, const std::string& cpu_arguments,
                                       const std::string& gpu_arguments) {
    ReferenceFlow reference(grid, 0.004, 1.1);
    for (int step = 0; step < 2; ++step) reference.run_time_step(get_name());
    const std::string command = fmt::format(
        "npb-{} --problem grid={} --problem iterations=2 --problem dt=0.004 {} --variant ",
        get_name(), fmt::join(grid, "x"), get_name() == "lu" ? "--problem omega=1.1" : "");
    SCOPED_TRACE(command);
    const Json cpu = run_and_parse_report(command + "cpu " + cpu_arguments)["results"];
    const Json gpu = run_and_parse_report(command + "gpu " + gpu_arguments)["results"];
    const Json expected = reference.compute_results(get_name());
    for (const auto& result : expected.items()) {
      expect_close(cpu[result.key()], result.value(), 1e-11);
      expect_close(gpu[result.key()], result.value(), 1e-11);
      expect_close(cpu[result.key()], gpu[result.key()], 1e-12);
    }
  }

  /// GPU tunables with which a small grid has several chunks in each line, or several of LU's
  /// tiles.
  static std::string get_small_tile_arguments(size_t side_count) {
    if (get_name() == "lu")
      return "--set x_block_width=2 --set tile_depth=2 --set persistent_kernel=0 --set "
             "steps_per_launch=4";
    return fmt::format(
               "--set x_block_width=2 --set lines_per_group=4 --set residual_points_per_item=3 "
               "--set side_count={} ",
               side_count) +
           (get_name() == "sp" ? "--set chunk_length=4 --set segment_length=2"
                               : "--set chunk_length=2");
  }
};

INSTANTIATE_TEST_SUITE_P(, FlowSolver,
                         testing::Values(&sp::get_descriptor(), &bt::get_descriptor(),
                                         &lu::get_descriptor()),
                         [](const auto& test) { return test.param->name; });

TEST_P(FlowSolver, ReferenceMatchesStoredCheckpoints) {
  expect_stored_checkpoints(make_class_s_reference().run_time_step(get_name()));
}

TEST_P(FlowSolver, BothVariantsMatchStoredCheckpoints) {
  for (const char* variant : {"cpu", "gpu"}) {
    SCOPED_TRACE(variant);
    expect_stored_checkpoints(compute_device_checkpoints(variant));
  }
}

TEST_P(FlowSolver, SlowMatchesReferenceWithPrimeGridSizes) {
  expect_reference_results({19, 7, 11}, "", "");
}

TEST_P(FlowSolver, MatchesReferenceOnRandomGridWithSmallTiles) {
  std::mt19937 random(GetParam()->name[0]);
  // One line has an odd length, and one an even length.
  cfd::Triple grid{6, 11 + 2 * (random() % 3), 12 + 2 * (random() % 3)};
  std::ranges::shuffle(grid, random);
  expect_reference_results(grid,
                           get_name() == "lu"
                               ? "--set lanes=2 --set tile_depth=1 --set persistent_kernel=0"
                               : "--set lanes=2",
                           get_small_tile_arguments(2));
}

TEST_P(FlowSolver, SlowMatchesReferenceWithSmallTilesInTwoParts) {
  expect_reference_results({7, 9, 17}, "--parts 2", "--parts 2 " + get_small_tile_arguments(1));
}

TEST_P(FlowSolver, AllocatesLessThan450BytesPerPoint) {
  clu::Device device = get_default_device();
  device.global_memory_size = device.max_buffer_size = pow2(40);
  for (const char* arguments : {"B --variant cpu", "B --variant gpu", "D --variant gpu"}) {
    const auto instance = create_instance(*GetParam(), arguments, device);
    EXPECT_LT(instance->context.get_allocated_size(),
              450 * std::pow(instance->problem.parameters["grid"][0].get<double>(), 3));
  }
}

TEST(FlowDivergence, BtExitsWithVerificationFailure) {
  EXPECT_EQ(run_shell_command("npb-bt --problem dt=1 --problem iterations=1000").status, 1);
}

// A NaN must pass between LU's tiles without being mistaken for the sentinel of an empty slot.
TEST(FlowDivergence, LuExitsWithVerificationFailure) {
  EXPECT_EQ(
      run_shell_command(
          "npb-lu --variant gpu --set x_block_width=4 --set tile_depth=4 --problem omega=1.999 "
          "--problem dt=1e6 --problem iterations=300")
          .status,
      1);
}

}  // namespace
}  // namespace npb::test
