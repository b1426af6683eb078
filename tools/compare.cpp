#include <future>

#include "common/report/documents.hpp"
#include "common/report/fleet.hpp"
#include "common/report/junit.hpp"
#include "tools/commands.hpp"
#include "tools/output.hpp"
#include "tools/registry.hpp"

namespace npb::tools {
namespace {

struct CompareOptions {
  std::vector<std::string> paths;
  bool is_fleet = false;
  bool keeps_common_runs = false;
  double threshold_percent = 5;
  Output output;
};

ExitStatus write_comparison(const Comparison& comparison, const Output& output,
                            const Catalog& catalog) {
  Document document = make_comparison_document(comparison);
  if (output.get_format() == Format::junit) {
    output.write(format_junit(comparison, document.tables.front()));
    for (const std::string& line : document.footer)
      std::cerr << remove_control_characters(line) << '\n';
    return comparison.get_exit_status();
  }
  if (comparison.is_fleet) {
    // Only programs also get the table with a row for each run.
    document.tables.resize(output.get_format() == Format::json ? 1 : 0);
    document.tables.insert(document.tables.begin(), make_fleet_matrix(comparison, catalog));
    document.summary.erase("geometric_mean");
  }
  output.write(std::move(document));
  return comparison.get_exit_status();
}

ExitStatus compare_two_sides(CompareOptions& options, const Catalog& catalog) {
  if (options.paths.size() != 2) {
    throw Error(ExitStatus::bad_input,
                "compare takes the two paths BASE and NEW, or --fleet and any number; see npb "
                "compare --help");
  }
  auto loading_base =
      std::async(std::launch::async, [&] { return load_runs({options.paths[0]}, catalog); });
  const LoadedRuns candidate = load_runs({options.paths[1]}, catalog);
  const LoadedRuns base = loading_base.get();
  options.output.register_inputs(base);
  options.output.register_inputs(candidate);
  Comparison comparison =
      compare_runs(base.runs, candidate.runs, options.threshold_percent / 100, catalog);
  if (options.keeps_common_runs) keep_common_runs(comparison);
  return write_comparison(comparison, options.output, catalog);
}

ExitStatus execute_compare(CompareOptions& options) {
  if (!std::isfinite(options.threshold_percent) || options.threshold_percent < 0)
    throw Error(ExitStatus::bad_input, "--threshold must be a percentage of 0 or more");
  std::ignore = options.output.get_format();
  const Catalog catalog(get_registry());
  if (!options.is_fleet) return compare_two_sides(options, catalog);
  const LoadedRuns fleet = load_runs(options.paths, catalog);
  options.output.register_inputs(fleet);
  return write_comparison(compare_fleet(fleet.runs, options.threshold_percent / 100, catalog),
                          options.output, catalog);
}

}  // namespace

void add_compare_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<CompareOptions>();
  CLI::App& command = *app.add_subcommand(
      "compare",
      "Compare NEW with BASE, or each device of a fleet with its peers. The exit status is 1 for a "
      "regression, and 6 if the times are inconclusive.");
  command
      .add_option("PATH", options->paths,
                  "BASE and then NEW, or with --fleet any number of paths. Each is a report, a log "
                  "of any NPB implementation, or a directory of these.")
      ->required();
  CLI::Option* fleet_flag = command.add_flag(
      "--fleet", options->is_fleet,
      "Compare each host and device with the median of its peers, and name the outliers.");
  command
      .add_flag("--common", options->keeps_common_runs,
                "Compare only the runs that both sides have.")
      ->excludes(fleet_flag);
  command
      .add_option("--threshold", options->threshold_percent,
                  "Fail a slowdown of more than this. The default is 5.")
      ->type_name("PERCENT");
  options->output.add_options(command, {Format::junit, Format::latex});
  command.footer(
      "Examples:\n  npb compare old-driver new-driver --output results.xml\n  npb compare --fleet "
      "nodes --threshold 10");
  command.callback([options, &status] { status = execute_compare(*options); });
}

}  // namespace npb::tools
