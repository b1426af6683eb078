#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/kernel/cfd_reference.hpp"

namespace npb::test {

/// A direct implementation of the multi-zone benchmarks: a ReferenceFlow for each zone, and the
/// exchange between them.
class ReferenceZones {
 public:
  /// `solver` is "sp", "bt" or "lu". `sides` has the points of the zones along x and along y.
  ReferenceZones(std::string solver, const std::array<std::vector<size_t>, 2>& sides, size_t side_z,
                 double dt, double omega);

  void run_time_step();
  /// The "results" of a report for the current state.
  Json compute_results();

 private:
  struct Zone {
    ReferenceFlow::Point extents;
    ReferenceFlow flow;
  };

  /// Copies the interior points of `sources` to the faces of their neighbors in zones_.
  void exchange_faces(std::vector<Zone> sources);

  std::string solver_;
  std::array<size_t, 2> zone_counts_;
  std::vector<Zone> zones_;
};

}  // namespace npb::test
