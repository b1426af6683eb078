#include <cstdlib>
#include <numeric>
#include <vector>

#include "common/comm/launcher.hpp"
#include "common/comm/transport.hpp"
#include "common/support/error.hpp"
#include "common/support/strings.hpp"

#if NPB_MPI
#include <mpi.h>
#endif

namespace npb::comm {
namespace {

#if NPB_MPI

/// Errors are left to MPI's default handler, which ends all ranks.
class MpiTransport final : public ProcessTransport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &node_local_rank_);
    MPI_Comm_free(&node);
  }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;
  // A rank that has failed exits without finalizing, upon which the launcher ends the others.
  ~MpiTransport() override {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  [[nodiscard]] size_t get_rank() const override { return rank_; }
  [[nodiscard]] size_t get_size() const override { return size_; }
  [[nodiscard]] size_t get_node_local_rank() const override { return node_local_rank_; }

  Request send(size_t destination, Tag tag, const SharedBytes& message) override {
    return start_transfer(MPI_Isend, message, destination, tag);
  }

  PostedReceive post_receive(size_t source, Tag tag, size_t /*size*/,
                             const std::function<SharedBytes()>& allocate) override {
    const SharedBytes message = allocate();
    return {start_transfer(MPI_Irecv, message, source, tag),
            [message](const PostedReceive::Reader& reader) { reader(message); }};
  }

  std::vector<std::byte> allgather(std::span<const std::byte> local_bytes,
                                   const std::vector<size_t>& sizes) override {
    std::vector<std::byte> bytes(std::reduce(sizes.begin(), sizes.end()));
    if (bytes.size() > max_count)
      throw Error(ExitStatus::too_large, "the ranks would gather {} bytes, and MPI allows {}",
                  bytes.size(), max_count);
    const std::vector<int> counts(sizes.begin(), sizes.end());
    std::vector<int> offsets(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
    MPI_Allgatherv(local_bytes.data(), counts[rank_], MPI_BYTE, bytes.data(), counts.data(),
                   offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
    return bytes;
  }

  void abort(std::exception_ptr /*error*/) override {}

 private:
  /// MPI counts in an int.
  static constexpr size_t max_count = size_t{1} << 30;

  /// `start` is MPI_Isend or MPI_Irecv.
  template <class Start>
  static Request start_transfer(Start start, const SharedBytes& message, size_t peer, Tag tag) {
    const auto requests = std::make_shared<std::vector<MPI_Request>>();
    for (size_t offset = 0; offset < message.bytes.size(); offset += max_count) {
      start(&message.bytes[offset],
            static_cast<int>(std::min(max_count, message.bytes.size() - offset)), MPI_BYTE,
            static_cast<int>(peer), static_cast<int>(tag), MPI_COMM_WORLD,
            &requests->emplace_back());
    }
    return [requests, owner = message.owner](bool wait) {
      int is_complete = 1;
      const auto count = static_cast<int>(requests->size());
      wait ? MPI_Waitall(count, requests->data(), MPI_STATUSES_IGNORE)
           : MPI_Testall(count, requests->data(), &is_complete, MPI_STATUSES_IGNORE);
      return is_complete != 0;
    };
  }

  int rank_ = 0;
  int size_ = 0;
  int node_local_rank_ = 0;
};

#endif

}  // namespace

std::unique_ptr<ProcessTransport> initialize_mpi() {
  const std::optional<Launcher> launcher = detect_launcher();
  if (!launcher) return nullptr;
  constexpr std::string_view advice = "or pass --parts 1 to run without MPI";
#if NPB_MPI
  auto world = std::make_unique<MpiTransport>();
  if (world->get_size() != launcher->rank_count.value_or(world->get_size()) ||
      world->get_size() <= launcher->rank) {
    throw Error(ExitStatus::failure,
                "the launcher set {}, but the MPI world has size {}; use the launcher of {}, {}",
                launcher->variable, world->get_size(), get_mpi_version(), advice);
  }
  return world->get_size() > 1 ? std::move(world) : nullptr;
#else
  throw Error(ExitStatus::bad_input,
              "a launcher set {}, but this build has no MPI; install MPI and build again, {}",
              launcher->variable, advice);
#endif
}

std::string get_mpi_version() {
#if NPB_MPI
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  // The rest describes the library's build, with the builder's user name.
  return fmt::format("{}", fmt::join(tokenize(split(text.data(), ",\n").front(), " \t"), " "));
#else
  return "";
#endif
}

}  // namespace npb::comm
