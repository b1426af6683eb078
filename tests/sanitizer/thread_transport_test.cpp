// The transport between threads. This file is built with ThreadSanitizer.

#include <gtest/gtest.h>

#include <random>

#include "common/comm/communicator.hpp"

namespace npb::comm {
namespace {

constexpr size_t part_count = 4;

SharedBytes make_message(size_t size, size_t value) {
  const auto owner = std::make_shared<std::vector<std::byte>>(size, static_cast<std::byte>(value));
  return {*owner, owner};
}

void expect_message(const PostedReceive& receive, size_t value) {
  receive.has_arrived(true);
  receive.read([&](const SharedBytes& message) -> Request {
    EXPECT_EQ(std::ranges::count(message.bytes, static_cast<std::byte>(value)),
              message.bytes.size());
    return [](bool /*wait*/) { return true; };
  });
}

/// Sends two tagged messages around a ring, and receives them in the opposite order.
void exchange_round(Transport& transport, size_t round, size_t distance, bool posts_first) {
  const size_t rank = transport.get_rank();
  const size_t source = (rank + part_count - distance) % part_count;
  const SharedBytes first = make_message(round + 1, rank + round);
  std::optional<PostedReceive> receive;
  if (posts_first) receive = transport.post_receive(source, Tag::halo_upward, round + 1, nullptr);
  const Request send = transport.send((rank + distance) % part_count, Tag::halo_upward, first);
  transport.send((rank + distance) % part_count, Tag::halo_downward, make_message(3, rank));
  expect_message(transport.post_receive(source, Tag::halo_downward, 3, nullptr), source);
  if (!receive) receive = transport.post_receive(source, Tag::halo_upward, round + 1, nullptr);
  expect_message(*receive, source + round);
  send(true);
  std::ranges::fill(first.bytes, std::byte{0xff});
}

TEST(ThreadTransport, MatchesMessagesByTagAndGathersInRankOrder) {
  const auto run_part = [](Transport& transport) {
    Communicator communicator(transport);
    std::mt19937 random(19);
    for (size_t round = 0; round < 200; ++round) {
      const size_t distance = random() % part_count;
      exchange_round(transport, round, distance, (random() >> transport.get_rank()) % 2 == 0);
      EXPECT_EQ(communicator.allreduce_sum<size_t>({transport.get_rank(), round}),
                (std::vector<size_t>{6, part_count * round}));
      const auto lists = communicator.allgather(std::vector<size_t>(transport.get_rank(), round));
      for (size_t rank = 0; rank < part_count; ++rank)
        EXPECT_EQ(lists[rank], std::vector<size_t>(rank, round));
    }
    const std::vector<std::string> texts =
        communicator.gather(std::string(transport.get_rank(), 'x'));
    EXPECT_EQ(texts, (transport.get_rank() == 0 ? std::vector<std::string>{"", "x", "xx", "xxx"}
                                                : std::vector<std::string>{}));
  };
  for (const double poll_seconds : {0.0, 1e-4}) run_on_threads(part_count, run_part, poll_seconds);
}

TEST(ThreadTransport, SumsInRankOrder) {
  run_on_threads(part_count, [](Transport& transport) {
    constexpr std::array terms{1e16, 1.0, -1e16, 3.0};
    EXPECT_EQ(Communicator(transport).allreduce_sum<double>({terms.at(transport.get_rank())})[0],
              3);
  });
}

TEST(ThreadTransport, EndsEveryPartWithTheFirstError) {
  for (size_t failing_round = 0; failing_round < 20; ++failing_round) {
    const auto run_part = [&](Transport& transport) {
      for (size_t round = 0;; ++round) {
        if (round == failing_round && transport.get_rank() == round % part_count) {
          // Its receiver may read this after the sender has ended.
          transport.send((transport.get_rank() + 1) % part_count, Tag::halo_downward,
                         make_message(3, transport.get_rank()));
          throw std::domain_error("planted");
        }
        exchange_round(transport, round, 1, false);
        if (round % 3 == 0) Communicator(transport).barrier();
      }
    };
    EXPECT_THROW(run_on_threads(part_count, run_part), std::domain_error);
  }
}

}  // namespace
}  // namespace npb::comm
