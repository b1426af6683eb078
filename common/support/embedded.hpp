#pragma once

#include <map>
#include <string_view>

namespace npb {

/// The kernels and configuration files that the build embeds, by their path in the repository.
const std::map<std::string_view, std::string_view>& get_embedded_files();

/// The release and, where the build had one, the commit: "1.0.0+1a2b3c4".
std::string_view get_suite_version();

/// The day of the build, as NASA's result block prints it: "08 Jan 2027".
std::string_view get_compile_date();

/// The name and version of the C++ compiler.
std::string_view get_compiler();

}  // namespace npb
