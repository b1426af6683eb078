#pragma once

#include <string>
#include <vector>

namespace npb {

enum class Scale { linear, logarithmic, categorical };

struct Axis {
  std::string title;
  Scale scale = Scale::linear;
  /// Of a categorical axis, on which category i has the coordinate i.
  std::vector<std::string> categories = {};
  std::vector<double> included_values = {};  ///< that the range covers in addition to the data
  std::vector<double> tick_values = {};      ///< empty for round numbers
};

struct Tick {
  double value;
  std::string label;
};

/// Maps the values of an axis to the interval from 0 to 1.
class AxisRange {
 public:
  /// The range covers `values`, which must be valid on `axis`. `axis` must outlive the object.
  AxisRange(const Axis& axis, std::vector<double> values);

  [[nodiscard]] double normalize(double value) const;
  /// In ascending order.
  [[nodiscard]] std::vector<Tick> list_ticks() const;

 private:
  [[nodiscard]] double transform(double value) const;
  [[nodiscard]] std::vector<double> list_round_values() const;

  const Axis* axis_;
  // The ends of the range, after transform().
  double low_;
  double high_;
};

/// Whether `value` has a position on `axis`.
bool is_valid_on_axis(const Axis& axis, double value);

}  // namespace npb
