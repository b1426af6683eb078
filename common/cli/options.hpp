#pragma once

#include <map>

#include "common/core/benchmark.hpp"
#include "common/core/parts.hpp"

namespace npb {

struct CommandDescription;

/// The command line of a benchmark.
struct Options {
  std::string class_name = "S";
  std::string input_path;
  Assignments problem_overrides;

  std::string device_request;
  std::string trusted_device_request;  ///< empty without --check-against
  JobSettings job;

  std::string json_path;
  std::string trace_path;
  std::string reference_path;
  std::map<std::string, std::string> tags;
  std::string command_line;  ///< as reports record it

  bool list_devices = false;
  bool list_tunables = false;
};

/// Parses a benchmark's command line. Returns nothing after printing --help or --version.
std::optional<Options> parse_options(const BenchmarkDescriptor& descriptor, int argc,
                                     const char* const* argv);

/// The options of a benchmark's executable, for its help, man page and completion.
CommandDescription describe_benchmark_command(const BenchmarkDescriptor& descriptor);

/// From the smallest class to the largest.
std::vector<std::string> list_class_names(const BenchmarkDescriptor& descriptor);

/// The class with the input file and the overrides applied. Throws if it violates a constraint.
Problem resolve_problem(const BenchmarkDescriptor& descriptor, const Options& options);

}  // namespace npb
