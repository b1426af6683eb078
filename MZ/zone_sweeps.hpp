#pragma once

#include <array>
#include <vector>

#include "LU/kernels/sweep_layout.h"
#include "LU/launch_config.hpp"
#include "MZ/zone_fields.hpp"

namespace npb::mz {

/// LU's lower and upper sweep, with the tiles of all of a part's zones in each launch.
/// LU/kernels/tiles.clh describes the algorithm.
class ZoneSweeps {
 public:
  /// `fields` must outlive the object.
  ZoneSweeps(const BenchmarkEnvironment& environment, const ZoneFields& fields);

  /// Uploads the tile order, and empties the exchange buffer.
  void reset() const;
  void enqueue_sweep(lu::SweepDirection direction);
  /// Waits for the enqueued sweeps, and throws a SpinTimeoutError if a wait has timed out in any
  /// part. It is collective.
  void require_no_timeout() const;
  /// As SweepConfig::fuses_residual.
  [[nodiscard]] bool fuses_residual() const { return config_.fuses_residual; }

 private:
  /// Sets tile_order_ and launch_groups_, and returns the doubles of the exchange buffer.
  size_t schedule_tiles();
  void declare_kernels(const BenchmarkEnvironment& environment);

  const ZoneFields& fields_;
  comm::Communicator& communicator_;
  comm::DeviceCommunicator& device_communicator_;
  Variant variant_;
  lu::SweepConfig config_;
  /// Tiles are counted in the direction of the sweep, so both sweeps have the same schedule.
  std::vector<ZoneTile> tile_order_;
  std::vector<lu::LaunchGroup> launch_groups_;
  std::array<std::vector<clu::Kernel>, 2> kernels_;  ///< [SweepDirection][launch group]
  clu::Buffer<ZoneTile> tile_table_;
  clu::Buffer<cl_double> exchange_buffer_, saved_state_;
  /// The kernels' argument for the messages of a zone that is split, which they never access.
  clu::Buffer<cl_double> unused_messages_;
  clu::Buffer<cl_uint> progress_;
  /// Counts the sweeps. reset() keeps it, since the counters of the tiles keep their values too.
  cl_uint epoch_ = 0;
};

}  // namespace npb::mz
