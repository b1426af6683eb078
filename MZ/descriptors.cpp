// The descriptors of BT-MZ, SP-MZ and LU-MZ: their parameters, operation counts and input files.

#include <algorithm>

#include "BT/bt.hpp"
#include "LU/lu.hpp"
#include "MZ/zone_adi.hpp"
#include "MZ/zone_ssor.hpp"
#include "SP/sp.hpp"

namespace npb::mz {
namespace {

using Kind = Parameter::Kind;

std::vector<Parameter> list_zone_parameters() {
  // Two planes of a zone with this side have fewer than 2^31 doubles, as the kernels require.
  constexpr double max_side = 12288;
  std::vector<Parameter> parameters = cfd::list_flow_parameters();
  const auto grid = std::ranges::find(parameters, "grid", &Parameter::key);
  grid->maximum = max_side;
  parameters.insert(
      grid + 1,
      {{.key = "zones", .kind = Kind::integer, .minimum = 1, .maximum = 1024, .length = 2},
       {.key = "zone_ratio",
        .kind = Kind::real,
        .minimum = 0.001,
        .maximum = 1000,
        .match_tolerance = 1e-10}});
  return parameters;
}

ProblemSummary summarize_zones(const Problem& problem) {
  const ZoneGrid grid(problem);
  const Json& coefficients = problem.class_data.at("operation_count");
  const auto [nx, ny, nz] = problem.parameters.at("grid").get<std::array<double, 3>>();
  const auto [count_x, count_y] = problem.parameters.at("zones").get<std::array<double, 2>>();
  const double zone_count = count_x * count_y;
  // NASA's formula applies to each zone. These are the sums of its terms over the zones.
  const double face_area_sum = (nx * ny + (nx * count_y + ny * count_x) * nz) / 3;
  const double side_sum = (nx * count_y + ny * count_x + nz * zone_count) / 3;
  const double operations_per_step =
      coefficients.at("points").get<double>() * nx * ny * nz +
      coefficients.at("mean_face_area").get<double>() * face_area_sum +
      coefficients.at("mean_side").get<double>() * side_sum +
      coefficients.at("constant").get<double>() * zone_count;
  const size_t iterations = problem.get_count("iterations");
  return {fmt::format("{:5.0f}x{:5.0f}x{:3.0f}", nx, ny, nz), iterations,
          operations_per_step * static_cast<double>(iterations),
          problem.class_data.at("operation_type"),
          cfd::estimate_rounding_noise(std::max({nx / count_x, ny / count_y, nz}),
                                       grid.get_zone_count())};
}

// In an input file, zero for either of these selects the value of the class.
constexpr const char* file_iterations_key = "the number of steps";
constexpr const char* file_dt_key = "the time step";

Assignments convert_input_values(const Json& values) {
  Assignments assignments;
  for (const auto& [file_key, key] :
       {std::pair{file_iterations_key, "iterations"}, {file_dt_key, "dt"}, {"omega", "omega"}}) {
    if (values.value(file_key, 0.0) != 0)
      assignments.emplace_back(key, format_parameter_value(values.at(file_key)));
  }
  return assignments;
}

/// The last line of NASA's files, a flag for its detailed timers, is optional and is not read.
InputFormat make_input_format(std::vector<InputRecord> records) {
  const std::vector<Parameter> parameters = list_zone_parameters();
  const auto allow_zero = [&](const char* key, const char* file_key) {
    Parameter parameter = find_parameter(parameters, key);
    parameter.key = file_key;
    parameter.minimum = 0;
    return parameter;
  };
  return {.records = std::move(records),
          .file_parameters = {allow_zero("iterations", file_iterations_key),
                              allow_zero("dt", file_dt_key)},
          .convert = convert_input_values};
}

BenchmarkDescriptor make_zone_adi_descriptor(
    const std::string& name, const std::string& title,
    std::unique_ptr<Benchmark> (*create)(const BenchmarkEnvironment&)) {
  return {name,
          title,
          list_zone_parameters(),
          summarize_zones,
          create,
          make_input_format({{0, {file_iterations_key}}, {0, {file_dt_key}}})};
}

std::unique_ptr<Benchmark> create_zone_adi(const BenchmarkEnvironment& environment,
                                           const cfd::LineSolver& solver,
                                           const std::string& cpu_program_path) {
  return environment.select_variant(
      [&] { return create_cpu_zone_adi(environment, solver, cpu_program_path); },
      [&] { return create_gpu_zone_adi(environment, solver); });
}

std::unique_ptr<Benchmark> create_bt_mz(const BenchmarkEnvironment& environment) {
  return create_zone_adi(environment, bt::describe_line_solver(), "MZ/kernels/bt_mz_cpu.cl");
}

std::unique_ptr<Benchmark> create_sp_mz(const BenchmarkEnvironment& environment) {
  cfd::LineSolver solver = sp::describe_line_solver();
  // A zone's lines are too short for the pipeline of the warp-specialized program. Many small
  // work-groups with complete lines hide the memory latency instead.
  solver.unroll_factor = 4;
  solver.gpu.groups_per_compute_unit = 4;
  solver.gpu.min_chunk_length = 32;
  solver.gpu.segment_length = 0;
  solver.gpu.points_per_loader = 4;
  solver.gpu.min_registers_per_item = 128;
  return create_zone_adi(environment, solver, "MZ/kernels/sp_mz_cpu.cl");
}

BenchmarkDescriptor make_lu_mz_descriptor() {
  std::vector<Parameter> parameters = list_zone_parameters();
  parameters.push_back(lu::describe_omega());
  // The file has the lines of LU's, but the norm interval and the convergence thresholds have no
  // effect.
  const Parameter interval{"the norm interval", Kind::real, -1e300, 1e300};
  const Parameter thresholds{"the convergence thresholds", Kind::real, -1e300, 1e300, 5};
  InputFormat format = make_input_format({{2, {"", interval.key}},
                                          {2, {file_iterations_key}},
                                          {2, {file_dt_key}},
                                          {2, {"omega"}},
                                          {2, {thresholds.key}}});
  format.file_parameters.insert(format.file_parameters.end(), {interval, thresholds});
  return {"LU-MZ",          "multi-zone flow by symmetric successive over-relaxation",
          parameters,       summarize_zones,
          create<ZoneSsor>, format};
}

}  // namespace
}  // namespace npb::mz

namespace npb::bt_mz {
const BenchmarkDescriptor& get_descriptor() {
  static const BenchmarkDescriptor descriptor = mz::make_zone_adi_descriptor(
      "BT-MZ", "multi-zone flow by block-tridiagonal line solves", mz::create_bt_mz);
  return descriptor;
}
}  // namespace npb::bt_mz

namespace npb::sp_mz {
const BenchmarkDescriptor& get_descriptor() {
  static const BenchmarkDescriptor descriptor = mz::make_zone_adi_descriptor(
      "SP-MZ", "multi-zone flow by scalar pentadiagonal line solves", mz::create_sp_mz);
  return descriptor;
}
}  // namespace npb::sp_mz

namespace npb::lu_mz {
const BenchmarkDescriptor& get_descriptor() {
  static const BenchmarkDescriptor descriptor = mz::make_lu_mz_descriptor();
  return descriptor;
}
}  // namespace npb::lu_mz
