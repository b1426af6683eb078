#pragma once

// The libraries' headers, for NPB_PRECOMPILE_HEADERS. None of the project's own belongs here, so
// that a missing include of one is still an error.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CL/opencl.hpp>
#include <nlohmann/json.hpp>

/// Never called. Clang stores the templates that it instantiates in the precompiled header.
inline std::string instantiate_library_templates(const nlohmann::ordered_json& json) {
  return fmt::format("{} {}", nlohmann::json(json).dump(), json.at("").get<double>());
}
