#include "common/report/table.hpp"

#include <iomanip>
#include <sstream>

#include "common/report/markup.hpp"
#include "common/support/error.hpp"
#include "common/support/strings.hpp"

namespace npb {
namespace {

using TextRows = std::vector<std::vector<std::string>>;

std::string format_cell(const Json& value, const Column& column) {
  if (value.is_null()) return column.format.empty() ? "" : "-";
  if (value.is_number()) return fmt::format(fmt::runtime(column.format), value.get<double>());
  return remove_control_characters(value);
}

/// The headings and then the rows, without the columns that are hidden or empty.
std::pair<std::vector<Column>, TextRows> format_rows(const Table& table) {
  std::vector<Column> columns;
  TextRows lines(table.rows.size() + 1);
  for (size_t c = 0; c < table.columns.size(); ++c) {
    if (table.columns[c].is_hidden || std::ranges::all_of(table.rows, [&](const auto& row) {
          return row.at(c).is_null() || row[c] == "";
        }))
      continue;
    columns.push_back(table.columns[c]);
    lines[0].push_back(remove_control_characters(table.columns[c].heading));
    for (size_t r = 0; r < table.rows.size(); ++r)
      lines[r + 1].push_back(format_cell(table.rows[r][c], table.columns[c]));
  }
  return {columns, lines};
}

std::string format_terminal_table(const Table& table) {
  const auto [columns, lines] = format_rows(table);
  constexpr size_t max_padded_width = 80;
  std::vector<size_t> widths(columns.size());
  for (const auto& line : lines) {
    for (size_t c = 0; c < columns.size(); ++c)
      widths[c] = std::max(widths[c], std::min(line[c].size(), max_padded_width));
  }
  std::string text;
  for (const auto& line : lines) {
    for (size_t c = 0; c < columns.size(); ++c) {
      text += fmt::format(fmt::runtime(columns[c].format.empty() ? "{:<{}}  " : "{:>{}}  "),
                          line[c], widths[c]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string escape_markdown(const std::string& text) {
  const auto is_word_character = [&](size_t index) {
    return index < text.size() && std::isalnum(static_cast<unsigned char>(text[index])) != 0;
  };
  std::string escaped;
  for (size_t index = 0; index < text.size(); ++index) {
    // An underscore within a word, as in a kernel's name, is no emphasis.
    const bool is_markup =
        text[index] == '_'
            ? !is_word_character(index - 1) || !is_word_character(index + 1)
            : std::string_view("\\|<>[]*`&~$").find(text[index]) != std::string_view::npos;
    if (is_markup) escaped += '\\';
    escaped += text[index];
  }
  return escaped;
}

std::string format_markdown_table(const Table& table) {
  const auto [columns, lines] = format_rows(table);
  std::string text;
  for (const auto& line : lines) {
    for (const std::string& entry : line) {
      text += "| " + escape_markdown(entry) + ' ';
    }
    text += "|\n";
    if (&line != &lines.front()) continue;
    for (const Column& column : columns) text += column.format.empty() ? "|---" : "|--:";
    text += "|\n";
  }
  return text;
}

std::string format_latex_table(const Table& table) {
  const auto [columns, lines] = format_rows(table);
  std::string text =
      fmt::format("% {}\n\\begin{{tabular}}{{", remove_control_characters(table.title));
  for (const Column& column : columns) text += column.format.empty() ? 'l' : 'r';
  text += "}\n\\hline\n";
  for (const auto& line : lines) {
    const bool is_heading = &line == &lines.front();
    for (size_t c = 0; c < columns.size(); ++c) {
      const std::string cell = escape_latex(line[c]);
      const bool is_number = !is_heading && !columns[c].format.empty();
      text += (c == 0 ? "" : " & ") + (is_number ? separate_thousands(cell, "\\,") : cell);
    }
    text += is_heading ? " \\\\\n\\hline\n" : " \\\\\n";
  }
  return text + "\\hline\n\\end{tabular}\n";
}

/// Titles and the footer are comments, since the including document has its own captions.
std::string format_latex_document(const Document& document) {
  std::string text;
  for (const Table& table : document.tables) {
    if (!table.rows.empty())
      text += (text.empty() ? "" : "\n\\medskip\n") + format_latex_table(table);
  }
  for (const std::string& line : document.footer)
    text += "% " + remove_control_characters(line) + '\n';
  return text;
}

std::string format_csv_field(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : value.dump();
  std::string text = value;
  // A spreadsheet would run it as a formula.
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::ostringstream quoted;
  quoted << std::quoted(text, '"', '"');
  return quoted.str();
}

std::string format_csv_table(const Table& table) {
  std::vector<std::string> fields(table.columns.size());
  std::ranges::transform(table.columns, fields.begin(),
                         [](const Column& column) { return format_csv_field(column.key); });
  std::string text = fmt::format("{}\n", fmt::join(fields, ","));
  for (const auto& row : table.rows) {
    std::ranges::transform(row, fields.begin(), format_csv_field);
    text += fmt::format("{}\n", fmt::join(fields, ","));
  }
  return text;
}

/// Writes row by row, since a tree of all the rows would take several times the memory of the text.
std::string format_json_document(const Document& document) {
  const auto format_value = [](const Json& value) { return trim(format_json(value, -1)); };
  std::string text = "{";
  const auto begin_member = [&](const std::string& key) {
    text += fmt::format("{}\n  {}: ", text.size() == 1 ? "" : ",", format_value(key));
  };
  for (const auto& entry : document.summary.items()) {
    begin_member(entry.key());
    text += format_value(entry.value());
  }
  for (const Table& table : document.tables) {
    begin_member(table.key);
    text += '[';
    Json object = Json::object();
    for (const Column& column : table.columns) object[column.key] = nullptr;
    for (const std::vector<Json>& row : table.rows) {
      std::copy(row.begin(), row.end(), object.begin());
      text += (&row == &table.rows.front() ? "\n    " : ",\n    ") + format_value(object);
    }
    text += table.rows.empty() ? "]" : "\n  ]";
  }
  return text + "\n}\n";
}

}  // namespace

std::string render(const Document& document, Format format) {
  if (format == Format::json) return format_json_document(document);
  if (format == Format::csv) return format_csv_table(document.tables.front());
  if (format == Format::latex) return format_latex_document(document);
  const bool markdown = format == Format::markdown;
  std::string text;
  for (const Table& table : document.tables) {
    if (table.rows.empty()) continue;
    if (!text.empty())
      text += fmt::format(fmt::runtime(markdown ? "\n### {}\n\n" : "\n{}\n"), table.title);
    text += markdown ? format_markdown_table(table) : format_terminal_table(table);
  }
  if (!document.footer.empty() && !markdown) text += '\n';
  for (const std::string& line : document.footer) {
    const std::string plain = remove_control_characters(line);
    text += (markdown ? '\n' + escape_markdown(plain) : plain) + '\n';
  }
  return text;
}

std::string remove_control_characters(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  return text;
}

std::string escape_html(const std::string& text) {
  std::string escaped;
  for (const std::string& character : split_code_points(text)) {
    const auto first_byte = static_cast<unsigned char>(character[0]);
    if (contains("&<>\"'\t\n\r", character)) {
      escaped += fmt::format("&#{:d};", first_byte);
    } else {
      const bool is_forbidden =
          first_byte < ' ' || character == "\xEF\xBF\xBE" || character == "\xEF\xBF\xBF";
      escaped += is_forbidden ? "\uFFFD" : character;
    }
  }
  return escaped;
}

std::string format_html_table(const Table& table) {
  const auto [columns, lines] = format_rows(table);
  std::string html = "<div class=table><table>\n<thead>";
  for (const auto& line : lines) {
    const bool is_heading = &line == &lines.front();
    html += "<tr>";
    for (size_t c = 0; c < columns.size(); ++c) {
      const bool is_numeric = !columns[c].format.empty();
      html += fmt::format(
          "<{0}{1}>{2}</{0}>", is_heading ? "th" : "td", is_numeric ? " class=number" : "",
          escape_html(is_numeric && !is_heading ? separate_thousands(line[c]) : line[c]));
    }
    html += is_heading ? "</tr></thead>\n<tbody>\n" : "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

}  // namespace npb
