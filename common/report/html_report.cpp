#include "common/report/documents.hpp"
#include "common/report/figures.hpp"
#include "common/report/markup.hpp"
#include "common/report/report_summary.hpp"
#include "common/support/embedded.hpp"
#include "common/support/error.hpp"

namespace npb {
namespace {

std::string format_html_paragraph(const std::string& text) {
  return text.empty() ? "" : "<p>" + escape_html(text) + "</p>\n";
}

/// Collects the sections of the page, and a link to each.
struct PageSections {
  std::string links;
  std::string html;

  void add_section(std::string_view id, const std::string& title, const std::string& contents) {
    links += fmt::format("<a href='#{}'>{}</a>\n", id, escape_html(title));
    html += fmt::format("<section id='{}'>\n<h2>{}</h2>\n{}</section>\n", id, escape_html(title),
                        contents);
  }

  void add_table(const Table& table, const std::string& paragraphs = "") {
    if (!table.rows.empty())
      add_section(table.key + "-table", table.title, paragraphs + format_html_table(table));
  }

  /// The footer precedes the first table.
  void add_document(const Document& document) {
    std::string paragraphs;
    for (const std::string& line : document.footer) paragraphs += format_html_paragraph(line);
    for (const Table& table : document.tables) add_table(table, std::exchange(paragraphs, ""));
  }
};

std::string format_page_summary(const std::vector<Run>& runs, size_t outlier_count,
                                const std::vector<std::string>& notes) {
  std::string html = format_html_paragraph(describe_runs(runs));
  const auto failed_count = std::ranges::count_if(runs, &Run::has_failed);
  html += failed_count == 0
              ? format_html_paragraph("No run failed.")
              : fmt::format("<p class=failed>{} of {} runs failed. They are in no chart.</p>\n",
                            failed_count, runs.size());
  if (outlier_count != 0) {
    html += fmt::format("<p class=failed>{} among the hosts and devices.</p>\n",
                        format_count(outlier_count, "outlier"));
  }
  for (const std::string& note : notes) html += format_html_paragraph(note);
  return html + format_html_paragraph(fmt::format("Page written by npb {}.", get_suite_version()));
}

}  // namespace

std::string format_html_report(const std::vector<Run>& runs, const FigureData& data,
                               const std::vector<std::string>& notes) {
  PageSections sections;
  const Table outliers = make_location_outliers_table(runs);
  sections.add_section("summary", "Summary",
                       format_page_summary(runs, outliers.rows.size(), notes));
  sections.add_table(make_provenance_table(runs));
  sections.add_table(make_failed_runs_table(runs));
  sections.add_table(outliers,
                     format_html_paragraph(fmt::format(
                         "These times are more than {}% from the median of the same run on all "
                         "hosts and devices of the model.",
                         outlier_threshold_percent)));

  for (const FigureInfo& info : figure_infos) {
    const Figure figure = info.make_figure(data);
    if (figure.charts.empty()) continue;
    sections.add_section(info.name, figure.title,
                         format_html_paragraph(figure.caption) + format_inline_svg(figure));
  }

  if (data.pivot != nullptr) {
    Document document = make_pivot_document(*data.pivot);
    document.tables.front().key = "pivot";
    sections.add_document(document);
  }
  if (data.speedups != nullptr) sections.add_document(make_speedup_document(*data.speedups));
  sections.add_table(make_scaling_table(data.scaling_curves));
  sections.add_table(make_runs_table(runs));

  const auto& files = get_embedded_files();
  return fmt::format(fmt::runtime(files.at("common/report/page/page.html")),
                     fmt::arg("style", files.at("common/report/page/page.css")),
                     fmt::arg("script", files.at("common/report/page/page.js")),
                     fmt::arg("links", sections.links), fmt::arg("sections", sections.html));
}

}  // namespace npb
