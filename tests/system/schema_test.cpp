#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

TEST(Schema, RejectsAMissingKeyAndARateForAWrongResult) {
  Json report = run_and_parse_report("npb-is");
  report["verification"]["status"] = "unsuccessful";
  EXPECT_FALSE(matches_report_schema(report));
  report["mops"] = nullptr;
  EXPECT_TRUE(matches_report_schema(report));
  report.erase("samples");
  EXPECT_FALSE(matches_report_schema(report));
}

TEST(Schema, MatchesEveryPublishedReport) {
  size_t reports = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(NPB_SOURCE_DIR "/results")) {
    if (entry.path().extension() != ".json") continue;
    // A file has one report, or an array with that of each process.
    const Json contents = Json::parse(read_file(entry).value());
    for (const Json& report : contents.is_array() ? contents : Json::array({contents})) {
      EXPECT_TRUE(matches_report_schema(report)) << entry;
      ++reports;
    }
  }
  EXPECT_GT(reports, 0);
}

}  // namespace
}  // namespace npb::test
