#pragma once

#include <CLI/CLI.hpp>

#include "common/report/load_runs.hpp"
#include "common/report/table.hpp"

namespace npb::tools {

/// The options --format and --output of a subcommand.
class Output {
 public:
  /// Every command has the formats table, json, csv and markdown.
  void add_options(CLI::App& command, const std::vector<Format>& further_formats = {});

  /// From --format, or else from the extension of --output. Throws if that names no format.
  [[nodiscard]] Format get_format() const;

  /// Throws if the output would replace a file of these runs, and prints their notes.
  void register_inputs(const LoadedRuns& loaded);

  void write(const std::string& text) const;
  /// With --output, the footer also goes to standard error.
  void write(Document document) const;

 private:
  [[nodiscard]] bool is_standard_output() const { return path_.empty() || path_ == "-"; }

  std::vector<std::string> format_names_;
  std::string format_name_;
  std::string path_;
  std::vector<std::string> notes_;
};

}  // namespace npb::tools
