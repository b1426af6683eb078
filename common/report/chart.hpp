#pragma once

// Charts as data, and their SVG form, which serves both the HTML page and standalone figures.

#include "common/report/chart_axis.hpp"

namespace npb {

struct ChartPoint {
  double x;
  double y;
  std::string tooltip = {};
  std::string label = {};  ///< drawn beside the point if there is room
};

enum class Mark {
  points,
  line,   ///< points that are joined
  bars,   ///< horizontal, from x = 0
  guide,  ///< a dashed gray line, which belongs to no series
};

struct ChartLayer {
  Mark mark;
  size_t series = 0;  ///< an index in Figure::legend, which selects the color and the marker
  std::vector<ChartPoint> points = {};
};

struct Chart {
  std::string title;
  Axis x_axis;
  Axis y_axis;               ///< categories run from top to bottom
  double plot_height = 190;  ///< in pixels
  std::vector<ChartLayer> layers = {};
};

/// A grid of charts with one legend.
struct Figure {
  std::string title;
  std::string caption;
  std::vector<std::string> legend;  ///< the name of each series; only those in use are shown
  size_t max_column_count = 3;
  std::vector<Chart> charts = {};
};

/// An svg element for an HTML page, which has the title and the caption as its own text.
std::string format_inline_svg(const Figure& figure);

/// A complete SVG file.
std::string format_standalone_svg(const Figure& figure);

}  // namespace npb
