#include "tests/kernel/mz_reference.hpp"

#include <numeric>
#include <utility>

namespace npb::test {
namespace {

/// BT-MZ and SP-MZ start their upper faces with the exact solution at the coordinate 1.
void initialize_upper_faces(ReferenceFlow& flow, ReferenceFlow::Point extents,
                            const ReferenceFlow::Geometry& geometry) {
  for (size_t p = 0; p < flow.get_state().size(); ++p) {
    const ReferenceFlow::Point point = flow.get_point(p);
    if (point[2] == 0 || point[2] == extents[2] - 1) continue;
    std::array<double, 3> xi{};
    for (size_t d = 0; d < 3; ++d)
      xi.at(d) = static_cast<double>(point.at(d)) / geometry.coordinate_divisor.at(d);
    if (point[1] == extents[1] - 1) {
      xi[1] = 1;
    } else if (point[0] == extents[0] - 1 && point[1] != 0) {
      xi[0] = 1;
    } else {
      continue;
    }
    flow.get_state()[p] = ReferenceFlow::compute_exact_solution(xi);
  }
}

}  // namespace

ReferenceZones::ReferenceZones(std::string solver, const std::array<std::vector<size_t>, 2>& sides,
                               size_t side_z, double dt, double omega)
    : solver_(std::move(solver)), zone_counts_{sides[0].size(), sides[1].size()} {
  const bool is_lu = solver_ == "lu";
  ReferenceFlow::Geometry geometry{};
  for (size_t d = 0; d < 2; ++d) {
    const auto point_count =
        static_cast<double>(std::reduce(sides.at(d).begin(), sides.at(d).end()));
    const auto zone_count = static_cast<double>(zone_counts_.at(d));
    geometry.inverse_spacing.at(d) =
        is_lu ? point_count / zone_count - 1 : (point_count - 1) / zone_count;
  }
  geometry.inverse_spacing[2] = static_cast<double>(side_z - 1);
  for (const size_t side_y : sides[1]) {
    for (const size_t side_x : sides[0]) {
      const ReferenceFlow::Point extents{side_x, side_y, side_z};
      for (size_t d = 0; d < 3; ++d)
        geometry.coordinate_divisor.at(d) =
            is_lu ? static_cast<double>(extents.at(d) - 1) : geometry.inverse_spacing.at(d);
      zones_.push_back({extents, {extents, dt, omega, geometry}});
      if (!is_lu) initialize_upper_faces(zones_.back().flow, extents, geometry);
    }
  }
}

void ReferenceZones::exchange_faces(std::vector<Zone> sources) {
  for (size_t index = 0; index < zones_.size(); ++index) {
    Zone& zone = zones_[index];
    for (size_t p = 0; p < zone.flow.get_state().size(); ++p) {
      ReferenceFlow::Point point = zone.flow.get_point(p);
      std::vector<size_t> boundary_axes;
      for (size_t d = 0; d < 3; ++d) {
        if (point.at(d) == 0 || point.at(d) == zone.extents.at(d) - 1) boundary_axes.push_back(d);
      }
      if (boundary_axes.size() != 1 || boundary_axes[0] == 2) continue;
      const size_t d = boundary_axes[0];
      const bool is_lower = point.at(d) == 0;
      std::array position{index % zone_counts_[0], index / zone_counts_[0]};
      position.at(d) =
          (position.at(d) + (is_lower ? zone_counts_.at(d) - 1 : 1)) % zone_counts_.at(d);
      Zone& neighbor = sources[position[0] + zone_counts_[0] * position[1]];
      point.at(d) = is_lower ? neighbor.extents.at(d) - 2 : 1;
      zone.flow.get_state()[p] = neighbor.flow.get_state()[neighbor.flow.get_index(point)];
    }
  }
}

void ReferenceZones::run_time_step() {
  // LU-MZ's sweeps use the residual from before the exchange, which ReferenceFlow computes anew.
  const std::vector<Zone> before_update = zones_;
  if (solver_ != "lu") exchange_faces(before_update);
  for (Zone& zone : zones_) zone.flow.run_time_step(solver_);
  if (solver_ == "lu") exchange_faces(before_update);
}

Json ReferenceZones::compute_results() {
  ReferenceFlow::Vector residual_norms(5), error_norms(5);
  double integral = 0;
  for (Zone& zone : zones_) {
    const Json results = zone.flow.compute_results(solver_);
    residual_norms += results["residual_norms"].get<ReferenceFlow::Vector>();
    if (solver_ == "lu") {
      error_norms += results["error_norms"].get<ReferenceFlow::Vector>();
      integral += results["surface_integral"].get<double>();
      continue;
    }
    ReferenceFlow::Vector sum(5);
    for (size_t p = 0; p < zone.flow.get_state().size(); ++p)
      sum += std::pow(zone.flow.get_state()[p] - zone.flow.get_exact_state()[p], 2.0);
    const auto [nx, ny, nz] = zone.extents;
    error_norms += std::sqrt(sum / static_cast<double>((nx - 2) * (ny - 2) * (nz - 2)));
  }
  Json results{{"residual_norms", residual_norms}, {"error_norms", error_norms}};
  if (solver_ == "lu") results["surface_integral"] = integral;
  return results;
}

}  // namespace npb::test
