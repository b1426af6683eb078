#include "common/report/svg.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "common/report/markup.hpp"
#include "common/report/table.hpp"

namespace npb::svg {
namespace {

constexpr double character_width = 0.6 * font_size;

std::string join_characters(const std::vector<std::string>& characters, size_t begin, size_t end) {
  return fmt::format("{}", fmt::join(characters.data() + begin, characters.data() + end, ""));
}

}  // namespace

void Block::append(const Block& block) {
  markup += format_translation({0, height}, block.markup);
  height += block.height;
}

double estimate_text_width(const std::string& text) {
  return character_width * static_cast<double>(split_code_points(text).size());
}

std::string elide_text(const std::string& text, double width) {
  const std::vector<std::string> characters = split_code_points(text);
  const size_t count = characters.size();
  const auto max_count = static_cast<size_t>(width / character_width);
  if (count <= max_count) return text;
  return join_characters(characters, 0, max_count / 2) + "…" +
         join_characters(characters, count - (max_count - 1) / 2, count);
}

std::string format_text(Position position, const std::string& text, std::string_view attributes) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", position.x,
                     position.y + 0.35 * font_size, attributes, escape_html(text));
}

Block format_paragraph(double x, double width, const std::string& text,
                       std::string_view attributes) {
  const std::vector<std::string> characters = split_code_points(text);
  const auto max_count = static_cast<size_t>(width / character_width);
  Block block;
  for (size_t begin = 0; begin < characters.size();) {
    size_t end = std::min(begin + max_count, characters.size());
    if (end < characters.size()) {
      size_t word_end = end;
      while (word_end > begin && characters[word_end - 1] != " ") --word_end;
      if (word_end > begin) end = word_end;
    }
    block.markup += format_text({x, block.height + line_height / 2},
                                join_characters(characters, begin, end), attributes);
    block.height += line_height;
    begin = end;
  }
  return block;
}

std::string format_line(Position from, Position to, std::string_view color) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}'/>\n", from.x, from.y, to.x,
                     to.y, color);
}

std::string format_polyline(const std::vector<Position>& positions, std::string_view attributes) {
  std::string points;
  for (const Position& position : positions)
    points += fmt::format("{:.1f},{:.1f} ", position.x, position.y);
  return fmt::format("<polyline points='{}' fill='none' {}/>\n", points, attributes);
}

std::string format_translation(Position offset, const std::string& markup) {
  return fmt::format("<g transform='translate({:.1f} {:.1f})'>\n{}</g>\n", offset.x, offset.y,
                     markup);
}

std::string_view get_series_color(size_t series) {
  // Okabe and Ito's colors, which color-blind readers can tell apart, without their yellow.
  constexpr std::array colors{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                              "#56b4e9", "#d55e00", "#000000"};
  return colors.at(series % colors.size());
}

std::string format_marker(Position position, size_t series, const std::string& tooltip) {
  // A circle, a square, a triangle, a diamond and an inverted triangle.
  constexpr std::array shapes{"m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0z", "m-3 -3h6v6h-6z",
                              "m0 -4.5l4.5 8h-9z", "m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z",
                              "m0 4.5l4.5 -8h-9z"};
  return fmt::format("<path d='M{:.1f} {:.1f}{}' fill='{}'>{}</path>\n", position.x, position.y,
                     shapes.at(series % shapes.size()), get_series_color(series),
                     tooltip.empty() ? "" : "<title>" + escape_html(tooltip) + "</title>");
}

}  // namespace npb::svg
