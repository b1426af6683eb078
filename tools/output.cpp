#include "tools/output.hpp"

#include "common/cli/command.hpp"
#include "common/support/file.hpp"

namespace npb::tools {
namespace {

struct FormatInfo {
  Format format;
  std::string name;
  std::vector<std::string> extensions;
};

/// A path without an extension, such as /dev/stdout, gets a table.
const std::vector<FormatInfo> format_infos{{Format::table, "table", {".txt", ".log", ".out", ""}},
                                           {Format::json, "json", {".json"}},
                                           {Format::csv, "csv", {".csv"}},
                                           {Format::markdown, "markdown", {".md", ".markdown"}},
                                           {Format::html, "html", {".html", ".htm"}},
                                           {Format::junit, "junit", {".xml"}},
                                           {Format::latex, "latex", {".tex"}},
                                           {Format::svg, "svg", {".svg"}}};

void print_to_standard_error(const std::vector<std::string>& lines) {
  for (const std::string& line : lines) std::cerr << remove_control_characters(line) << '\n';
}

}  // namespace

void Output::add_options(CLI::App& command, const std::vector<Format>& further_formats) {
  for (const FormatInfo& info : format_infos) {
    if (info.format <= Format::markdown || std::ranges::count(further_formats, info.format) != 0)
      format_names_.push_back(info.name);
  }
  command
      .add_option(
          "--format", format_name_,
          "Select the format. By default it follows the extension of --output, or is a table.")
      ->transform(CLI::IsMember(format_names_, CLI::ignore_case));
  command.add_option("--output", path_, "Write to this file in place of standard output.")
      ->type_name("FILE");
}

Format Output::get_format() const {
  const std::string extension = to_lower(std::filesystem::path(path_).extension());
  std::vector<std::string> choices;
  for (const FormatInfo& info : format_infos) {
    if (std::ranges::count(format_names_, info.name) == 0) continue;
    if (format_name_.empty() ? std::ranges::count(info.extensions, extension) != 0
                             : format_name_ == info.name) {
      return info.format;
    }
    choices.push_back(fmt::format("{} ({})", info.name, info.extensions.front()));
  }
  throw Error(ExitStatus::bad_input,
              "the extension of --output {} names no format of this command; use it or --format to "
              "choose one of {}",
              path_, fmt::join(choices, ", "));
}

void Output::register_inputs(const LoadedRuns& loaded) {
  std::error_code ignored;
  if (!is_standard_output() && std::filesystem::exists(path_, ignored)) {
    for (const std::string& input : loaded.record_paths) {
      if (std::filesystem::equivalent(path_, input, ignored) && would_overwrite(path_, input))
        throw Error(ExitStatus::bad_input, "--output {} is also an input", path_);
    }
  }
  print_to_standard_error(loaded.notes);
  notes_.insert(notes_.end(), loaded.notes.begin(), loaded.notes.end());
}

void Output::write(const std::string& text) const {
  is_standard_output() ? print(text) : write_file(path_, text);
}

void Output::write(Document document) const {
  const Format format = get_format();
  const std::vector<std::string> footer = document.footer;
  if (!notes_.empty()) document.summary["notes"] = notes_;
  if (!is_standard_output())
    document.footer.insert(document.footer.begin(), notes_.begin(), notes_.end());
  write(render(document, format));
  if (!is_standard_output()) print_to_standard_error(footer);
}

}  // namespace npb::tools
