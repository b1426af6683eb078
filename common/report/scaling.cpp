#include "common/report/scaling.hpp"

#include "common/support/strings.hpp"

namespace npb {
namespace {

size_t get_count_or_one(const Run& run, Field field) {
  return std::max<size_t>(parse_number<size_t>(run.get_conditions()[field]).value_or(1), 1);
}

ScalingCurve make_scaling_curve(const AlignedRow& row) {
  ScalingCurve curve{row.conditions, {}};
  const ColumnRun& first = row.cells.front();
  for (const auto& [part_count, run] : row.cells) {
    const double speedup = first.run->get_seconds() / run->get_seconds();
    const double growth = static_cast<double>(part_count) / static_cast<double>(first.column);
    curve.points.push_back({run, part_count, speedup, speedup / growth});
  }
  return curve;
}

}  // namespace

std::vector<ScalingCurve> find_scaling_curves(const std::vector<Run>& runs) {
  std::vector<ScalingCurve> curves;
  // Parts within one process and MPI ranks are separate studies, which share the run of one part.
  for (const bool is_mpi_study : {false, true}) {
    std::vector<ColumnRun> cells;
    for (const Run& run : runs) {
      const size_t process_count = get_count_or_one(run, Field::processes);
      const size_t part_count = std::max(process_count, get_count_or_one(run, Field::parts));
      if (!run.has_failed() && (part_count == 1 || (process_count > 1) == is_mpi_study))
        cells.push_back({part_count, &run});
    }
    if (std::ranges::all_of(cells, [](const ColumnRun& cell) { return cell.column == 1; }))
      continue;
    const Alignment alignment = align_runs(
        cells, ColumnKind::categories,
        {{Field::device_type}, {Field::device_name}, {Field::implementation}, {Field::variant}});
    for (const AlignedRow& row : alignment.rows) {
      if (row.cells.size() < 2) continue;
      Conditions& conditions = curves.emplace_back(make_scaling_curve(row)).conditions;
      if (conditions[Field::processes].empty())
        conditions[Field::processes] = is_mpi_study ? "> 1" : "1";
    }
  }
  std::map<Workload, size_t> workload_indices;
  for (const Run& run : runs) workload_indices.emplace(run.get_workload(), workload_indices.size());
  std::ranges::stable_sort(curves, {}, [&](const ScalingCurve& curve) {
    return workload_indices.at(curve.get_workload());
  });
  return curves;
}

}  // namespace npb
