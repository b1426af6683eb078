#include "common/report/markup.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "common/support/json.hpp"
#include "common/support/strings.hpp"

namespace npb {
namespace {

/// `sequence` is one valid UTF-8 sequence of two bytes or more.
unsigned decode_multibyte_sequence(const std::string& sequence) {
  unsigned value = static_cast<unsigned char>(sequence[0]) & (0x7FU >> sequence.size());
  for (const char byte : sequence.substr(1))
    value = value << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  return value;
}

/// The letters of Latin-1, except eth and thorn, which LaTeX's default font encoding lacks.
bool is_in_default_latex_font(const std::string& sequence) {
  const unsigned value = decode_multibyte_sequence(sequence);
  return value >= 0xC0 && value <= 0xFF && !contains("ÐÞðþ", sequence);
}

}  // namespace

std::vector<std::string> split_code_points(const std::string& text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  // format_json() replaces invalid sequences.
  const std::string valid = is_ascii ? text : Json::parse(format_json(text)).get<std::string>();
  std::vector<std::string> sequences;
  for (const char byte : valid) {
    const bool is_continuation = (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
    if (!is_continuation) sequences.emplace_back();
    sequences.back() += byte;
  }
  return sequences;
}

std::string escape_latex(const std::string& text) {
  // At the start of a row, "[" and "*" would be arguments of the preceding "\\".
  static const std::map<std::string, std::string> commands{{"\\", "\\textbackslash{}"},
                                                           {"~", "\\textasciitilde{}"},
                                                           {"^", "\\textasciicircum{}"},
                                                           {"<", "\\textless{}"},
                                                           {">", "\\textgreater{}"},
                                                           {"|", "\\textbar{}"},
                                                           {"`", "\\textasciigrave{}"},
                                                           {"'", "\\textquotesingle{}"},
                                                           {"\"", "\\texttt{\"}"},
                                                           {"[", "{[}"},
                                                           {"*", "{*}"}};
  std::string escaped;
  for (const std::string& character : split_code_points(text)) {
    if (const auto command = commands.find(character); command != commands.end()) {
      escaped += command->second;
    } else if (character.size() > 1 && !is_in_default_latex_font(character)) {
      escaped += fmt::format("{{[U+{:04X}]}}", decode_multibyte_sequence(character));
    } else {
      if (contains("#$%&_{}", character)) escaped += '\\';
      if (character == "-" && escaped.ends_with('-')) escaped += "{}";  // prevents a dash ligature
      escaped += character;
    }
  }
  return escaped;
}

std::string separate_thousands(std::string number, const std::string& separator) {
  constexpr std::string_view decimal_digits = "0123456789";
  const size_t begin = std::min(number.find_first_of(decimal_digits), number.size());
  size_t end = std::min(number.find_first_not_of(decimal_digits, begin), number.size());
  while (end > begin + 3) {
    end -= 3;
    number.insert(end, separator);
  }
  return number;
}

std::string format_quantity(double value) {
  const bool is_integral = std::abs(value) >= 100 && std::abs(value) < 1e12;
  return is_integral ? separate_thousands(fmt::format("{:.0f}", value))
                     : fmt::format("{:.3g}", value);
}

std::string format_count(size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", separate_thousands(std::to_string(count)), noun,
                     count == 1 ? "" : "s");
}

}  // namespace npb
