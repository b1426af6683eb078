#pragma once

#include <vector>

#include <algorithm>
#include "common/comm/transport.hpp"

namespace npb::comm {

/// Messages and collectives between the parts of a run, on host memory. The rank of a part is its
/// index. All parts must call a collective together.
class Communicator {
 public:
  /// A single part.
  Communicator() = default;
  explicit Communicator(Transport& transport) : transport_(&transport) {}

  [[nodiscard]] size_t get_rank() const {
    return transport_ == nullptr ? 0 : transport_->get_rank();
  }
  [[nodiscard]] size_t get_size() const {
    return transport_ == nullptr ? 1 : transport_->get_size();
  }
  /// The other ranks, starting from the next, so that not all parts address the same one at once.
  [[nodiscard]] std::vector<size_t> get_peer_ranks() const;

  /// Returns the values of every part, by rank. Their counts may differ.
  template <class T>
  [[nodiscard]] std::vector<std::vector<T>> allgather(const std::vector<T>& local_values) {
    const std::vector<size_t> counts = allgather_value(local_values.size());
    const std::vector<T> joined = allgather_joined(local_values, counts);
    std::vector<std::vector<T>> values(get_size());
    for (size_t rank = 0, first = 0; rank < get_size(); first += counts[rank++])
      values[rank].assign(joined.data() + first, joined.data() + first + counts[rank]);
    return values;
  }

  /// Returns the value of every part, by rank.
  template <class T>
  [[nodiscard]] std::vector<T> allgather_value(T local_value) {
    return allgather_joined<T>({local_value}, std::vector<size_t>(get_size(), 1));
  }

  /// Returns the text of every part to rank 0, and nothing to the others.
  [[nodiscard]] std::vector<std::string> gather(const std::string& local_text);

  /// Every part adds in the order of the ranks, so all get the same bits in every run. MPI's own
  /// reductions do not guarantee that.
  template <class T>
  [[nodiscard]] std::vector<T> allreduce_sum(const std::vector<T>& local_values) {
    const size_t count = local_values.size();
    std::vector<T> values = allgather_joined(local_values, std::vector<size_t>(get_size(), count));
    for (size_t i = count; i < values.size(); ++i) values[i % count] += values[i];
    values.resize(count);
    return values;
  }

  void barrier() { std::ignore = allgather_value(0); }

  /// For messages. A single part has none.
  [[nodiscard]] Transport& get_transport() const { return *transport_; }
  /// Waits for another part, and adds the time to communication_seconds.
  void wait_for(const Request& request);

  void abort(std::exception_ptr error) {
    if (transport_ != nullptr) transport_->abort(std::move(error));
  }

  /// The time spent in collectives and in wait_for(), which includes waiting for other parts.
  double communication_seconds = 0;

 private:
  /// The counts[rank] values of each part, joined in the order of the ranks.
  template <class T>
  std::vector<T> allgather_joined(const std::vector<T>& local_values, std::vector<size_t> counts) {
    for (size_t& count : counts) count *= sizeof(T);
    const std::vector<std::byte> bytes =
        allgather_bytes(std::as_bytes(std::span(local_values)), counts);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, std::as_writable_bytes(std::span(values)).begin());
    return values;
  }
  std::vector<std::byte> allgather_bytes(std::span<const std::byte> local_bytes,
                                         const std::vector<size_t>& sizes);

  Transport* transport_ = nullptr;
};

}  // namespace npb::comm
