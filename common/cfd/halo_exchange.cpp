#include "common/cfd/halo_exchange.hpp"

namespace npb::cfd {

HaloExchange::HaloExchange(const BenchmarkEnvironment& environment, const FieldLayout& layout,
                           clu::Program& program, size_t group_count)
    : decomposition_(environment.decomposition),
      device_communicator_(environment.device_communicator),
      plane_count_(static_cast<cl_int>(layout.planes.count)) {
  if (!decomposition_.is_distributed()) return;
  message_ = environment.context.declare_buffer<cl_double>(
      "halo", layout.interior[0] * layout.interior[1] * HALO_WIDTH * COMPONENT_COUNT);
  pack_halo_ = program.declare_kernel("pack_halo", group_count, {2 * message_.size_bytes()});
  unpack_halo_ = program.declare_kernel("unpack_halo", group_count, {2 * message_.size_bytes()});
}

void HaloExchange::enqueue_sends(const clu::Buffer<cl_double>& field) const {
  for (const comm::Side side : {comm::Side::lower, comm::Side::upper}) {
    const std::optional<size_t> neighbor = decomposition_.get_neighbor(side);
    if (!neighbor) continue;
    pack_halo_(field, message_, cl_int{side == comm::Side::lower ? 0 : plane_count_ - HALO_WIDTH});
    device_communicator_.enqueue_send(*neighbor, message_, {0, message_.size()});
    device_communicator_.post_receive(*neighbor, message_, {0, message_.size()});
  }
}

void HaloExchange::receive(const clu::Buffer<cl_double>& field) const {
  for (const comm::Side side : {comm::Side::lower, comm::Side::upper}) {
    const std::optional<size_t> neighbor = decomposition_.get_neighbor(side);
    if (!neighbor) continue;
    device_communicator_.receive(*neighbor, message_, {0, message_.size()});
    unpack_halo_(field, message_, cl_int{side == comm::Side::lower ? -HALO_WIDTH : plane_count_});
  }
}

}  // namespace npb::cfd
