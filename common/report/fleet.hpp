#pragma once

// `npb compare --fleet`: each host and device against its peers. docs/comparison.md has the rules.

#include "common/report/comparison.hpp"
#include "common/report/table.hpp"

namespace npb {

/// The fields, besides the workload and the device's model, in which peers agree.
inline constexpr std::array peer_configuration_fields{
    Field::implementation, Field::variant, Field::processes,        Field::parts,
    Field::threads,        Field::weights, Field::replaced_kernels, Field::build_options};

/// Every run has a result, whose base is the median of its peers. Each run or device that a host
/// lacks has a further one. The runs must outlive the result. Throws if no run has a peer.
Comparison compare_fleet(const std::vector<Run>& runs, double threshold, const Catalog& catalog);

/// A row for each host and device, with its speed relative to its peers in a column for each
/// workload.
Table make_fleet_matrix(const Comparison& comparison, const Catalog& catalog);

}  // namespace npb
