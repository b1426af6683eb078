#include "common/report/junit.hpp"

#include <set>

namespace npb {
namespace {

std::string get_cell_text(const Table& table, size_t row, std::string_view key) {
  const auto column = std::ranges::find(table.columns, key, &Column::key);
  const Json& cell = table.rows.at(row).at(column - table.columns.begin());
  return cell.is_string() ? cell.get<std::string>() : cell.is_null() ? "" : cell.dump();
}

/// A CI system follows a test by its name, so that has only the dimensions that tell the runs of
/// one workload and device type apart: not the driver or the commit under test.
std::vector<std::string> make_test_names(const Table& runs) {
  std::vector<std::string> names(runs.rows.size());
  for (size_t row = 0; row < names.size(); ++row) {
    std::vector<std::string> words{
        get_cell_text(runs, row, "benchmark") + '.' + get_cell_text(runs, row, "class"),
        get_cell_text(runs, row, "problem"), get_cell_text(runs, row, "type")};
    std::erase(words, "");
    names[row] = fmt::format("{}", fmt::join(words, " "));
  }
  std::vector<std::string> keys{"host", "device_id"};
  const auto first_dimension =
      std::ranges::find(runs.columns, get_field_info(Field::device_name).key, &Column::key);
  std::transform(first_dimension, runs.columns.end(), std::back_inserter(keys),
                 std::mem_fn(&Column::key));
  for (const std::string& key : keys) {
    std::map<std::string, std::set<std::string>> values_by_name;
    for (size_t row = 0; row < names.size(); ++row)
      values_by_name[names[row]].insert(get_cell_text(runs, row, key));
    for (size_t row = 0; row < names.size(); ++row) {
      if (values_by_name.at(names[row]).size() > 1)
        names[row] += fmt::format(" {}={}", key, get_cell_text(runs, row, key));
    }
  }
  return names;
}

}  // namespace

std::string format_junit(const Comparison& comparison, const Table& runs) {
  const std::vector<std::string> names = make_test_names(runs);
  std::string cases;
  size_t failure_count = 0;
  double total_seconds = 0;
  for (size_t row = 0; row < names.size(); ++row) {
    const PairResult& result = comparison.results.at(row);
    const auto get_text = [&](std::string_view key) {
      return escape_html(get_cell_text(runs, row, key));
    };
    const double seconds = result.candidate_seconds.value_or(0);
    total_seconds += seconds;
    cases += fmt::format(R"(    <testcase classname="npb.{}" name="{}" time="{:.6f}">)",
                         get_text("benchmark"), escape_html(names[row]), seconds);
    if (!result.passes()) {
      ++failure_count;
      cases += fmt::format(
          "<failure type=\"{0}\" message=\"{0}: {1}\">Host: {2}\nDevice: {3} {4}\nBase: {5}\nNew: "
          "{6}</failure>",
          to_string(result.verdict), get_text("detail"), get_text("host"), get_text("device_id"),
          get_text("device"), get_text("base_file"), get_text("new_file"));
    } else if (result.times) {
      cases += fmt::format("<system-out>{}: speed-up {:.2f}x</system-out>",
                           to_string(result.verdict), 1 / result.times->ratio);
    }
    cases += "</testcase>\n";
  }
  const std::string totals =
      fmt::format(R"(name="npb compare" tests="{}" failures="{}" errors="0" time="{:.6f}")",
                  names.size(), failure_count, total_seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
      "</testsuite>\n</testsuites>\n",
      totals, cases);
}

}  // namespace npb
