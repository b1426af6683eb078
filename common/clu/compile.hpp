#pragma once

#include <string>

#include "common/clu/binary_cache.hpp"
#include "common/clu/program_source.hpp"

namespace npb::clu {

/// Builds a program, through the cache where the driver needs one. A failure carries the log.
cl::Program compile(const cl::Context& context, const Device& device, const ProgramSource& source,
                    const BinaryCache& cache, const BuildSettings& settings = {});

std::string get_build_log(const cl::Program& program, const Device& device);
std::string get_binary(const cl::Program& program);

}  // namespace npb::clu
