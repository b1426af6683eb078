#pragma once

#include <algorithm>

#include "common/comm/communicator.hpp"
#include "common/support/json.hpp"

namespace npb {

inline std::vector<Json> allgather_json(comm::Communicator& communicator, const Json& local_value) {
  std::vector<Json> values;
  for (const std::vector<uint8_t>& bytes : communicator.allgather(Json::to_cbor(local_value)))
    values.push_back(Json::from_cbor(bytes));
  return values;
}

inline double allreduce_max(comm::Communicator& communicator, double local_value) {
  return std::ranges::max(communicator.allgather_value(local_value));
}

inline bool allreduce_any(comm::Communicator& communicator, bool local_value) {
  return communicator.allreduce_sum<int>({local_value ? 1 : 0}).front() != 0;
}

}  // namespace npb
