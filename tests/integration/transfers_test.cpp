// Transfers between the device buffers of parts, and what parts share.

#include <random>

#include "common/core/runner.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

/// The CPU device, whose messages then take a GPU's path: through pinned memory and further queues.
clu::Device make_discrete(clu::Device device) {
  device.uses_host_memory = false;
  return device;
}

std::vector<cl_uint> make_payload(size_t rank, size_t round, size_t count) {
  std::vector<cl_uint> values(count);
  std::iota(values.begin(), values.end(), 1000000 * rank + 1000 * round);
  return values;
}

/// Rounds of messages of up to 40 chunks, in which each part chooses its own form of send and
/// receive. Part 1 is a CPU device.
void exchange_random_messages(comm::Transport& transport, const clu::Device& device) {
  constexpr size_t capacity = 1000;
  const size_t rank = transport.get_rank();
  const size_t size = transport.get_size();
  comm::Communicator communicator(transport);
  clu::Context context(rank == 1 ? device : make_discrete(device), clu::Sources(), false);
  comm::DeviceCommunicator messages(communicator, context,
                                    {.chunk_size = 100, .min_overlapped_size = 400});
  const auto outgoing = context.declare_buffer<cl_uint>("outgoing", capacity);
  const auto incoming = context.declare_buffer<cl_uint>("incoming", 2 * capacity);
  messages.declare_transfer_buffers();
  context.build();
  context.allocate();

  std::mt19937 shared_random(7);
  std::mt19937 local_random(rank);
  for (size_t round = 0; round < 60; ++round) {
    const size_t distance = shared_random() % size;
    const size_t count = shared_random() % (round % 2 == 0 ? capacity : 120);
    const size_t source = (rank + size - distance) % size;
    const IndexRange target{local_random() % capacity, count};
    std::vector<cl_uint> expected(incoming.size());
    std::ranges::copy(make_payload(source, round, count), &expected[target.first]);

    incoming.fill(0);
    outgoing.write(make_payload(rank, round, count));
    if (local_random() % 2 == 0) messages.post_receive(source, incoming, target);
    if (local_random() % 2 == 0) {
      messages.enqueue_send_zero_copy((rank + distance) % size, outgoing, {0, count});
    } else {
      messages.enqueue_send((rank + distance) % size, outgoing, {0, count});
      outgoing.fill(0xff);
    }
    messages.receive(source, incoming, target);
    EXPECT_EQ(incoming.read(), expected) << "rank " << rank << ", round " << round;
    messages.finish();
  }
}

TEST(Transfers, CarryRandomMessagesBetweenThreads) {
  const clu::Device device = get_default_device();
  comm::run_on_threads(
      3, [&](comm::Transport& transport) { exchange_random_messages(transport, device); });
}

TEST(Transfers, CarryRandomMessagesBetweenRanks) {
  if (const std::unique_ptr<comm::ProcessTransport> mpi = comm::initialize_mpi())
    return exchange_random_messages(*mpi, get_default_device());
  const ProcessResult process = run_shell_command(
      make_launcher_prefix(3) + shell_quote(std::filesystem::read_symlink("/proc/self/exe")) +
      " --gtest_filter=Transfers.CarryRandomMessagesBetweenRanks");
  EXPECT_EQ(process.status, 0) << process.out << process.err;
}

TEST(Transfers, HaveATrackForEachQueueAndPartInATrace) {
  const BenchmarkDescriptor& descriptor = mg::get_descriptor();
  const Options options = parse_arguments(descriptor, "S --trace unused.json");
  RunSettings settings = options.job.run;
  settings.transfer_sizes.min_overlapped_size = 4096;
  const clu::Device device = make_discrete(get_default_device());
  Report first_report;
  comm::run_on_threads(2, [&](comm::Transport& transport) {
    const Report report = run_benchmark(descriptor, resolve_problem(descriptor, options), device,
                                        settings, Progress("", false), {transport, {1, 1}, 8});
    if (transport.get_rank() == 0) first_report = report;
  });
  EXPECT_EQ(first_report.status, VerificationStatus::successful);
  EXPECT_FALSE(first_report.kernels.contains("download"));

  std::map<std::pair<int, int>, std::string> track_names;
  std::map<std::pair<int, std::string>, size_t> transferred_bytes;
  for (const Json& event : first_report.trace["traceEvents"]) {
    std::string& track_name = track_names[{event["pid"], event["tid"]}];
    if (event["name"] == "thread_name") track_name = event["args"]["name"];
    if (event["ph"] == "X")
      transferred_bytes[{event["pid"], track_name}] += event["args"]["bytes"].get<size_t>();
  }
  ASSERT_EQ(transferred_bytes.size(), 6);
  EXPECT_EQ(transferred_bytes.at({1, "downloads"}), transferred_bytes.at({2, "uploads"}));
  EXPECT_EQ(transferred_bytes.at({2, "downloads"}), transferred_bytes.at({1, "uploads"}));
}

TEST(SharedPrograms, AreBuiltOnceInTheContextOfTheirDevice) {
  const clu::Device device = get_default_device();
  std::array<clu::Context, 2> contexts{
      {{device, clu::Sources(), false}, {device, clu::Sources(), false}}};
  std::set<cl_program> programs;
  std::set<cl_command_queue> queues;
  for (clu::Context& context : contexts) {
    context.build();
    programs.insert(
        context.get_programs().front().get_kernels().front().handle.getInfo<CL_KERNEL_PROGRAM>()());
    queues.insert(context.get_queue().get_handle()());
  }
  EXPECT_EQ(programs.size(), 1);
  EXPECT_EQ(queues.size(), 2);
}

TEST(SharedPrograms, DoNotMultiplyWithTheParts) {
  const clu::Device device = get_default_device();
  for (const BenchmarkTestCase& test_case : list_test_cases("Parts")) {
    const BenchmarkDescriptor& descriptor = *test_case.descriptor;
    for (const char* arguments : {"C --variant cpu", "C --variant gpu"}) {
      const Options options = parse_arguments(descriptor, arguments);
      const Problem problem = resolve_problem(descriptor, options);
      constexpr size_t part_count = 16;
      std::set<std::string> texts;
      size_t programs_per_part = 0;
      for (size_t index = 0; index < part_count; ++index) {
        comm::Part part;
        part.decomposition = {std::vector<double>(part_count, 1), index, 8};
        const BenchmarkInstance instance(descriptor, problem, device, options.job.run, part);
        for (const clu::Program& program : instance.context.get_programs())
          texts.insert(program.get_source().text);
        programs_per_part = instance.context.get_programs().size();
      }
      EXPECT_EQ(texts.size(), programs_per_part) << descriptor.name << ' ' << arguments;
    }
  }
}

}  // namespace
}  // namespace npb::test
