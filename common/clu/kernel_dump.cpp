#include "common/clu/kernel_dump.hpp"

#include "common/support/file.hpp"

namespace npb::clu {
namespace {

std::string hash_programs(const Device& device, const std::deque<Program>& programs) {
  std::string key = device.identity.platform + device.name + device.driver;
  for (const Program& program : programs)
    key += program.get_source().options + program.get_source().text;
  return fmt::format("{:08x}", static_cast<uint32_t>(std::hash<std::string>{}(key)));
}

void write_new_files(std::map<std::filesystem::path, std::string> files) {
  std::erase_if(files, [](const auto& file) {
    std::error_code reported_when_writing;
    if (!std::filesystem::exists(file.first, reported_when_writing)) return false;
    if (read_prefix(file.first, file.second.size() + 4) == file.second) return true;
    throw Error(ExitStatus::bad_input,
                "--dump-kernels would overwrite {}, which has other contents; choose another "
                "directory, or delete that file",
                file.first.string());
  });
  for (const auto& [path, contents] : files) {
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    if (error) {
      throw Error(ExitStatus::failure, "cannot create the directory {}: {}",
                  path.parent_path().string(), error.message());
    }
    write_file(path, contents);
  }
}

}  // namespace

KernelDump::KernelDump(const std::filesystem::path& directory, const Device& device,
                       const Sources& sources, const std::deque<Program>& programs)
    : device_(device) {
  std::map<std::filesystem::path, std::string> files;
  for (const auto& [path, contents] : sources.get_files()) files[directory / path] = contents;
  const std::filesystem::path program_directory =
      directory / "programs" / hash_programs(device, programs);
  for (const Program& program : programs) {
    const ProgramSource& source = program.get_source();
    const std::string name = std::filesystem::path(source.path).stem();
    stems_.push_back(program_directory / fmt::format("{}-{}", stems_.size() + 1, name));
    files[stems_.back() + ".cl"] = source.text;
    files[stems_.back() + ".options"] = source.options + '\n';
  }
  write_new_files(std::move(files));
}

void KernelDump::write_build_results(size_t program_index, const cl::Program& built_program) const {
  const std::string& stem = stems_.at(program_index);
  call_with_error_context("dumping", stem, [&] {
    const std::string log = get_build_log(built_program, device_);
    if (!log.empty()) write_file(stem + ".log", log + '\n');
    if (device_.quirks.returns_binaries_quickly)
      write_file(stem + ".bin", get_binary(built_program));
  });
}

}  // namespace npb::clu
