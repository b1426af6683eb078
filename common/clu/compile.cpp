#include "common/clu/compile.hpp"

#include "common/clu/build_lock.hpp"
#include "common/support/strings.hpp"

namespace npb::clu {
namespace {

cl::Program build_from_source(const cl::Context& context, const Device& device,
                              const ProgramSource& source, const BuildSettings& settings) {
  cl::Program program(context, source.text);
  try {
    program.build({device.handle}, source.options.c_str());
  } catch (const cl::Error& error) {
    const std::string log = get_build_log(program, device);
    if (error.err() == CL_INVALID_BUILD_OPTIONS && !settings.extra_options.empty()) {
      throw Error(ExitStatus::bad_input, "the driver of {} rejects --build-options '{}'{}{}",
                  device.name, settings.extra_options, log.empty() ? "" : ":\n", log);
    }
    throw Error(ExitStatus::failure, "{} while building {} for {} with {}:\n{}",
                get_error_name(error.err()), source.path, device.name, source.options,
                log.empty() ? "the log is empty; check that the driver can write its cache" : log);
  }
  return program;
}

std::optional<cl::Program> build_from_binary(const cl::Context& context, const Device& device,
                                             const ProgramSource& source,
                                             const std::string& binary) {
  try {
    cl::Program program(context, {device.handle}, {{binary.begin(), binary.end()}});
    program.build({device.handle}, source.options.c_str());
    return program;
  } catch (const cl::Error&) {
    return std::nullopt;
  }
}

}  // namespace

cl::Program compile(const cl::Context& context, const Device& device, const ProgramSource& source,
                    const BinaryCache& cache, const BuildSettings& settings) {
  return call_with_error_context("building", source.path, [&] {
    // By path, since texts that differ only in unused defines are one program to a driver.
    std::optional<BuildLock> build_lock;
    if (device.quirks.needs_build_lock) build_lock.emplace(cache.get_directory(), source.path);
    // A binary has no log, and further options can name files that the key does not cover.
    if (!device.quirks.needs_binary_cache || settings.prints_log || !settings.extra_options.empty())
      return build_from_source(context, device, source, settings);

    const std::string key =
        fmt::format("{}\n{}\n{}\n{}\n{}\n{}", device.identity.platform, device.name, device.driver,
                    device.native_vector_width, source.options, source.text);
    if (const auto binary = cache.load(key)) {
      if (const auto program = build_from_binary(context, device, source, *binary)) return *program;
    }
    cl::Program program = build_from_source(context, device, source, settings);
    cache.store(key, get_binary(program));
    return program;
  });
}

std::string get_build_log(const cl::Program& program, const Device& device) {
  return trim(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle));
}

std::string get_binary(const cl::Program& program) {
  const auto binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  return {binary.begin(), binary.end()};
}

}  // namespace npb::clu
