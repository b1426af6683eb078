// Every tunable is described, reaches stored tuning files under its former name, and leaves the
// results unchanged.

#include <regex>

#include "common/core/runner.hpp"
#include "common/core/tuning_database.hpp"
#include "common/report/tunable_table.hpp"
#include "common/support/file.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/support.hpp"
#include "tools/registry.hpp"

namespace npb::test {
namespace {

TEST(TunableReference, IsUpToDate) {
  EXPECT_EQ(read_file(NPB_SOURCE_DIR "/docs/tunables.md"), format_tunable_reference(get_registry()))
      << "run: npb list --tunables >docs/tunables.md";
}

TEST(TunableReference, IsShownByTheExecutable) {
  const std::string text =
      run_shell_command("npb-ft F cpu --problem nz=1 --problem ny=1 --set radix=4 --list-tunables")
          .out;
  EXPECT_TRUE(std::regex_search(text, std::regex(R"(\nradix +4 +8  4 8 16 +[A-Z].*\.\n)"))) << text;
}

TEST(TunableMigration, AppliesEveryNameOfTheFirstRelease) {
  // The entries have a value for every tunable that release 0.1.0 had.
  const Json stored =
      Json::parse(read_file(NPB_SOURCE_DIR "/tests/stored/tuning-1-all-names.json").value());
  for (const Json& entry : stored["entries"]) {
    const BenchmarkDescriptor& descriptor = **std::ranges::find(
        get_registry(), entry["benchmark"].get<std::string>(), &BenchmarkDescriptor::name);
    SCOPED_TRACE(entry.dump());
    const Options options =
        parse_arguments(descriptor, "A --variant " + entry["variant"].get<std::string>());
    RunSettings settings = options.job.run;
    settings.tuned_values = entry["values"];
    const BenchmarkInstance instance(descriptor, resolve_problem(descriptor, options),
                                     clu::make_model_device(clu::DeviceModel::cpu_16_cores),
                                     settings);
    EXPECT_EQ(instance.tuning.find_unused_tuned_names(), std::vector<std::string>{});
    for (const Tunable& tunable : instance.tuning.get_tunables()) {
      const std::string_view name =
          tunable.info.former_name.empty() ? tunable.info.name : tunable.info.former_name;
      EXPECT_EQ(tunable.value, entry["values"].value(std::string(name), tunable.value)) << name;
      EXPECT_TRUE(tunable.info.description.ends_with('.')) << name;
    }
  }
}

TEST(TunableMigration, ReportsAStoredNameThatIsUnknown) {
  const Problem problem = resolve_problem(lu::get_descriptor(), {});
  TuningDatabase database(get_default_device());
  database.save_tuned_values({"LU", Variant::cpu, problem}, {{"ahead", 2}, {"depth", 2}});
  const ProcessResult process = run_shell_command("npb-lu --variant cpu --json -");
  std::filesystem::remove(database.get_path());
  EXPECT_EQ(Json::parse(process.out)["tuning"]["tile_depth"], 2);
  EXPECT_EQ(
      process.err,
      fmt::format("Note: this run has no tunable named ahead, so the value in {} was ignored.\n",
                  database.get_path().string()));
  expect_error_exit("npb-lu --set depth=2", 2, "'depth' is now named 'tile_depth'");
}

using SlowTunables = BenchmarkVariantTest;
INSTANTIATE_FOR_EACH_BENCHMARK_VARIANT(SlowTunables);

TEST_P(SlowTunables, GiveTheSameResultsAtTheirSmallestAndLargestValues) {
  const BenchmarkDescriptor& descriptor = *get_test_case().descriptor;
  const Options options =
      parse_arguments(descriptor, get_test_case().uneven_split_arguments + get_variant_option());
  const auto run_with = [&](const TunedValues& values) {
    RunSettings settings = options.job.run;
    settings.tuned_values = values;
    return run_benchmark(descriptor, resolve_problem(descriptor, options), get_default_device(),
                         settings, Progress("", false));
  };
  // Other tests compile the same programs for this run.
  const Json expected = run_and_parse_report(descriptor.get_executable_name() + " --variant cpu " +
                                             get_test_case().uneven_split_arguments)["results"];

  // A tuned value selects the nearest allowed candidate. The generic GPU has further tunables.
  std::vector<std::string> names =
      create_instance(descriptor, get_variant_option(),
                      clu::make_model_device(clu::DeviceModel::generic_gpu))
          ->tuning.get_names();
  std::ranges::copy(create_instance(descriptor, get_variant_option())->tuning.get_names(),
                    std::back_inserter(names));
  for (const size_t target : {size_t{0}, pow2(30)}) {
    TunedValues values;
    for (const std::string& name : names) values[name] = target;
    Report report = run_with(values);
    // One value may enable a further tunable, as persistent_kernel=0 does in LU.
    const size_t known_count = values.size();
    for (const Tunable& tunable : report.tuning) values[tunable.get_name()] = target;
    if (values.size() > known_count) report = run_with(values);
    SCOPED_TRACE(make_tuning_json(report.tuning).dump());
    for (const Tunable& tunable : report.tuning)
      EXPECT_EQ(tunable.value,
                target == 0 ? tunable.candidates.front() : tunable.candidates.back());
    EXPECT_NE(report.status, VerificationStatus::unsuccessful);
    expect_same_results(report.verification.results, expected);
  }
}

}  // namespace
}  // namespace npb::test
