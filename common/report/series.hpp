#pragma once

#include "common/report/run_table.hpp"

namespace npb {

/// Assigns rows to the series of a figure, each of which has one name, color and marker.
///
/// A name has the device, and the dimensions that tell the rows of one workload on that device
/// apart. If that gives too many series to read, those with the most values are left out, and the
/// name says so: "H100, any host".
class SeriesIndex {
 public:
  explicit SeriesIndex(const std::vector<RowIdentity>& rows, size_t max_series_count = 12);

  [[nodiscard]] const std::vector<std::string>& get_names() const { return names_; }
  /// The index in get_names() of the series of a row.
  [[nodiscard]] size_t get_series(size_t row_index) const { return series_.at(row_index); }
  /// What tells a row from the others of its series, such as "host node7"; usually empty.
  [[nodiscard]] const std::string& get_detail(size_t row_index) const {
    return details_.at(row_index);
  }

 private:
  std::vector<std::string> names_;
  std::vector<size_t> series_;
  std::vector<std::string> details_;
};

}  // namespace npb
