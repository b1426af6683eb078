#include "common/core/tuning_database.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <regex>

#include "common/support/embedded.hpp"
#include "common/support/error.hpp"
#include "common/support/file.hpp"
#include "common/support/strings.hpp"

namespace npb {
namespace {

constexpr int schema_version = 1;

/// The best values do not depend on the iteration count.
ParsedJson remove_iteration_count(ParsedJson problem) {
  problem.erase("iterations");
  return problem;
}

bool matches_key(const ParsedJson& entry, const TuningKey& key) {
  return entry.at("benchmark") == key.benchmark && entry.at("variant") == to_string(key.variant) &&
         remove_iteration_count(entry.at("problem")) ==
             remove_iteration_count(key.problem.parameters);
}

bool is_valid_file(const ParsedJson& file) {
  const auto all_elements = [](const ParsedJson& items, const auto& test) {
    return std::all_of(items.begin(), items.end(), test);
  };
  const auto is_valid_entry = [&](const ParsedJson& entry) {
    return entry.at("benchmark").is_string() && entry.at("variant").is_string() &&
           entry.at("problem").is_object() && entry.at("values").is_object() &&
           all_elements(entry.at("values"), std::mem_fn(&ParsedJson::is_number_unsigned));
  };
  try {
    return file.at("entries").is_array() && all_elements(file.at("entries"), is_valid_entry) &&
           (!file.contains("roof") ||
            all_elements(
                {"copy_gb_per_second", "fp64_gflops", "launch_microseconds"},
                [&](const std::string& key) { return file.at("roof").at(key).get<double>() > 0; }));
  } catch (const ParsedJson::exception&) {
    return false;
  }
}

std::string make_file_name(const std::string& device_name) {
  return std::regex_replace(to_lower(device_name), std::regex("[^a-z0-9]+"), "-") + ".json";
}

}  // namespace

TuningDatabase::TuningDatabase(const clu::Device& device)
    : device_name_(device.name), file_name_(make_file_name(device_name_)) {
  const std::filesystem::path directory = get_xdg_directory("XDG_CONFIG_HOME", ".config");
  if (!directory.empty()) {
    path_ = directory / "tuning" / file_name_;
    former_path_ = directory / "tuning" / make_file_name(device.identity.name);
  }
  user_file_ = load_user_file();
}

ParsedJson TuningDatabase::load_user_file() const {
  std::error_code unreachable;
  const std::filesystem::path& path =
      std::filesystem::exists(path_, unreachable) ? path_ : former_path_;
  if (!std::filesystem::exists(path, unreachable)) {
    return {{"schema_version", schema_version},
            {"device", device_name_},
            {"entries", ParsedJson::array()}};
  }
  try {
    ParsedJson file = parse_json(read_text(path, max_json_mebibytes), path);
    require_schema(file, schema_version, path, "tuning file");
    if (!is_valid_file(file))
      throw Error(
          ExitStatus::bad_input,
          "{} is not a valid tuning file: each of its entries needs the strings benchmark and "
          "variant, the object problem and integer values, and its roof three positive numbers",
          path.string());
    return file;
  } catch (const Error& error) {
    throw Error(error.status(), "{}; correct or delete this tuning file", error.what());
  }
}

TunedValues TuningDatabase::find_tuned_values(const TuningKey& key) const {
  std::vector<ParsedJson> files{user_file_};
  const auto shipped = get_embedded_files().find("config/tuning/" + file_name_);
  if (shipped != get_embedded_files().end()) files.push_back(ParsedJson::parse(shipped->second));
  for (const ParsedJson& file : files) {
    for (const ParsedJson& entry : file.at("entries")) {
      if (matches_key(entry, key)) return entry.at("values");
    }
  }
  return {};
}

void TuningDatabase::require_writable() const {
  if (path_.empty())
    throw Error(ExitStatus::failure,
                "there is no directory for tuning files; set HOME or XDG_CONFIG_HOME");
  std::error_code reported_below;
  std::filesystem::create_directories(path_.parent_path(), reported_below);
  npb::require_writable(path_);
}

void TuningDatabase::update_user_file(const std::function<void(ParsedJson&)>& modify) {
  require_writable();
  // The lock keeps two processes that save at once from losing each other's entries.
  const FileDescriptor directory(open(path_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  flock(directory.get(), LOCK_EX);
  user_file_ = load_user_file();
  modify(user_file_);
  write_file(path_, format_json(user_file_));
}

void TuningDatabase::save_tuned_values(const TuningKey& key, const TunedValues& values) {
  update_user_file([&](ParsedJson& file) {
    auto& entries = file.at("entries").get_ref<ParsedJson::array_t&>();
    std::erase_if(entries, [&](const ParsedJson& entry) { return matches_key(entry, key); });
    entries.push_back({{"benchmark", key.benchmark},
                       {"variant", to_string(key.variant)},
                       {"problem", remove_iteration_count(key.problem.parameters)},
                       {"values", values}});
  });
}

void TuningDatabase::save_peak_performance(const Json& peak_performance) {
  update_user_file([&](ParsedJson& file) { file["roof"] = peak_performance; });
}

}  // namespace npb
