#include "common/report/record.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "common/support/strings.hpp"

namespace npb {

static_assert(field_infos.size() == static_cast<size_t>(Field::tag) + 1 &&
              std::ranges::is_sorted(field_infos, {}, &FieldInfo::field));

const std::string& Conditions::get_value(const Dimension& dimension) const {
  static const std::string unknown;
  if (dimension.field < Field::tuning) return (*this)[dimension.field];
  const auto& values = dimension.field == Field::tuning ? tuning : tags;
  const auto entry = values.find(dimension.name);
  return entry == values.end() ? unknown : entry->second;
}

bool is_passing_status(const std::string& status, const std::string& class_name) {
  return status == "successful" || (class_name == "U" && status == "not performed");
}

std::string format_printed_seconds(double seconds) { return fmt::format("{:.6f}", seconds); }

std::string describe_workload(const Workload& workload) {
  std::string text = workload.benchmark;
  if (!workload.class_name.empty()) text += " class " + workload.class_name;
  return workload.problem.empty() ? text : fmt::format("{} ({})", text, workload.problem);
}

std::string describe_class(const Workload& workload) {
  return trim(workload.class_name + ' ' + workload.problem);
}

size_t get_class_rank(const Workload& workload) {
  return std::string_view("SWABCDEFU").find(workload.class_name);
}

std::string format_assignments(const std::map<std::string, std::string>& values) {
  std::string text;
  for (const auto& [name, value] : values)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

}  // namespace npb
