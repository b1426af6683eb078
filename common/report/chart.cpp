#include "common/report/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "common/report/svg.hpp"
#include "common/report/table.hpp"

namespace npb {
namespace {

struct PixelBox {
  double left;
  double top;
  double right;
  double bottom;

  [[nodiscard]] bool overlaps(const PixelBox& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

Chart remove_invalid_points(Chart chart) {
  for (ChartLayer& layer : chart.layers) {
    std::erase_if(layer.points, [&](const ChartPoint& point) {
      return !is_valid_on_axis(chart.x_axis, point.x) || !is_valid_on_axis(chart.y_axis, point.y);
    });
  }
  return chart;
}

std::vector<double> list_coordinates(const Chart& chart, double ChartPoint::*coordinate) {
  std::vector<double> values;
  for (const ChartLayer& layer : chart.layers) {
    for (const ChartPoint& point : layer.points) values.push_back(point.*coordinate);
  }
  return values;
}

/// Draws the plot area of one chart, with its axes, from y = 0 downward.
class ChartPainter {
 public:
  /// `chart` must have only valid points, and outlive the object.
  ChartPainter(const Chart& chart, double width)
      : chart_(chart),
        x_range_(chart.x_axis, list_coordinates(chart, &ChartPoint::x)),
        y_range_(chart.y_axis, list_coordinates(chart, &ChartPoint::y)),
        plot_{0, 4, width - 30, 4 + chart.plot_height} {}

  svg::Block paint() && {
    paint_y_axis();
    const double height = paint_x_axis();
    for (const ChartLayer& layer : chart_.layers) paint_layer(layer);
    for (const ChartLayer& layer : chart_.layers) {
      for (const ChartPoint& point : layer.points) {
        if (!point.label.empty()) paint_label(point);
      }
    }
    return {std::move(markup_), height};
  }

 private:
  static constexpr std::string_view grid_color = "#e3e3e3";
  static constexpr std::string_view axis_color = "#888888";

  [[nodiscard]] double locate_x(double x) const {
    return std::lerp(plot_.left, plot_.right, x_range_.normalize(x));
  }
  [[nodiscard]] double locate_y(double y) const {
    const double fraction = y_range_.normalize(y);
    return std::lerp(plot_.top, plot_.bottom,
                     chart_.y_axis.scale == Scale::categorical ? fraction : 1 - fraction);
  }

  /// Also sets the left edge of the plot area, which depends on the labels.
  void paint_y_axis() {
    std::vector<Tick> ticks = y_range_.list_ticks();
    double label_width = 0;
    for (Tick& tick : ticks) {
      tick.label = svg::elide_text(tick.label, 0.5 * plot_.right);
      label_width = std::max(label_width, svg::estimate_text_width(tick.label));
    }
    plot_.left = label_width + (chart_.y_axis.title.empty() ? 16 : 32);
    const double grid_offset = chart_.y_axis.scale == Scale::categorical ? -0.5 : 0;
    double previous_y = -svg::line_height;
    for (const Tick& tick : ticks) {
      const double y = locate_y(tick.value);
      if (std::abs(y - previous_y) < svg::font_size) continue;
      previous_y = y;
      const double grid_y = locate_y(tick.value + grid_offset);
      markup_ += svg::format_line({plot_.left, grid_y}, {plot_.right, grid_y}, grid_color) +
                 svg::format_text({plot_.left - 6, y}, tick.label, "text-anchor='end'");
    }
    markup_ += svg::format_text({-std::midpoint(plot_.top, plot_.bottom), 14}, chart_.y_axis.title,
                                "text-anchor='middle' transform='rotate(-90)'");
  }

  /// Returns the y of the chart's lower edge.
  double paint_x_axis() {
    const bool is_rotated = chart_.x_axis.scale == Scale::categorical &&
                            std::ranges::any_of(chart_.x_axis.categories, [](const auto& category) {
                              return category.size() > 3;
                            });
    double label_height = svg::line_height;
    double free_x = 0;
    for (const Tick& tick : x_range_.list_ticks()) {
      const double x = locate_x(tick.value);
      const std::string label = svg::elide_text(tick.label, 110);
      const double width = svg::estimate_text_width(label);
      const double half_extent = is_rotated ? svg::line_height / 2 : width / 2 + 2;
      if (x - half_extent < free_x) continue;
      free_x = x + half_extent;
      markup_ += svg::format_line({x, plot_.top}, {x, plot_.bottom + 3}, grid_color);
      if (is_rotated) label_height = std::max(label_height, width);
      markup_ += is_rotated
                     ? svg::format_text({-plot_.bottom - 6, x}, label,
                                        "text-anchor='end' transform='rotate(-90)'")
                     : svg::format_text({x, plot_.bottom + 12}, label, "text-anchor='middle'");
    }
    const double title_y = plot_.bottom + label_height + 14;
    markup_ +=
        svg::format_line({plot_.left, plot_.bottom}, {plot_.right, plot_.bottom}, axis_color) +
        svg::format_line({plot_.left, plot_.top}, {plot_.left, plot_.bottom}, axis_color) +
        svg::format_text({std::midpoint(plot_.left, plot_.right), title_y}, chart_.x_axis.title,
                         "text-anchor='middle'");
    return title_y + 22;
  }

  void paint_layer(const ChartLayer& layer) {
    std::vector<svg::Position> positions(layer.points.size());
    std::ranges::transform(layer.points, positions.begin(), [&](const ChartPoint& point) {
      return svg::Position{locate_x(point.x), locate_y(point.y)};
    });
    if (layer.mark == Mark::guide) {
      markup_ += svg::format_polyline(positions, "stroke='#666666' stroke-dasharray='5 3'");
      // A horizontal segment would strike out a label.
      for (size_t index = 1; index < positions.size(); ++index) {
        const svg::Position& from = positions[index - 1];
        const svg::Position& to = positions[index];
        if (from.y == to.y) occupied_.push_back({from.x, from.y - 1, to.x, to.y + 1});
      }
      return;
    }
    const std::string stroke =
        fmt::format("stroke='{}' stroke-width='{}'", svg::get_series_color(layer.series),
                    layer.mark == Mark::bars ? 11 : 1.5);
    if (layer.mark == Mark::line) markup_ += svg::format_polyline(positions, stroke);
    for (size_t index = 0; index < positions.size(); ++index) {
      const auto [x, y] = positions[index];
      if (layer.mark == Mark::bars) {
        markup_ += svg::format_polyline({{plot_.left, y}, {x, y}}, stroke);
        occupied_.push_back({plot_.left, y - 4, x, y + 4});
      } else if (marked_pixels_.emplace(layer.series, std::lround(x), std::lround(y)).second) {
        markup_ += svg::format_marker({x, y}, layer.series, layer.points[index].tooltip);
        occupied_.push_back({x - 3, y - 3, x + 3, y + 3});
      }
    }
  }

  /// Uses the nearest free position to the right or left of the point, if there is one.
  void paint_label(const ChartPoint& point) {
    const svg::Position anchor{locate_x(point.x), locate_y(point.y)};
    const std::string label = svg::elide_text(point.label, 0.6 * (plot_.right - plot_.left));
    const double width = svg::estimate_text_width(label);
    for (const double line_offset : {0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5}) {
      for (const double direction : {1, -1}) {
        const svg::Position start{anchor.x + 7 * direction, anchor.y + 12 * line_offset};
        const double end_x = start.x + direction * width;
        const PixelBox box{std::min(start.x, end_x), start.y - 5.5, std::max(start.x, end_x),
                           start.y + 5.5};
        if (box.left < plot_.left || box.right > plot_.right + 28 || box.top < plot_.top - 4 ||
            box.bottom > plot_.bottom ||
            std::ranges::any_of(occupied_, [&](const auto& other) { return box.overlaps(other); }))
          continue;
        occupied_.push_back(box);
        if (line_offset != 0) markup_ += svg::format_line(anchor, start, axis_color);
        markup_ += svg::format_text(start, label, direction < 0 ? "text-anchor='end'" : "");
        return;
      }
    }
  }

  const Chart& chart_;
  AxisRange x_range_;
  AxisRange y_range_;
  PixelBox plot_;
  std::string markup_;
  std::vector<PixelBox> occupied_;
  /// A marker that another of its series would cover is not drawn, which bounds the file's size.
  std::set<std::tuple<size_t, long, long>> marked_pixels_;
};

size_t count_figure_columns(const Figure& figure) {
  return std::clamp<size_t>(figure.charts.size(), 1, figure.max_column_count);
}

double get_figure_width(const Figure& figure) {
  return count_figure_columns(figure) == 1 ? 640 : 1140;
}

svg::Block format_figure_legend(const Figure& figure) {
  std::set<size_t> used_series;
  for (const Chart& chart : figure.charts) {
    for (const ChartLayer& layer : chart.layers) {
      if (layer.mark != Mark::guide) used_series.insert(layer.series);
    }
  }
  svg::Block legend;
  for (const size_t series : used_series) {
    svg::Block entry =
        svg::format_paragraph(26, get_figure_width(figure) - 36, figure.legend.at(series));
    entry.markup += svg::format_marker({14, svg::line_height / 2}, series, "");
    legend.append(entry);
  }
  legend.height += 12;
  return legend;
}

svg::Block format_figure_body(const Figure& figure) {
  const size_t column_count = count_figure_columns(figure);
  const double width = get_figure_width(figure) / static_cast<double>(column_count);
  svg::Block body = format_figure_legend(figure);
  svg::Block row;
  for (size_t index = 0; index < figure.charts.size(); ++index) {
    const Chart chart = remove_invalid_points(figure.charts[index]);
    svg::Block panel = svg::format_paragraph(8, 0.9 * width, chart.title, "font-weight='bold'");
    panel.append(ChartPainter(chart, width).paint());
    const size_t column = index % column_count;
    row.markup += svg::format_translation({width * static_cast<double>(column), 0}, panel.markup);
    row.height = std::max(row.height, panel.height);
    if (column + 1 == column_count || index + 1 == figure.charts.size())
      body.append(std::exchange(row, {}));
  }
  return body;
}

std::string format_svg_root(const Figure& figure, const svg::Block& contents,
                            std::string_view attributes) {
  return fmt::format(
      "<svg {0} width='{1}' height='{2:.0f}' viewBox='0 0 {1} {2:.0f}' role='img' "
      "aria-label='{3}' font-family='Helvetica, Arial, sans-serif' font-size='{4}' "
      "fill='#222222'>\n<rect width='100%' height='100%' fill='#ffffff'/>\n{5}</svg>\n",
      attributes, get_figure_width(figure), contents.height, escape_html(figure.title),
      svg::font_size, contents.markup);
}

}  // namespace

std::string format_inline_svg(const Figure& figure) {
  return format_svg_root(figure, format_figure_body(figure), "class='figure'");
}

std::string format_standalone_svg(const Figure& figure) {
  svg::Block contents{svg::format_text({8, 16}, figure.title, "font-size='15' font-weight='bold'"),
                      30};
  contents.append(
      svg::format_paragraph(8, get_figure_width(figure), figure.caption, "fill='#555555'"));
  contents.height += 8;
  contents.append(format_figure_body(figure));
  return "<?xml version='1.0' encoding='UTF-8'?>\n" +
         format_svg_root(figure, contents, "xmlns='http://www.w3.org/2000/svg'");
}

}  // namespace npb
