#include "common/core/burn_in.hpp"

#include "common/support/statistics.hpp"

namespace npb {

void SeriesPoint::merge(const SeriesPoint& later) {
  end_seconds = later.end_seconds;
  run_seconds.merge(later.run_seconds);
  watts.merge(later.watts);
  state.merge(later.state);
}

// A point starts with the monitor's state period, unless a short burn-in would have too few.
BurnIn::BurnIn(double requested_seconds)
    : requested_seconds_(requested_seconds),
      point_seconds_(std::min(0.25, requested_seconds / 20)) {}

bool BurnIn::add_repeat(double run_seconds, double elapsed_seconds) {
  if (is_point_complete_) {
    point_start_seconds_ = series_.empty() ? 0 : series_.back().end_seconds;
    if (series_.size() == max_point_count) {
      for (size_t index = 0; index < max_point_count / 2; ++index) {
        series_[index] = series_[2 * index];
        series_[index].merge(series_[2 * index + 1]);
      }
      series_.resize(max_point_count / 2);
      point_seconds_ = point_start_seconds_ / static_cast<double>(series_.size());
    }
    series_.emplace_back();
  }
  series_.back().end_seconds = elapsed_seconds;
  series_.back().run_seconds.add(run_seconds);
  is_point_complete_ = elapsed_seconds - point_start_seconds_ >= point_seconds_;
  return is_point_complete_;
}

void BurnIn::add_telemetry(std::optional<double> watts, const telemetry::StateSummary& state) {
  if (watts) series_.back().watts.add(*watts);
  series_.back().state.merge(state);
}

SeriesPoint BurnIn::get_total() const {
  SeriesPoint total;
  for (const SeriesPoint& point : series_) total.merge(point);
  return total;
}

std::optional<Slowdown> BurnIn::find_slowdown() const {
  constexpr double min_ratio = 1.1;
  constexpr size_t min_point_count = 5;
  constexpr double min_baseline_seconds = 1;
  constexpr double min_period_seconds = 2;
  if (series_.empty()) return std::nullopt;
  const auto count_points = [&](double seconds) {
    const double fraction = seconds / series_.back().end_seconds;
    return std::max(min_point_count,
                    static_cast<size_t>(std::ceil(fraction * static_cast<double>(series_.size()))));
  };
  const size_t baseline_count = count_points(min_baseline_seconds);
  const size_t period_count = std::max(count_points(min_period_seconds), series_.size() / 10);
  if (baseline_count + period_count > series_.size()) return std::nullopt;

  std::vector<double> means(series_.size());
  std::ranges::transform(series_, means.begin(),
                         [](const SeriesPoint& point) { return point.run_seconds.get_mean(); });
  const double baseline = compute_median({means.data(), means.data() + baseline_count});
  const auto is_slow = [&](double mean) { return mean > min_ratio * baseline; };
  std::optional<Slowdown> slowdown;
  for (size_t first = baseline_count; first + period_count <= means.size(); ++first) {
    const std::vector<double> period(means.data() + first, means.data() + first + period_count);
    if (4 * static_cast<size_t>(std::ranges::count_if(period, is_slow)) < 3 * period_count)
      continue;
    const size_t first_slow = first + (std::ranges::find_if(period, is_slow) - period.begin());
    if (!slowdown) slowdown = {0, series_[first_slow - 1].end_seconds};
    slowdown->ratio = std::max(slowdown->ratio, compute_median(period) / baseline);
  }
  return slowdown;
}

}  // namespace npb
