#pragma once

#include <memory>
#include <string>
#include <vector>

#include "common/comm/device_communicator.hpp"
#include "common/core/input_file.hpp"
#include "common/core/launch_inputs.hpp"
#include "common/core/result_values.hpp"
#include "common/core/verification.hpp"
#include "common/support/strings.hpp"

namespace npb {

/// The arguments of a benchmark's constructor. All that they refer to outlives the benchmark.
struct BenchmarkEnvironment : LaunchInputs {
  clu::Context& context;
  comm::Communicator& communicator;
  comm::DeviceCommunicator& device_communicator;

  /// Context::enable_segmentation(), which only an unsplit GPU variant supports.
  void enable_segmentation(size_t max_array_size) const {
    if (variant == Variant::gpu && !decomposition.is_distributed())
      context.enable_segmentation(max_array_size);
  }
};

/// Thrown by all parts together when a work-group has timed out waiting for another. The runner
/// then starts again with Device::allows_spin_waits cleared.
struct SpinTimeoutError : Error {
  SpinTimeoutError(std::string_view waiter, std::string_view name)
      : Error(ExitStatus::failure, "a work-group of {} timed out while it waited for another",
              waiter),
        tunable_name(name) {}
  std::string tunable_name;  ///< of the tunable that enables the waits
};

/// One part of a problem, on one device. The constructor only declares buffers, kernels and
/// tunables. The other functions are collective, and are called once those have been built.
class Benchmark {
 public:
  virtual ~Benchmark() = default;

  /// Untimed: generates the input, and discards all that an earlier run computed.
  virtual void reset() = 0;
  /// Untimed, after a reset: launches each kernel of run(), since drivers compile at first launch.
  virtual void warm_up() = 0;
  /// Enqueues exactly NPB's timed region. A measurement of power calls it again without a reset,
  /// and discards the result.
  virtual void run() = 0;
  /// Untimed, after each run. The result is that of the global problem, and equal on all parts.
  virtual VerificationResult verify() = 0;
};

/// A problem in the terms of NASA's result block.
struct ProblemSummary {
  std::string size;
  size_t iterations;
  double operations;
  std::string operation_type;
  RoundingNoise rounding_noise = {};
};

/// All that the rest of the suite knows about a benchmark.
struct BenchmarkDescriptor {
  std::string name;  ///< "FT", whose classes are in config/classes/ft.json
  std::string title;
  std::vector<Parameter> parameters;
  /// Throws if parameters that are each valid violate a constraint together.
  ProblemSummary (*summarize)(const Problem&);
  std::unique_ptr<Benchmark> (*create)(const BenchmarkEnvironment&);
  InputFormat input_format = {};  ///< of --input, if NASA has one

  [[nodiscard]] std::string get_executable_name() const { return "npb-" + to_lower(name); }

  [[nodiscard]] ResultTolerance get_result_tolerance(const Problem& problem) const {
    return {problem.class_data.at("tolerance"), summarize(problem).rounding_noise};
  }
};

template <class ConcreteBenchmark>
std::unique_ptr<Benchmark> create(const BenchmarkEnvironment& environment) {
  return std::make_unique<ConcreteBenchmark>(environment);
}

/// "  64x  64x  64".
inline std::string format_grid_size(size_t nx, size_t ny, size_t nz) {
  return fmt::format("{:4}x{:4}x{:4}", nx, ny, nz);
}

}  // namespace npb
