#include "common/report/chart_axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/report/markup.hpp"

namespace npb {
namespace {

/// Three to six multiples of 1, 2 or 5 times a power of ten.
std::vector<double> list_linear_ticks(double low, double high) {
  const double min_step = (high - low) / 6;
  const double power = std::pow(10, std::floor(std::log10(min_step)));
  double step = 10 * power;
  for (const double factor : {5, 2, 1}) {
    if (factor * power >= min_step) step = factor * power;
  }
  std::vector<double> values;
  for (int index = 0; index <= 6; ++index) {
    const double value = (std::ceil(low / step) + index) * step;
    if (value <= high) values.push_back(value);
  }
  return values;
}

}  // namespace

bool is_valid_on_axis(const Axis& axis, double value) {
  constexpr double limit = 1e100;  // leaves room for the arithmetic of the layout
  return std::abs(value) < limit && (axis.scale != Scale::logarithmic || value > 1 / limit);
}

AxisRange::AxisRange(const Axis& axis, std::vector<double> values)
    : axis_(&axis), low_(-0.5), high_(static_cast<double>(axis.categories.size()) - 0.5) {
  if (axis.scale == Scale::categorical) return;
  values.insert(values.end(), axis.included_values.begin(), axis.included_values.end());
  if (values.empty()) values.push_back(1);
  low_ = transform(std::ranges::min(values));
  high_ = transform(std::ranges::max(values));
  const double margin = std::max(0.06 * (high_ - low_), 0.01 * std::max(std::abs(low_), 0.1));
  if (low_ != 0 || axis.scale == Scale::logarithmic) low_ -= margin;
  high_ += margin;
}

double AxisRange::transform(double value) const {
  return axis_->scale == Scale::logarithmic ? std::log10(value) : value;
}

double AxisRange::normalize(double value) const {
  return (transform(value) - low_) / (high_ - low_);
}

std::vector<double> AxisRange::list_round_values() const {
  if (axis_->scale == Scale::linear) return list_linear_ticks(low_, high_);
  if (high_ - low_ < 1) return list_linear_ticks(std::pow(10, low_), std::pow(10, high_));
  std::vector<double> values;
  for (int exponent = static_cast<int>(std::floor(low_)); exponent <= high_; ++exponent) {
    for (const double factor : {1, 3}) {
      const double value = factor * std::pow(10, exponent);
      if ((factor == 1 || high_ - low_ < 2.5) && normalize(value) >= 0 && normalize(value) <= 1)
        values.push_back(value);
    }
  }
  return values;
}

std::vector<Tick> AxisRange::list_ticks() const {
  std::vector<Tick> ticks;
  ticks.reserve(axis_->categories.size());
  for (const std::string& category : axis_->categories)
    ticks.push_back({static_cast<double>(ticks.size()), category});
  if (axis_->scale == Scale::categorical) return ticks;
  for (const double value : axis_->tick_values.empty() ? list_round_values() : axis_->tick_values)
    ticks.push_back({value, separate_thousands(fmt::format("{:.9g}", value))});
  return ticks;
}

}  // namespace npb
