#include "common/report/run_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "common/support/strings.hpp"

namespace npb {
namespace {

bool has_differing_tuning(const std::vector<RowIdentity>& rows) {
  std::map<std::pair<const Workload&, const std::string&>, const Conditions*> first_rows;
  return std::ranges::any_of(rows, [&](const RowIdentity& row) {
    const Conditions& conditions = *row.conditions;
    return !conditions.tuning.empty() &&
           first_rows.try_emplace({*row.workload, conditions[Field::variant]}, &conditions)
                   .first->second->tuning != conditions.tuning;
  });
}

bool has_differing_values(const std::vector<RowIdentity>& rows, const Dimension& dimension) {
  if (dimension.field == Field::tuning) return has_differing_tuning(rows);
  const std::string* first = nullptr;
  return std::ranges::any_of(rows, [&](const RowIdentity& row) {
    const std::string& value = row.conditions->get_value(dimension);
    if (value.empty() && row.is_partial) return false;
    if (first == nullptr) first = &value;
    return value != *first;
  });
}

bool is_count(Field field) {
  return field == Field::processes || field == Field::parts || field == Field::threads ||
         field == Field::compute_units;
}

Json make_dimension_cell(const Conditions& conditions, const Dimension& dimension) {
  std::string value = format_dimension_value(conditions, dimension);
  if (!is_count(dimension.field)) return value;
  const std::optional<size_t> count = parse_number<size_t>(value);
  return count ? Json(*count) : value.empty() ? Json() : Json(value);
}

}  // namespace

std::vector<Dimension> list_table_dimensions(const std::vector<RowIdentity>& rows) {
  std::vector<Dimension> dimensions;
  for (const FieldInfo& info : field_infos) {
    if (info.field != Field::tag) dimensions.push_back({info.field});
  }
  std::set<std::string_view> tag_keys;
  for (const RowIdentity& row : rows) {
    for (const auto& tag : row.conditions->tags) tag_keys.insert(tag.first);
  }
  for (const std::string_view key : tag_keys) dimensions.push_back({Field::tag, std::string(key)});
  return dimensions;
}

std::vector<Dimension> find_differing_dimensions(const std::vector<RowIdentity>& rows) {
  std::vector<Dimension> dimensions = list_table_dimensions(rows);
  std::erase_if(dimensions,
                [&](const Dimension& dimension) { return !has_differing_values(rows, dimension); });
  return dimensions;
}

std::string get_dimension_key(const Dimension& dimension) {
  const std::string key(get_field_info(dimension.field).key);
  return dimension.name.empty() ? key : key + '.' + dimension.name;
}

std::string get_dimension_heading(const Dimension& dimension) {
  return dimension.name.empty() ? std::string(get_field_info(dimension.field).heading)
                                : get_dimension_key(dimension);
}

std::string summarize_values(const ValueSet& values) {
  constexpr size_t max_listed_count = 3;
  std::vector<std::string> listed;
  std::ranges::remove_copy(values, std::back_inserter(listed), std::string());
  const size_t count = listed.size();
  if (count <= max_listed_count) return fmt::format("{}", fmt::join(listed, ", "));
  listed.resize(max_listed_count);
  return fmt::format("{} and {} more", fmt::join(listed, ", "), count - max_listed_count);
}

std::string format_dimension_value(const Conditions& conditions, const Dimension& dimension) {
  return dimension == Dimension{Field::tuning} ? format_assignments(conditions.tuning)
                                               : conditions.get_value(dimension);
}

RunTableBuilder::RunTableBuilder(std::string key, std::string title, std::vector<Column> columns)
    : table_{std::move(key), std::move(title), std::move(columns)} {}

void RunTableBuilder::add_row(const RowIdentity& identity, std::vector<Json> cells) {
  identities_.push_back(identity);
  table_.rows.push_back(std::move(cells));
}

Table RunTableBuilder::build(Dimensions dimensions) && {
  const FieldInfo& type = get_field_info(Field::device_type);
  table_.columns.insert(table_.columns.begin(),
                        {{"benchmark", "Benchmark"},
                         {"class", "Class"},
                         {"problem", "Problem"},
                         {std::string(type.key), std::string(type.heading)}});

  const std::vector<Dimension> differing = find_differing_dimensions(identities_);
  std::vector<Dimension> trailing =
      dimensions == Dimensions::differing ? differing : list_table_dimensions(identities_);
  std::erase(trailing, Dimension{Field::device_type});
  for (const Dimension& dimension : trailing) {
    const bool is_device =
        dimension.field == Field::device_name || dimension.field == Field::driver;
    const bool is_visible = std::ranges::count(differing, dimension) != 0 ||
                            (is_device && dimensions == Dimensions::all_and_visible_device);
    table_.columns.push_back({get_dimension_key(dimension), get_dimension_heading(dimension),
                              is_count(dimension.field) ? "{:.0f}" : "", !is_visible});
  }

  for (size_t index = 0; index < identities_.size(); ++index) {
    const Workload& workload = *identities_[index].workload;
    const Conditions& conditions = *identities_[index].conditions;
    std::vector<Json>& cells = table_.rows[index];
    cells.reserve(table_.columns.size());
    cells.insert(cells.begin(), {Json(workload.benchmark), Json(workload.class_name),
                                 Json(workload.problem), Json(conditions[Field::device_type])});
    for (const Dimension& dimension : trailing)
      cells.push_back(make_dimension_cell(conditions, dimension));
  }
  return std::move(table_);
}

}  // namespace npb
