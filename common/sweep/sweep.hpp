#pragma once

#include <filesystem>

#include "common/core/benchmark.hpp"
#include "common/core/repeat_policy.hpp"

namespace npb {

constexpr std::string_view rank_placeholder = "{ranks}";
/// The device request that stands for one request for each device.
constexpr std::string_view each_device_request = "each";

struct SweepOptions {
  std::vector<const BenchmarkDescriptor*> benchmarks;
  std::vector<std::string> class_names;
  std::vector<std::string> device_requests;  ///< empty for every type that is present
  bool is_concurrent = false;                ///< the devices run each benchmark at the same time
  std::string launcher;             ///< shell text that precedes each command; empty for none
  std::vector<size_t> rank_counts;  ///< the values of rank_placeholder in `launcher`
  std::string repeat = "auto";      ///< "auto" or a count
  double repeat_budget_seconds = automatic_process_policy.time_limit_seconds;
  double timeout_seconds = 3600;  ///< for each process; 0 for none
  std::filesystem::path output_directory = "npb-results";
  bool overwrite = false;
  std::vector<std::string> benchmark_arguments;
  std::filesystem::path executable_directory;  ///< of npb and the benchmarks
};

/// Runs every combination of device, class, benchmark and rank count, and prints a table of the
/// runs. `registry` lists all benchmarks, whether or not they are swept.
ExitStatus run_sweep(const SweepOptions& options,
                     const std::vector<const BenchmarkDescriptor*>& registry);

}  // namespace npb
