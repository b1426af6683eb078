#include "common/report/documents.hpp"
#include "common/report/figures.hpp"
#include "tools/commands.hpp"
#include "tools/output.hpp"
#include "tools/registry.hpp"

namespace npb::tools {
namespace {

struct ReportOptions {
  std::vector<std::string> paths;
  std::optional<std::string> dimension_key;
  std::optional<std::string> baseline;
  std::string metric_key = "seconds";
  bool compares_peers = false;
  std::string figure_name;
  std::string table_key;
  Output output;
};

void select_report_table(Document& document, const std::string& key) {
  std::vector<std::string> keys;
  for (Table& table : document.tables) {
    if (table.rows.empty()) continue;
    if (table.key == key) {
      Table selected = std::move(table);
      document.tables.clear();
      document.tables.push_back(std::move(selected));
      return;
    }
    keys.push_back(table.key);
  }
  throw Error(ExitStatus::bad_input, "--table {} is no table of this report; choose one of {}", key,
              fmt::join(keys, ", "));
}

Document make_report_document(const std::vector<Run>& runs, const Pivot* pivot) {
  Document document = pivot != nullptr ? make_pivot_document(*pivot) : make_runs_document(runs);
  if (pivot == nullptr || pivot->dimension.field == Field::processes ||
      pivot->dimension.field == Field::parts) {
    const std::vector<ScalingCurve> curves = find_scaling_curves(runs);
    if (!curves.empty()) document.tables.push_back(make_scaling_table(curves));
  }
  return document;
}

void execute_report(ReportOptions& options) {
  const Format format = options.output.get_format();
  if (!options.figure_name.empty() && format != Format::svg)
    throw Error(ExitStatus::bad_input, "--figure needs --format svg, or an --output FILE.svg");
  if (!options.table_key.empty() && (format == Format::svg || format == Format::html))
    throw Error(ExitStatus::bad_input, "--table does not apply to the formats html and svg");
  const LoadedRuns loaded = load_runs(options.paths, Catalog(get_registry()));
  options.output.register_inputs(loaded);

  std::unique_ptr<Pivot> pivot;
  if (options.dimension_key) {
    const Metric metric = *std::ranges::find(all_metrics, options.metric_key, [](Metric candidate) {
      return get_metric_column(candidate).key;
    });
    pivot = std::make_unique<Pivot>(
        make_pivot(loaded.runs, {*options.dimension_key, options.baseline, metric}));
  }
  std::unique_ptr<Speedups> speedups;
  if (options.compares_peers) speedups = std::make_unique<Speedups>(find_speedups(loaded.runs));
  if (format == Format::html || format == Format::svg) {
    const FigureData data(loaded.runs, pivot.get(), speedups.get());
    options.output.write(format == Format::html
                             ? format_html_report(loaded.runs, data, loaded.notes)
                             : format_standalone_svg(make_named_figure(data, options.figure_name)));
  } else {
    Document document = speedups ? make_speedup_document(*speedups)
                                 : make_report_document(loaded.runs, pivot.get());
    if (!options.table_key.empty()) select_report_table(document, options.table_key);
    options.output.write(std::move(document));
  }
}

}  // namespace

void add_report_command(CLI::App& app) {
  std::vector<std::string> metric_keys(all_metrics.size());
  std::ranges::transform(all_metrics, metric_keys.begin(),
                         [](Metric metric) { return get_metric_column(metric).key; });
  std::vector<std::string> figure_names(figure_infos.size());
  std::ranges::transform(figure_infos, figure_names.begin(), &FigureInfo::name);

  const auto options = std::make_shared<ReportOptions>();
  CLI::App& command = *app.add_subcommand("report", "Tabulate or chart runs.");
  command
      .add_option("PATH", options->paths,
                  "Reports, logs of any NPB implementation, or directories of these.")
      ->required();
  CLI::Option* by_option =
      command
          .add_option("--by", options->dimension_key,
                      "Make a column for each value of this dimension, such as host, device, "
                      "driver, parts, variant, version or tag.KEY.")
          ->type_name("DIMENSION");
  command
      .add_option("--baseline", options->baseline,
                  "With --by, compute the ratios to this column. The default is the first.")
      ->type_name("VALUE")
      ->needs(by_option);
  command
      .add_option("--metric", options->metric_key,
                  "With --by, show this quantity. The default is seconds.")
      ->check(CLI::IsMember(metric_keys))
      ->needs(by_option);
  command
      .add_flag("--peers", options->compares_peers,
                "Show the speedup of each run over the fastest log of another implementation.")
      ->excludes(by_option);
  command
      .add_option("--table", options->table_key,
                  "Write only this table: runs, kernels, scaling, columns or steps; with --peers, "
                  "speedups, seconds, mops, joules or peers.")
      ->type_name("NAME");
  command
      .add_option("--figure", options->figure_name,
                  "With --format svg, draw this figure. The default is the first that has data.")
      ->check(CLI::IsMember(figure_names));
  options->output.add_options(command, {Format::html, Format::latex, Format::svg});
  command.callback([options] { execute_report(*options); });
}

}  // namespace npb::tools
