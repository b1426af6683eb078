#include <numeric>

#include "EP/launch_config.hpp"
#include "common/core/benchmark.hpp"

namespace npb::ep {
namespace {

/// The sums of |x| and of |y|.
constexpr size_t sum_count = 2;
/// The floating-point operations that the kernel executes for a pair, for the profile.
constexpr size_t flops_per_pair = 58;

/// The embarrassingly parallel benchmark. kernels/ep.cl describes the algorithm.
class Ep final : public Benchmark {
 public:
  explicit Ep(const BenchmarkEnvironment& environment)
      : problem_(environment.problem),
        queue_(environment.context.get_queue()),
        device_communicator_(environment.device_communicator) {
    const LaunchConfig config = configure_launch(environment);
    const size_t annulus_count = problem_.class_data.at("annuli");
    first_pair_ = config.pairs.first;
    launch_count_ = config.launch_count;
    pairs_per_lane_ = static_cast<cl_uint>(config.pairs_per_lane);

    clu::Context& context = environment.context;
    partial_sums_ =
        context.declare_buffer<cl_double>("partial sums", sum_count * config.group_count);
    partial_counts_ =
        context.declare_buffer<cl_ulong>("partial counts", annulus_count * config.group_count);
    sums_ = context.declare_buffer<cl_double>("sums", sum_count);
    counts_ = context.declare_buffer<cl_ulong>("counts", annulus_count);

    clu::Program& program =
        context.declare_program("EP/kernels/ep.cl", {config.work_group_size},
                                {{"SEED", problem_.class_data.at("seed").get<size_t>()},
                                 {"LANE_COUNT", config.lane_count},

                                 {"PAIR_COUNT", config.pairs.count},
                                 {"PAIRS_PER_LANE", config.pairs_per_lane},
                                 {"GROUP_COUNT", config.group_count},
                                 {"LAUNCH_COUNT", config.launch_count},
                                 {"SUM_COUNT", sum_count},
                                 {"ANNULUS_COUNT", annulus_count}});
    const size_t partial_result_size = partial_sums_.size_bytes() + partial_counts_.size_bytes();
    generate_gaussian_pairs_ = program.declare_kernel(
        "generate_gaussian_pairs", config.group_count,
        {partial_result_size, flops_per_pair * config.pairs.count / launch_count_});
    reduce_partial_sums_ = program.declare_kernel("reduce_partial_sums", annulus_count + sum_count,
                                                  {partial_result_size, partial_sums_.size()});
  }

  void reset() override {
    partial_sums_.fill(0);
    sums_.fill(0);
  }

  void warm_up() override { enqueue_kernels(1, 0); }
  void run() override { enqueue_kernels(launch_count_, pairs_per_lane_); }

  VerificationResult verify() override {
    const std::vector<double> sums = sums_.read();
    const std::vector<cl_ulong> counts = counts_.read();
    VerificationResult verification{{{"sum_abs_x", sums[0]},
                                     {"sum_abs_y", sums[1]},
                                     {"accepted_pairs", std::reduce(counts.begin(), counts.end())},
                                     {"annulus_counts", counts}},
                                    {}};
    for (const char* key : {"sum_abs_x", "sum_abs_y", "accepted_pairs"})
      verification.check(problem_, key);
    return verification;
  }

 private:
  void enqueue_kernels(size_t launch_count, cl_uint pair_limit) const {
    for (cl_uint launch = 0; launch < launch_count; ++launch) {
      // A watchdog times all that is submitted together.
      if (launch > 0) queue_.flush();
      generate_gaussian_pairs_(partial_sums_, partial_counts_, first_pair_, launch, pair_limit);
    }
    reduce_partial_sums_(partial_sums_, partial_counts_, sums_, counts_);
    device_communicator_.allreduce_sum(sums_);
    device_communicator_.allreduce_sum(counts_);
  }

  const Problem& problem_;
  clu::Queue& queue_;
  comm::DeviceCommunicator& device_communicator_;
  cl_ulong first_pair_;
  size_t launch_count_;
  cl_uint pairs_per_lane_;
  clu::Buffer<cl_double> partial_sums_, sums_;
  clu::Buffer<cl_ulong> partial_counts_, counts_;
  clu::Kernel generate_gaussian_pairs_, reduce_partial_sums_;
};

ProblemSummary summarize(const Problem& problem) {
  const size_t number_count = 2 * pow2(problem.get_count("log2_pairs"));
  return {std::to_string(number_count), 0, static_cast<double>(number_count),
          "Random numbers generated"};
}

}  // namespace

const BenchmarkDescriptor& get_descriptor() {
  static const BenchmarkDescriptor ep{"EP",
                                      "Gaussian pairs from a random stream",
                                      {{"log2_pairs", Parameter::Kind::integer, 1, 44}},
                                      summarize,
                                      create<Ep>};
  return ep;
}

}  // namespace npb::ep
