#include "common/report/series.hpp"

#include <fmt/format.h>

namespace npb {
namespace {

/// The dimensions that appear in the names of each device's series.
using DimensionsByDevice = std::map<std::string, std::vector<Dimension>>;

const std::string& get_series_device(const RowIdentity& row) {
  static const std::string unknown = "Runs";
  for (const Field field : {Field::device_name, Field::implementation}) {
    if (!(*row.conditions)[field].empty()) return (*row.conditions)[field];
  }
  return unknown;
}

/// "host node7" or "no tag.commit".
std::string describe_dimension_value(const RowIdentity& row, const Dimension& dimension) {
  const std::string value = format_dimension_value(*row.conditions, dimension);
  const std::string key = get_dimension_key(dimension);
  return value.empty() ? "no " + key : key + ' ' + value;
}

/// Each selected dimension tells apart two rows of one workload that the earlier ones do not. Those
/// that users set come first, since the others tend to follow them.
std::vector<Dimension> select_naming_dimensions(const std::vector<RowIdentity>& rows) {
  std::vector<Dimension> candidates = list_table_dimensions(rows);
  std::ranges::stable_sort(candidates, {}, [](const Dimension& dimension) {
    constexpr std::array order{Field::tag,     Field::implementation, Field::variant, Field::parts,
                               Field::threads, Field::processes,      Field::driver};
    return std::ranges::find(order, dimension.field) - order.begin();
  });
  // Every benchmark has this tunable, so it makes one series of runs whose other tunables differ.
  candidates.insert(std::ranges::find(candidates, Dimension{Field::tuning}),
                    {Field::tuning, "vendor_features"});
  std::vector<size_t> groups(rows.size());
  std::map<Workload, size_t> workloads;
  for (size_t index = 0; index < rows.size(); ++index)
    groups[index] = workloads.emplace(*rows[index].workload, workloads.size()).first->second;

  std::vector<Dimension> selected;
  size_t group_count = workloads.size();
  for (const Dimension& dimension : candidates) {
    if (group_count == rows.size()) break;
    std::map<std::pair<size_t, std::string>, size_t> subgroups;
    for (size_t index = 0; index < rows.size(); ++index) {
      const std::pair key{groups[index],
                          format_dimension_value(*rows[index].conditions, dimension)};
      groups[index] = subgroups.emplace(key, subgroups.size()).first->second;
    }
    if (subgroups.size() > std::exchange(group_count, subgroups.size()))
      selected.push_back(dimension);
  }
  return selected;
}

}  // namespace

SeriesIndex::SeriesIndex(const std::vector<RowIdentity>& rows, size_t max_series_count) {
  std::map<std::string, std::vector<RowIdentity>> rows_by_device;
  for (const RowIdentity& row : rows) rows_by_device[get_series_device(row)].push_back(row);
  DimensionsByDevice dimensions;
  for (const auto& [device, device_rows] : rows_by_device)
    dimensions[device] = select_naming_dimensions(device_rows);

  std::set<Dimension> omitted;
  while (true) {
    std::vector<std::string> row_names;
    std::map<std::string, size_t, NaturalOrder> indices;
    std::map<Dimension, std::set<std::string>> values;
    details_.clear();
    for (const RowIdentity& row : rows) {
      std::string& name = row_names.emplace_back(get_series_device(row));
      std::string& detail = details_.emplace_back();
      for (const Dimension& dimension : dimensions.at(get_series_device(row))) {
        const std::string text = describe_dimension_value(row, dimension);
        if (omitted.contains(dimension)) {
          name += ", any " + get_dimension_key(dimension);
          detail += (detail.empty() ? "" : ", ") + text;
        } else {
          name += ", " + text;
          values[dimension].insert(text);
        }
      }
      indices[name] = 0;
    }
    if (indices.size() > max_series_count && !values.empty()) {
      omitted.insert(std::ranges::max_element(values, {}, [](const auto& entry) {
                       return entry.second.size();
                     })->first);
      continue;
    }
    for (auto& [name, index] : indices) {
      index = names_.size();
      names_.push_back(name);
    }
    for (const std::string& name : row_names) series_.push_back(indices.at(name));
    return;
  }
}

}  // namespace npb
