#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/support/embedded.hpp"
#include "common/support/strings.hpp"
#include "tools/manuals.hpp"

namespace npb::tools {
namespace {

/// Text that roff prints as it is, so that an option or an example can be copied from the page.
std::string escape_roff(const std::string& text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    escaped += c == '\\'   ? "\\e"
               : c == '-'  ? "\\-"
               : c == '\'' ? "\\(aq"
               : c == '"'  ? "\\(dq"
               : c == '\n' ? " "
                           : std::string(1, c);
  }
  return escaped;
}

std::string format_roff_heading(const std::string& title) {
  return fmt::format(".SH \"{}\"\n", escape_roff(to_upper(title)));
}

std::string format_roff_item(const std::string& label, const std::string& text) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", escape_roff(label), escape_roff(text));
}

std::string format_roff_paragraph(const FooterParagraph& paragraph) {
  std::string text = paragraph.title.empty() ? ".PP\n" : format_roff_heading(paragraph.title);
  if (!paragraph.text.empty()) text += escape_roff(paragraph.text) + '\n';
  if (paragraph.verbatim_lines.empty()) return text;
  text += ".nf\n";
  for (const std::string& line : paragraph.verbatim_lines) text += escape_roff(line) + '\n';
  return text + ".fi\n";
}

}  // namespace

std::string get_page_name(std::string command_name) {
  std::ranges::replace(command_name, ' ', '-');
  return command_name;
}

std::string format_man_page(const CommandDescription& command,
                            const std::vector<std::string>& related_page_names) {
  const std::string name = escape_roff(get_page_name(command.name));
  std::string page = fmt::format(
      ".TH \"{}\" 1 \"{}\" \"npb-opencl {}\" \"NAS Parallel Benchmarks in OpenCL\"\n"
      ".nh\n.ad l\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n\\fB{}\\fR {}\n.SH DESCRIPTION\n{}\n",
      to_upper(name), get_compile_date(), get_suite_version(), name, escape_roff(command.summary),
      escape_roff(command.name), escape_roff(command.synopsis), escape_roff(command.text));
  if (!command.subcommands.empty()) page += format_roff_heading("Commands");
  for (const auto& [subcommand_name, summary] : command.subcommands)
    page += format_roff_item(subcommand_name, summary + '.');
  std::string group;
  for (const OptionDescription& option : command.options) {
    if (option.group != group) page += format_roff_heading(option.group);
    group = option.group;
    page += format_roff_item(option.format_label(), option.text);
  }
  for (const FooterParagraph& paragraph : command.footer) page += format_roff_paragraph(paragraph);
  page += format_roff_heading("See also");
  for (const std::string& related_name : related_page_names) {
    page += fmt::format(".BR {} (1){}\n", escape_roff(related_name),
                        related_name == related_page_names.back() ? "" : ",");
  }
  return page + ".PP\nThe manual is in share/doc/npb\\-opencl under the installation prefix.\n";
}

}  // namespace npb::tools
