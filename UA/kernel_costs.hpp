#pragma once

#include <map>
#include <string>

#include "UA/transfer_plan.hpp"
#include "common/clu/queue.hpp"

namespace npb::ua {

/// By the name of a kernel, the cost of its mean launch on `mesh`, which `plan` leads to.
std::map<std::string, clu::Cost> compute_kernel_costs(const Mesh& mesh, const TransferPlan& plan,
                                                      size_t cg_iteration_count);

}  // namespace npb::ua
