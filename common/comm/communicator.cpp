#include "common/comm/communicator.hpp"

#include <algorithm>

#include "common/support/stopwatch.hpp"

namespace npb::comm {

std::vector<size_t> Communicator::get_peer_ranks() const {
  std::vector<size_t> ranks;
  for (size_t step = 1; step < get_size(); ++step)
    ranks.push_back((get_rank() + step) % get_size());
  return ranks;
}

void Communicator::wait_for(const Request& request) {
  communication_seconds += measure_seconds([&] { request(true); });
}

std::vector<std::byte> Communicator::allgather_bytes(std::span<const std::byte> local_bytes,
                                                     const std::vector<size_t>& sizes) {
  if (get_size() == 1) return {local_bytes.begin(), local_bytes.end()};
  std::vector<std::byte> bytes;
  communication_seconds +=
      measure_seconds([&] { bytes = transport_->allgather(local_bytes, sizes); });
  return bytes;
}

std::vector<std::string> Communicator::gather(const std::string& local_text) {
  const auto share = [](std::string text) {
    const auto owner = std::make_shared<std::string>(std::move(text));
    return SharedBytes{std::as_writable_bytes(std::span(*owner)), owner};
  };
  const std::vector<size_t> sizes = allgather_value(local_text.size());
  if (get_rank() != 0) {
    wait_for(transport_->send(0, Tag::gather, share(local_text)));
    return {};
  }
  std::vector<std::string> texts{local_text};
  for (size_t rank = 1; rank < get_size(); ++rank) {
    const PostedReceive receive = transport_->post_receive(
        rank, Tag::gather, sizes[rank], [&] { return share(std::string(sizes[rank], '\0')); });
    wait_for(receive.has_arrived);
    receive.read([&](const SharedBytes& message) -> Request {
      texts.emplace_back(reinterpret_cast<const char*>(message.bytes.data()), message.bytes.size());
      return [](bool /*wait*/) { return true; };
    });
  }
  return texts;
}

}  // namespace npb::comm
