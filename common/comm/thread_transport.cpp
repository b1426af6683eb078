#include <array>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "common/comm/transport.hpp"
#include "common/support/error.hpp"

namespace npb::comm {
namespace {

/// A send and its receive. Whichever is posted first creates it.
struct Rendezvous {
  std::optional<SharedBytes> message;  ///< from the send until the read
  Request read_request;                ///< from the read on
};

/// The sends that lack a receive, or else the receives that lack a send, oldest first.
struct Channel {
  std::deque<std::shared_ptr<Rendezvous>> unmatched;
  bool has_sends = false;

  std::shared_ptr<Rendezvous> match(bool is_send) {
    if (unmatched.empty()) has_sends = is_send;
    if (has_sends == is_send) return unmatched.emplace_back(std::make_shared<Rendezvous>());
    std::shared_ptr<Rendezvous> rendezvous = std::move(unmatched.front());
    unmatched.pop_front();
    return rendezvous;
  }
};

/// `mutex` guards all of this, and every Rendezvous.
struct SharedState {
  SharedState(size_t count, double seconds) : part_count(count), poll_duration(seconds) {
    contributions.fill(std::vector<std::vector<std::byte>>(count));
  }

  /// Returns is_ready(), which is called under the lock; with `wait`, it blocks until that is true.
  template <class Ready>
  bool test(bool wait, Ready is_ready) {
    const auto poll_end = std::chrono::steady_clock::now() + poll_duration;
    std::unique_lock lock(mutex);
    while (!is_ready()) {
      if (error) throw Error(ExitStatus::failure, "another part failed");
      if (!wait) return false;
      if (std::chrono::steady_clock::now() >= poll_end) {
        changed.wait(lock);
        continue;
      }
      lock.unlock();
      std::this_thread::yield();
      lock.lock();
    }
    return true;
  }

  template <class Modify>
  void modify_and_notify(Modify modify) {
    const std::scoped_lock lock(mutex);
    modify();
    changed.notify_all();
  }

  size_t part_count;
  std::chrono::duration<double> poll_duration;
  std::map<std::tuple<size_t, size_t, Tag>, Channel> channels;  ///< by source, destination and tag
  /// By the parity of the allgather, and by rank. A part can start allgather n + 2 only after all
  /// have started n + 1, and so have read n.
  std::array<std::vector<std::vector<std::byte>>, 2> contributions;
  size_t contribution_count = 0;
  std::mutex mutex;
  std::condition_variable changed;
  std::exception_ptr error;
};

class ThreadTransport final : public Transport {
 public:
  ThreadTransport(SharedState& state, size_t rank) : state_(state), rank_(rank) {}

  [[nodiscard]] size_t get_rank() const override { return rank_; }
  [[nodiscard]] size_t get_size() const override { return state_.part_count; }

  Request send(size_t destination, Tag tag, const SharedBytes& message) override {
    std::shared_ptr<Rendezvous> rendezvous;
    state_.modify_and_notify([&] {
      rendezvous = state_.channels[{rank_, destination, tag}].match(true);
      rendezvous->message = message;
    });
    return [this, rendezvous](bool wait) {
      return state_.test(wait, [&] { return rendezvous->read_request != nullptr; }) &&
             rendezvous->read_request(wait);
    };
  }

  PostedReceive post_receive(size_t source, Tag tag, size_t size,
                             const std::function<SharedBytes()>& /*allocate*/) override {
    const std::scoped_lock lock(state_.mutex);
    const auto rendezvous = state_.channels[{source, rank_, tag}].match(false);
    const auto has_arrived = [this, rendezvous](bool wait) {
      return state_.test(wait, [&] { return rendezvous->message.has_value(); });
    };
    const auto read = [this, rendezvous, size](const PostedReceive::Reader& reader) {
      if (rendezvous->message.value().bytes.size() != size)
        throw std::logic_error("the parts disagree on the size of a message");
      Request request = reader(*rendezvous->message);
      state_.modify_and_notify([&] {
        rendezvous->message.reset();
        rendezvous->read_request = std::move(request);
      });
    };
    return {has_arrived, read};
  }

  std::vector<std::byte> allgather(std::span<const std::byte> local_bytes,
                                   const std::vector<size_t>& /*sizes*/) override {
    auto& contributions = state_.contributions.at(++allgather_count_ % 2);
    state_.modify_and_notify([&] {
      contributions[rank_].assign(local_bytes.begin(), local_bytes.end());
      ++state_.contribution_count;
    });
    state_.test(true, [&] { return state_.contribution_count >= allgather_count_ * get_size(); });
    std::vector<std::byte> bytes;
    for (const std::vector<std::byte>& contribution : contributions)
      bytes.insert(bytes.end(), contribution.begin(), contribution.end());
    return bytes;
  }

  void abort(std::exception_ptr error) override {
    state_.modify_and_notify([&] {
      if (!state_.error) state_.error = std::move(error);
    });
  }

 private:
  SharedState& state_;
  size_t rank_;
  size_t allgather_count_ = 0;
};

}  // namespace

void run_on_threads(size_t part_count, const std::function<void(Transport&)>& body,
                    double poll_seconds) {
  SharedState state(part_count, poll_seconds);
  const auto run_part = [&](size_t rank) {
    ThreadTransport transport(state, rank);
    try {
      body(transport);
    } catch (...) {
      transport.abort(std::current_exception());
    }
  };
  std::vector<std::jthread> threads;
  for (size_t rank = 1; rank < part_count; ++rank) threads.emplace_back(run_part, rank);
  run_part(0);
  threads.clear();
  if (state.error) std::rethrow_exception(state.error);
}

}  // namespace npb::comm
