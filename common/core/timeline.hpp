#pragma once

#include <map>
#include <vector>

#include "common/clu/queue.hpp"
#include "common/comm/communicator.hpp"
#include "common/support/json.hpp"

namespace npb {

/// The commands of one part's timed runs, for --trace.
class Timeline {
 public:
  void add(const std::string& queue_name, const clu::CommandEvent& event);

  /// A collective call, which returns the timelines of all the parts to rank 0 in the Trace Event
  /// Format: a process named `part_name` for each part, and a thread for each of its queues.
  ///
  /// OpenCL 1.2 cannot relate the clocks of two devices. Each part's times count from when it
  /// enqueued its first command, which follows a barrier.
  [[nodiscard]] Json gather_trace(comm::Communicator& communicator,
                                  const std::string& part_name) const;

 private:
  std::map<std::string, std::vector<clu::CommandEvent>> events_by_queue_;
  cl_ulong origin_ = CL_ULONG_MAX;
};

}  // namespace npb
