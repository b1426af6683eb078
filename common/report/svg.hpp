#pragma once

// The SVG elements of which charts are made. Lengths are in pixels.

#include <string>
#include <string_view>
#include <vector>

namespace npb::svg {

constexpr double font_size = 11;
constexpr double line_height = 14;

struct Position {
  double x;
  double y;
};

/// Markup, with the height that it occupies below y = 0.
struct Block {
  std::string markup;
  double height = 0;

  /// Adds `block` below the present contents.
  void append(const Block& block);
};

/// An estimate from above, since the viewer chooses the font.
double estimate_text_width(const std::string& text);

/// Replaces the middle of `text` by an ellipsis if it is wider than `width`.
std::string elide_text(const std::string& text, double width);

/// One line of text that is centered vertically on `position`.
std::string format_text(Position position, const std::string& text,
                        std::string_view attributes = "");

/// Breaks `text` into lines that fit `width`, starting at `x`.
Block format_paragraph(double x, double width, const std::string& text,
                       std::string_view attributes = "");

std::string format_line(Position from, Position to, std::string_view color);
std::string format_polyline(const std::vector<Position>& positions, std::string_view attributes);
std::string format_translation(Position offset, const std::string& markup);

std::string_view get_series_color(size_t series);

/// The first 35 series differ in their combination of color and shape.
std::string format_marker(Position position, size_t series, const std::string& tooltip);

}  // namespace npb::svg
