#pragma once

// The sweep learns about the devices from a child process, so that it never loads an OpenCL driver,
// which could crash or hang it.

#include "common/support/subprocess.hpp"
#include "common/sweep/sweep.hpp"

namespace npb {

/// The hidden subcommand of npb that writes resolve_device_requests() to a file.
constexpr const char* device_query_command = "resolve-devices";

/// {"host": HOST, "devices": [DEVICE...], "requests": {REQUEST: [DEVICE...] or "why there is
/// none"}}, with each device as in a report. Only devices with double precision are listed.
Json resolve_device_requests(const std::vector<std::string>& requests);

/// Runs the subcommand for the sweep's requests, or for every device type. With a launcher, it runs
/// as one rank, and so describes the first node.
ParsedJson query_devices(const SweepOptions& options, SubprocessRunner& runner);

/// The sweep's requests, with the index of each device in place of each_device_request.
std::vector<std::string> expand_device_requests(const SweepOptions& options,
                                                const ParsedJson& devices);

inline const std::vector<std::string> device_type_names{"gpu", "cpu", "accelerator"};

}  // namespace npb
