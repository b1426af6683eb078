#pragma once

#include <algorithm>

#include "common/comm/communicator.hpp"
#include "common/comm/decomposition.hpp"

namespace npb::comm {

/// One part of a run.
struct Part {
  /// The only part.
  Part() = default;
  /// A collective call. `local_concurrency` is that of this part's device.
  Part(Transport& transport, std::vector<double> weights, size_t local_concurrency)
      : communicator(transport),
        decomposition(std::move(weights), transport.get_rank(),
                      std::ranges::max(communicator.allgather_value(local_concurrency))) {}

  Communicator communicator;
  Decomposition decomposition;
};

}  // namespace npb::comm
