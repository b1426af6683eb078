// The text output of NPB implementations. The logs here are synthetic.

#include "common/report/log_reader.hpp"

#include <random>
#include <regex>

#include "common/report/json_reader.hpp"
#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

std::vector<Record> parse_log_text(const std::string& text) {
  static const Catalog catalog(get_registry());
  return parse_log(text, "job.log", catalog);
}

std::string make_block(const std::string& heading, const std::string& class_name,
                       const std::string& size, const std::string& further_rows = "",
                       const std::string& seconds = "2.00") {
  return fmt::format(
      " {} Benchmark Completed.\n Class           = {:>24}\n Size            = {:>24}\n"
      " Time in seconds = {:>24}\n{} Verification    =               SUCCESSFUL\n",
      heading, class_name, size, seconds, further_rows);
}

/// Puts make_prefix() before each line.
std::string add_prefixes(const std::string& text, const std::function<std::string()>& make_prefix) {
  std::istringstream lines(text);
  std::string prefixed;
  for (std::string line; std::getline(lines, line);) prefixed += make_prefix() + line + '\n';
  return prefixed;
}

std::string describe_records(const std::string& text) {
  std::vector<std::string> descriptions;
  for (const Record& record : parse_log_text(text)) {
    descriptions.push_back(fmt::format(
        "{}: {}", describe_workload(record.workload),
        record.has_failed() ? record.status : fmt::format("{:g} s", record.processes[0][0])));
  }
  return fmt::format("{}", fmt::join(descriptions, "; "));
}

TEST(LogReader, IgnoresColorCodes) {
  const std::string block = make_block("EP", "S", "33554432.");
  for (const char* pattern : {"SUCCESSFUL", ".+", "\\S+"}) {
    const std::string colored =
        std::regex_replace(block, std::regex(pattern), "\033[1;32m$&\033[0m\033[K");
    EXPECT_EQ(describe_records(colored + "\033["), "EP class S: 2 s") << pattern;
  }
}

TEST(LogReader, IdentifiesTheWorkloadByItsPrintedSize) {
  for (const auto& [block, expected] : std::vector<std::pair<std::string, std::string>>{
           {make_block("EP", "S", "33554432."), "EP class S: 2 s"},
           {make_block("EP", "S", "25"), "EP class S: 2 s"},
           {make_block("EP", "D", "***********"), "EP class D: 2 s"},
           {make_block("SP", "A", "64"), "SP class A: 2 s"},
           {make_block("SP", "B", "64x 64x 64"), "SP class A: 2 s"},
           {make_block("SP", "U", "64x 64x 64"), "SP class U (size=64x64x64): 2 s"},
           {make_block("SP", "A", "64x 64x 64", " Iterations = 7\n"),
            "SP class A (size=64x64x64 iterations=7): 2 s"},
           {make_block("DT_BH.S", "S", "1728"), "DT_BH class S (size=1728): 2 s"},
           {make_block("UA", "S", "4"), "UA class S: 2 s"}}) {
    EXPECT_EQ(describe_records(block), expected);
  }
}

TEST(LogReader, ReadsTimesAsProgramsPrintThem) {
  for (const char* seconds : {"1234.5", "1,234.5", "1234,5", "0.12345D+04", "1234.5 s"})
    EXPECT_EQ(describe_records(make_block("CG", "A", "14000", "", seconds)),
              "CG class A: 1234.5 s");
  for (const char* seconds : {"0.00", "NaN", "********", "-3.00"}) {
    EXPECT_EQ(describe_records(make_block("CG", "A", "14000", "", seconds)),
              fmt::format("CG class A: invalid time of '{}' seconds", seconds));
  }
}

TEST(LogReader, FindsRunsThatDidNotFinish) {
  const auto make_banner = [](const std::string& name) {
    return " NAS Parallel Benchmarks (NPB3.4-OMP) - " + name + " Benchmark\n";
  };
  const std::string block = make_block("CG", "A", "14000");
  EXPECT_EQ(
      describe_records(make_banner("CG") + " Size: 75000\nKilled\n" + make_banner("CG") + block),
      "CG class B: did not finish (line 1); CG class A: 2 s");
  EXPECT_EQ(describe_records(make_banner("CG") + make_banner("DT") + block +
                             make_block("DT_SH.S", "S", "")),
            "CG class A: 2 s; DT_SH class S: 2 s");
  EXPECT_EQ(describe_records(block.substr(0, block.find(" Time"))),
            "CG class A: did not finish (line 1)");
  EXPECT_EQ(describe_records(
                " NAS Parallel Benchmarks Java version (NPB3_0_JAV)\n Serial Version MG.W\n"),
            "MG class W: did not finish (line 2)");
  EXPECT_EQ(describe_records("npb-lu: crashed, probably inside the OpenCL driver\n"),
            "LU: did not finish (line 1)");
  EXPECT_EQ(describe_records("printf(\" NAS Parallel Benchmarks 3.4 -- IS Benchmark\\n\");\n"
                             "write(*, ' IS Benchmark Completed.')\n"),
            "");
}

TEST(LogReader, ReadsTheConditionsOfARunAndOfNoOther) {
  const std::vector<Record> records = parse_log_text(
      " NAS Parallel Benchmarks (NPB3.3-MZ-MPI) - BT-MZ MPI+OpenMP Benchmark\n" +
      make_block("BT-MZ", "B", "",
                 " Total processes = 4\n Total threads = 8\n Avail threads = 64\n") +
      " Version = 3.3.1\n CUDA version = 12\n    MPIF77 = mpif77\n    FLINKFLAGS = -s\n    FFLAGS "
      "= -O3 -march=native\n" +
      " NAS Parallel Benchmarks 3.4 -- BT Benchmark\n BTIO -- FULL MPI-IO write interval: 5\n" +
      make_block("BT", "A", "") + "next run: threads = 2\ndevice = gpu1\n");
  ASSERT_EQ(records.size(), 2);
  const Conditions& conditions = records[0].conditions;
  EXPECT_EQ(conditions[Field::implementation], "NPB-MZ-MPI");
  EXPECT_EQ(conditions[Field::version], "3.3.1");
  EXPECT_EQ(conditions[Field::processes], "4");
  EXPECT_EQ(conditions[Field::threads], "8");
  EXPECT_EQ(conditions[Field::compiler], "mpif77");
  EXPECT_EQ(conditions[Field::compiler_flags], "-O3 -march=native");
  EXPECT_EQ(records[1].workload.benchmark, "BT-IO");
  EXPECT_EQ(records[1].conditions[Field::threads], "");
  EXPECT_EQ(records[1].conditions[Field::device_name], "");
}

TEST(LogReader, SeparatesInterleavedRanks) {
  std::istringstream first(make_block("CG", "A", "14000"));
  std::istringstream second(make_block("CG", "B", "75000", "", "9.00"));
  std::string text;
  int second_count = 0;
  for (std::string a, b; std::getline(first, a) && std::getline(second, b); ++second_count)
    text += fmt::format("12:00:{0:02} 0: {1}\n12:00:{0:02} 1: {2}\n", second_count, a, b);
  EXPECT_EQ(describe_records(text), "CG class A: 2 s; CG class B: 9 s");
}

TEST(LogReader, RecoversOurOwnRecordsUnderAnyPrefix) {
  const ProcessResult process = run_shell_command(
      "npb-ft --problem nx=16 --problem iterations=2 --weights 1,3 --tag 'a b=c=d' --json "
      "/dev/stdout");
  int line_count = 0;
  for (const auto& make_prefix : std::vector<std::function<std::string()>>{
           [] { return ""; }, [] { return "[1,0]<stdout>:"; }, [] { return "rank=0 | "; },
           [&] { return fmt::format("2027-01-08T10:00:00.{:06}Z ", ++line_count); }}) {
    const std::vector<Record> records = parse_log_text(
        std::regex_replace(add_prefixes(process.out, make_prefix), std::regex("\n"), "\r\n"));
    ASSERT_EQ(records.size(), 2) << make_prefix();
    const Record& text = records[0];
    const Record& json = records[1];
    EXPECT_EQ(text.workload, json.workload);
    EXPECT_EQ(text.conditions.fields, json.conditions.fields);
    EXPECT_EQ(text.conditions, json.conditions);
    const std::vector<Check> checks = compare_results(text.results, json.results, {1e-12, {}});
    EXPECT_EQ(std::ranges::count_if(checks, &Check::passed), 2) << make_prefix();
  }
}

TEST(LogReader, IgnoresMessagesWithinAReportAndAcceptsAnyLineEnd) {
  std::string text = run_shell_command("npb-is; npb-is --json -").out;
  text.insert(text.find("  \"class\""), "WARNING: a driver's message\n");
  std::ranges::replace(text, '\n', '\r');
  const std::vector<Record> records = parse_log_text(text);
  EXPECT_EQ(records.size(), 2);
  EXPECT_TRUE(std::ranges::none_of(records, &Record::has_failed));
}

TEST(LogReader, NeverPassesATruncatedBlockAndSurvivesAnyCorruption) {
  const std::string log = " NAS Parallel Benchmarks 3.4 -- CG Benchmark\n Size: 14000 (class A)\n" +
                          make_block("CG", "A", "14000");
  for (size_t length = log.find('\n'); length + 1 < log.size(); ++length) {
    const std::vector<Record> records = parse_log_text(log.substr(0, length));
    ASSERT_TRUE(records.size() == 1 && records[0].has_failed()) << length;
  }
  std::mt19937 random(5);
  const std::string original = log + run_shell_command("npb-is").out;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string text = original;
    for (int edit = 0; edit < 10; ++edit)
      text.replace(random() % text.size(), random() % 20, 1, original[random() % original.size()]);
    for (const Record& record : parse_log_text(text))
      ASSERT_TRUE(record.has_failed() || record.processes[0][0] > 0) << text;
  }
}

}  // namespace
}  // namespace npb::test
