// The rows of `npb report --by`, scaling curves, series names and escaping.

#include "common/report/alignment.hpp"

#include <random>

#include "common/report/markup.hpp"
#include "common/report/pivot.hpp"
#include "common/report/scaling.hpp"
#include "common/report/series.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

using FieldValues = std::map<Field, std::string>;

Run make_aligned_run(const FieldValues& fields, double seconds = 1,
                     const std::map<std::string, std::string>& tags = {},
                     const std::string& benchmark = "FT") {
  Record record;
  record.workload = {benchmark, "A", ""};
  for (const auto& [field, value] : fields) record.conditions[field] = value;
  record.conditions.tags = tags;
  record.status = seconds > 0 ? "successful" : "unsuccessful";
  if (seconds > 0) record.processes = {{seconds}};
  return Run({record});
}

/// The number of runs in each row: "2 2 1".
std::string list_row_sizes(const std::vector<Run>& runs, const std::string& key) {
  std::string text;
  for (const AlignedRow& row : make_pivot(runs, {key, {}}).alignment.rows)
    text += fmt::format("{} ", row.cells.size());
  return trim(text);
}

/// Distinct conditions, with some values missing and some runs failed.
std::vector<Run> make_random_aligned_runs(unsigned seed) {
  std::mt19937 random(seed);
  const auto choose_value = [&] { return std::array{"", "1", "2", "1 + 2"}.at(random() % 4); };
  std::vector<Run> runs;
  for (const char* benchmark : {"EP", "FT"}) {
    std::set<std::pair<FieldValues, bool>> identities;
    for (size_t count = 1 + random() % 12; count > 0; --count) {
      FieldValues fields;
      for (const Field field : {Field::device_name, Field::host, Field::driver, Field::parts})
        fields[field] = choose_value();
      identities.emplace(fields, random() % 8 == 0);
    }
    for (const auto& [fields, has_failed] : identities)
      runs.push_back(make_aligned_run(fields, has_failed ? 0 : 1, {}, benchmark));
  }
  return runs;
}

TEST(RunAlignment, KeepsAHistoryOnEphemeralHostsInOneRowDespiteARetry) {
  std::vector<npb::Run> runs;
  for (const auto& [host, commit] :
       std::map<std::string, std::string>{{"a", "1"}, {"b", "2"}, {"c", "2"}, {"d", "3"}})
    runs.push_back(
        make_aligned_run({{Field::host, host}}, commit == "3" ? 2 : 1, {{"commit", commit}}));
  EXPECT_EQ(list_row_sizes(runs, "tag.commit"), "3 1");
  const Pivot pivot = make_pivot(runs, {"tag.commit", {}});
  EXPECT_EQ(pivot.alignment.rows[0].conditions[Field::host], "(run 1)");
  EXPECT_EQ(pivot.alignment.rows[1].conditions[Field::host], "c");

  // A host that has run two commits is a row of its own.
  runs.push_back(make_aligned_run({{Field::host, "c"}}, 2, {{"commit", "3"}}));
  EXPECT_EQ(list_row_sizes(runs, "tag.commit"), "1 1 2 1");
}

TEST(RunAlignment, PutsEveryRunInExactlyOneCellOfItsColumn) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    const std::vector<npb::Run> runs = make_random_aligned_runs(seed);
    for (const char* key : {"device", "host", "parts"}) {
      const Pivot pivot = make_pivot(runs, {key, {}});
      std::multiset<const npb::Run*> found;
      for (const AlignedRow& row : pivot.alignment.rows) {
        for (const ColumnRun& cell : row.cells) {
          found.insert(row.find_run(cell.column));
          const std::string& value = cell.run->get_conditions().get_value(pivot.dimension);
          EXPECT_EQ(pivot.columns[cell.column].value, value.empty() ? "(none)" : value) << seed;
          EXPECT_EQ(cell.run->get_workload(), row.get_workload()) << seed;
        }
      }
      for (const npb::Run& run : runs) EXPECT_EQ(found.count(&run), 1) << seed << ' ' << key;
    }
  }
}

TEST(RunAlignment, SplitsOnlyByIndependentDimensions) {
  std::vector<npb::Run> runs;
  for (const std::string device : {"a", "b"}) {
    for (const std::string mode : {"x", "y"}) {
      runs.push_back(make_aligned_run({{Field::device_name, device},
                                       {Field::host, "host-" + device},
                                       {Field::driver, device + mode}},
                                      1, {{"mode", mode}}));
    }
  }
  EXPECT_EQ(list_row_sizes(runs, "device"), "2 2");
  EXPECT_EQ(list_row_sizes(runs, "tag.mode"), "2 2");
  EXPECT_EQ(make_pivot(runs, {"device", {}}).alignment.dependent_dimensions,
            (std::set<Dimension>{{Field::driver}, {Field::host}}));

  // The mode does not follow the device merely because EP lacks two runs.
  runs.push_back(make_aligned_run({{Field::device_name, "a"}}, 1, {{"mode", "x"}}, "EP"));
  runs.push_back(make_aligned_run({{Field::device_name, "b"}}, 1, {{"mode", "y"}}, "EP"));
  EXPECT_EQ(list_row_sizes(runs, "device"), "2 2 1 1");
}

TEST(RunAlignment, KeepsAFailedRunBesideAValidOneOfTheSameColumn) {
  EXPECT_EQ(list_row_sizes(
                {make_aligned_run({{Field::host, "a"}}), make_aligned_run({{Field::host, "b"}}),
                 make_aligned_run({{Field::host, "b"}}, 0)},
                "host"),
            "2 1");
}

TEST(ScalingCurves, FollowGrowingListsOfHostsAndSeparateRanksFromParts) {
  const auto make_run = [](const char* processes, const char* parts, const char* host,
                           double seconds) {
    return make_aligned_run(
        {{Field::processes, processes}, {Field::parts, parts}, {Field::host, host}}, seconds);
  };
  const std::vector<npb::Run> runs{make_run("1", "1", "a", 8), make_run("1", "2", "a", 8),
                                   make_run("2", "2", "a + b", 4),
                                   make_run("4", "4", "a + b + c", 4)};
  const std::vector<ScalingCurve> curves = find_scaling_curves(runs);
  ASSERT_EQ(curves.size(), 2);
  EXPECT_EQ(curves[0].points.back().speedup, 1);
  ASSERT_EQ(curves[1].points.size(), 3);
  EXPECT_EQ(curves[1].points[1].efficiency, 1);
  EXPECT_EQ(curves[1].points[2].speedup, 2);
  EXPECT_EQ(curves[1].points[2].efficiency, 0.5);
}

TEST(ScalingCurves, NeverJoinDifferentDevices) {
  EXPECT_TRUE(
      find_scaling_curves({make_aligned_run({{Field::device_name, "a"}, {Field::parts, "1"}}),
                           make_aligned_run({{Field::device_name, "b"}, {Field::parts, "2"}})})
          .empty());
}

TEST(SeriesNames, TellTheRunsOfAWorkloadApart) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    const std::vector<npb::Run> runs = make_random_aligned_runs(seed);
    std::vector<RowIdentity> rows;
    for (const npb::Run& run : runs) {
      if (!run.has_failed()) rows.push_back({&run.get_workload(), &run.get_conditions()});
    }
    const SeriesIndex index(rows);
    std::set<std::tuple<Workload, std::string, std::string>> labels;
    for (size_t row = 0; row < rows.size(); ++row) {
      labels.emplace(*rows[row].workload, index.get_names().at(index.get_series(row)),
                     index.get_detail(row));
    }
    EXPECT_EQ(labels.size(), rows.size()) << seed;
    EXPECT_LE(index.get_names().size(), 12) << seed;
  }
}

TEST(MarkupText, EscapesForXml) {
  EXPECT_EQ(escape_html("<é\n\x01\xFF\xEF\xBF\xBF\xED\xA0'").substr(0, 12), "&#60;é&#10;");
  for (const char* text : {"\x01", "\xFF", "\xEF\xBF\xBE", "\xEF\xBF\xBF", "\xE4\xB8"})
    EXPECT_EQ(escape_html(text), "\uFFFD");
}

TEST(MarkupText, EscapesForLatex) {
  EXPECT_EQ(escape_latex("[a_b] 5% \\x{} --é中"),
            R"({[}a\_b] 5\% \textbackslash{}x\{\} -{}-é{[U+4E2D]})");
}

TEST(MarkupText, EscapesForMarkdown) {
  const Document document{.tables = {}, .footer = {"_a_ __b__ ~~c~~ $d$ solve_x"}};
  EXPECT_EQ(trim(render(document, Format::markdown)), R"(\_a\_ \_\_b\_\_ \~\~c\~\~ \$d\$ solve_x)");
}

TEST(MarkupText, SeparatesThousands) {
  EXPECT_EQ(separate_thousands("-1234567.123456"), "-1,234,567.123456");
  EXPECT_EQ(separate_thousands("123456%"), "123,456%");
  EXPECT_EQ(separate_thousands("failed"), "failed");
}

}  // namespace
}  // namespace npb::test
