#include "common/report/log_lines.hpp"

#include "common/report/report_text.hpp"

namespace npb {
namespace {

constexpr std::string_view suite_title = "NAS Parallel Benchmarks";
constexpr std::string_view digits = "0123456789";
constexpr std::string_view name_characters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-.";
constexpr size_t npos = std::string_view::npos;

/// "CG", "BT-MZ" or "DT_BH", without the class in "DT_BH.S"; empty if `token` is none of these.
std::string parse_benchmark_name(std::string_view token) {
  if (token.find_first_not_of(name_characters) != npos) return "";
  const std::string_view name = token.substr(0, token.find('.'));
  const size_t separator = name.find_first_of("-_");
  const bool is_valid = separator == npos ? name.size() == 2 : separator == 2 && name.size() == 5;
  return is_valid ? std::string(name) : "";
}

std::string_view get_first_token(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_first_of(" \t\r"));
}

/// The sources of NPB have its titles too, within string literals.
bool is_source_code(std::string_view rest_of_line) {
  return rest_of_line.find_first_of("\"'\\") != npos;
}

/// "(NPB3.4-OMP)" becomes "NPB-OMP", and "4.1 Serial C++ version" becomes "NPB Serial C++ version".
std::string parse_implementation(std::string_view description) {
  std::string text = trim(description);
  if (text == fmt::format("({})", own_implementation)) return std::string(own_implementation);
  if (text.starts_with("(NPB") && text.ends_with(')')) text = text.substr(4, text.size() - 5);
  text.erase(0, text.find_first_not_of("0123456789."));
  if (text.starts_with('-')) return "NPB" + text;
  return trim("NPB " + trim(text));
}

struct Label {
  std::string text;
  std::string canonical;
  RowPosition position;
};

/// The longest come first, since a label is matched as a suffix.
std::vector<Label> make_labels() {
  std::vector<Label> labels;
  const auto add = [&](RowPosition position, const std::vector<std::string>& spellings) {
    for (const std::string& text : spellings) labels.push_back({text, spellings.front(), position});
  };
  add(RowPosition::before_verification, {"class", "class_npb"});
  add(RowPosition::before_verification,
      {"size", "size (total keys)", "number of random numbers generated"});
  add(RowPosition::before_verification, {"iterations"});
  add(RowPosition::before_verification, {"time in seconds"});
  add(RowPosition::before_verification, {"mop/s total", "mops total"});
  add(RowPosition::before_verification, {"verification"});
  add(RowPosition::before_verification, {"processes", "total processes"});
  add(RowPosition::before_verification, {"threads", "total threads", "total o_threads"});
  // Listed so that they are not read as "processes", "threads" or "version".
  add(RowPosition::anywhere, {"ignored", "active processes", "avail threads", "cuda version",
                              "nvcc version", "openmp version", "compiler version"});
  for (const char* text : {"threads requested", "version", "gpu device", "fflags", "cflags"}) {
    add(RowPosition::anywhere, {text});
  }
  add(RowPosition::anywhere, {"fc", "f77", "f90", "mpifc", "mpif77", "mpif90"});
  add(RowPosition::anywhere, {"cc", "mpicc"});
  for (const char* text : {"problem", "tuning", "tag", "part"})
    add(RowPosition::own_output, {text});
  for (const std::string_view label : {interrupted_row, slowdown_row, energy_row, power_row})
    add(RowPosition::own_output, {to_lower(std::string(label))});
  for (const auto& [label, field] : condition_rows)
    add(field == Field::version ? RowPosition::anywhere : RowPosition::own_output,
        {to_lower(std::string(label))});
  add(RowPosition::anywhere, {"ignored", "cpu device"});
  std::ranges::stable_sort(labels, std::greater{},
                           [](const Label& label) { return label.text.size(); });
  return labels;
}

/// The label with which `text` ends, as whole words.
const Label* find_label(std::string_view text) {
  static const std::vector<Label> labels = make_labels();
  const std::string tail = to_lower(std::string(
      text.substr(text.size() - std::min(text.size(), labels.front().text.size() + 1))));
  const auto label = std::ranges::find_if(labels, [&](const Label& candidate) {
    if (!tail.ends_with(candidate.text)) return false;
    const size_t begin = tail.size() - candidate.text.size();
    return begin == 0 || (std::isalnum(static_cast<unsigned char>(tail[begin - 1])) == 0 &&
                          tail[begin - 1] != '_');
  });
  return label == labels.end() ? nullptr : &*label;
}

}  // namespace

std::string find_class_note(std::string_view line) {
  constexpr std::string_view marker = "(class ";
  const size_t begin = line.find(marker);
  return begin == npos ? "" : std::string(line.substr(begin + marker.size(), 1));
}

std::optional<TitleLine> match_banner(std::string_view line) {
  for (const std::string_view marker : {" Serial Version ", " Multithreaded Version "}) {
    const size_t begin = line.find(marker);
    if (begin == npos) continue;
    const std::string_view token = get_first_token(line.substr(begin + marker.size()));
    const std::string name = parse_benchmark_name(token);
    if (!name.empty() && token.size() == name.size() + 2)
      return TitleLine{line.substr(0, begin), name, "", std::string(1, token.back())};
  }

  const size_t begin = line.find(suite_title);
  if (begin == npos) return std::nullopt;
  const std::string_view rest = line.substr(begin + suite_title.size());
  const size_t dash = std::min(rest.find(" - "), rest.find(" -- "));
  if (dash == npos || is_source_code(rest)) return std::nullopt;
  const std::string_view title = rest.substr(rest.find(' ', dash + 1));
  std::string name = parse_benchmark_name(get_first_token(title));
  if (name.empty() || !contains(title, " Benchmark")) return std::nullopt;
  if (contains(title, "Multi-Zone") && name.size() == 2) name += "-MZ";
  return TitleLine{line.substr(0, begin), name, parse_implementation(rest.substr(0, dash)),
                   find_class_note(title)};
}

std::optional<TitleLine> match_heading(std::string_view line) {
  if (const size_t end = line.find(" Benchmark Completed"); end != npos && end != 0) {
    size_t begin = line.find_last_not_of(name_characters, end - 1) + 1;
    begin = line.find_first_not_of("_-.", begin);
    const std::string name = parse_benchmark_name(line.substr(begin, end - begin));
    if (name.empty() || is_source_code(line.substr(end))) return std::nullopt;
    return TitleLine{line.substr(0, begin), name};
  }
  const size_t begin = line.find("***** NAS Parallel Benchmarks Java version");
  const size_t parenthesis = line.find(')', begin);
  if (parenthesis == npos) return std::nullopt;
  const std::string name = parse_benchmark_name(get_first_token(line.substr(parenthesis + 1)));
  if (name.empty()) return std::nullopt;
  return TitleLine{line.substr(0, begin), name, "NPB Java version"};
}

std::optional<TitleLine> match_crash_message(std::string_view line) {
  constexpr std::string_view command_prefix = "npb-";
  const size_t end = line.find(": crashed, ");
  const size_t begin = end == npos ? npos : line.rfind(command_prefix, end);
  if (begin == npos) return std::nullopt;
  const std::string_view command = line.substr(begin, end - begin);
  const std::string name =
      parse_benchmark_name(to_upper(std::string(command.substr(command_prefix.size()))));
  if (name.empty()) return std::nullopt;
  return TitleLine{line.substr(0, begin), name, std::string(own_implementation)};
}

std::optional<RowLine> match_row(std::string_view line, char separator) {
  for (size_t index = line.find(separator); index != npos;
       index = line.find(separator, index + 1)) {
    std::string_view text = line.substr(0, index);
    text = text.substr(0, text.find_last_not_of(" \t") + 1);
    // The rows "Part 0", "Part 1" and so on share a label.
    const std::string_view unnumbered = text.substr(0, text.find_last_not_of(digits) + 1);
    if (unnumbered.ends_with(" Part ")) text = unnumbered.substr(0, unnumbered.size() - 1);
    const Label* label = find_label(text);
    if (label == nullptr) continue;
    std::string value = trim(line.substr(index + 1));
    // Java frames its block with asterisks.
    if (value.ends_with(" *")) value = trim(value.substr(0, value.size() - 1));
    return RowLine{text.substr(0, text.size() - label->text.size()), label->canonical, value,
                   label->position};
  }
  return std::nullopt;
}

std::string get_stream_name(std::string_view prefix) {
  std::string name;
  for (size_t begin = 0; begin < prefix.size();) {
    // A timestamp is several numbers joined by these separators; a rank is one number.
    const size_t span = std::min(prefix.find_first_not_of("0123456789:./-T", begin), prefix.size());
    const std::string_view token = prefix.substr(begin, std::max<size_t>(span - begin, 1));
    const size_t gap = token.find_first_not_of(digits, token.find_first_of(digits));
    const bool is_timestamp = token.find_first_of(digits, gap) != npos;
    if (!is_timestamp && token != " " && token != "*") name += token;
    begin += token.size();
  }
  return name;
}

}  // namespace npb
