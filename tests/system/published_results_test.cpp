// The figures in the README and the manual must follow from the files in `results`.

#include "common/support/file.hpp"
#include "tests/support/support.hpp"

namespace npb::test {
namespace {

std::string report_published_results(const std::string& format) {
  const ProcessResult process = run_shell_command(fmt::format(
      "cd {} && npb report results --peers --format {}", shell_quote(NPB_SOURCE_DIR), format));
  EXPECT_EQ(process.status, 0);
  EXPECT_EQ(process.err, "");
  return process.out;
}

std::string read_source_file(const std::string& path) {
  return read_file(std::filesystem::path(NPB_SOURCE_DIR) / path).value();
}

/// What follows `start` on the first line of `text` that begins with it.
std::string find_line_remainder(const std::string& text, const std::string& start) {
  for (const std::string& line : split(text, "\n")) {
    if (line.starts_with(start)) return line.substr(start.size());
  }
  throw std::runtime_error("no line starts with " + start);
}

TEST(PublishedResults, GiveTheTablesAndTheChartOfTheManual) {
  EXPECT_TRUE(read_source_file("docs/results.md").ends_with(report_published_results("markdown")));
  EXPECT_EQ(read_source_file("docs/speed.svg"), report_published_results("svg"));
}

TEST(PublishedResults, GiveTheFiguresOfTheReadme) {
  const std::string readme = read_source_file("README.md");
  const std::string seconds = report_published_results("markdown --table seconds");
  const std::string speedups = report_published_results("markdown --table speedups");
  const std::string h100_row = "| NVIDIA H100 80GB HBM3, tuning.vendor_features 1 | C |";
  EXPECT_EQ(find_line_remainder(readme, "| H100, class C, seconds |"),
            find_line_remainder(seconds, h100_row) + " |");
  EXPECT_EQ(find_line_remainder(readme, "| H100, class C, speedup |"),
            find_line_remainder(speedups, h100_row));
  EXPECT_EQ(find_line_remainder(readme, "| 16 Xeon cores, class B, speedup |"),
            find_line_remainder(speedups, "| cpu-skylake-avx512-Intel(R) Xeon(R) Processor | B |"));
  EXPECT_EQ(find_line_remainder(readme, "| Two EPYC cores, class A, speedup |"),
            find_line_remainder(speedups, "| pthread-haswell-AMD EPYC | A |"));
}

TEST(PublishedResults, GiveEachPeerAsManySamplesAsOurs) {
  for (const auto& [machine, device_type] :
       {std::pair{"h100", "gpu"}, {"xeon-16-cores", "cpu"}, {"epyc-2-cores", "cpu"}}) {
    const std::filesystem::path directory =
        std::filesystem::path(NPB_SOURCE_DIR) / "results" / machine;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(directory / "peers")) {
      if (!entry.is_regular_file()) continue;
      const std::string report_name =
          fmt::format("{}.{}.json", entry.path().stem().string(), device_type);
      // An array has a report for each process, with one sample each.
      const Json ours = Json::parse(read_file(directory / report_name).value());
      const size_t sample_count = ours.is_array() ? ours.size() : ours["samples"].size();
      const auto verified_block_count = std::ranges::count_if(
          split(read_file(entry.path()).value(), "\n"),
          [](const std::string& line) { return line.ends_with(" SUCCESSFUL"); });
      EXPECT_EQ(verified_block_count, sample_count) << entry.path();
    }
  }
}

}  // namespace
}  // namespace npb::test
