#pragma once

#include <filesystem>

#include "common/core/launch_inputs.hpp"

namespace npb {

/// What a set of tuned values applies to.
struct TuningKey {
  std::string benchmark;
  Variant variant;
  const Problem& problem;
};

/// The tuned values and the peak performance of the devices with one name: those in the user's
/// tuning file, and else those that were built in from config/tuning.
class TuningDatabase {
 public:
  /// Throws if the user's file is corrupt, so that it is never overwritten.
  explicit TuningDatabase(const clu::Device& device);

  [[nodiscard]] const std::filesystem::path& get_path() const { return path_; }
  /// The names are as stored; Tuning maps former names to the present ones.
  [[nodiscard]] TunedValues find_tuned_values(const TuningKey& key) const;
  /// What `npb devices --measure` saved, or null.
  [[nodiscard]] Json get_peak_performance() const { return user_file_.value("roof", ParsedJson()); }

  void require_writable() const;
  void save_tuned_values(const TuningKey& key, const TunedValues& values);
  void save_peak_performance(const Json& peak_performance);

 private:
  [[nodiscard]] ParsedJson load_user_file() const;
  /// Reloads, modifies and writes the user's file under a lock.
  void update_user_file(const std::function<void(ParsedJson&)>& modify);

  std::string device_name_;
  std::string file_name_;
  std::filesystem::path path_;
  /// The file for the name that the driver reports, which is read until path_ exists.
  std::filesystem::path former_path_;
  ParsedJson user_file_;
};

}  // namespace npb
