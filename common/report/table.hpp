#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/support/json.hpp"

namespace npb {

struct Column {
  std::string key;  ///< in JSON and CSV
  std::string heading;
  std::string format = {};  ///< of a number, for people; empty for a column of text
  bool is_hidden = false;   ///< appears only in JSON and CSV
};

struct Table {
  std::string key;
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Json>> rows = {};  ///< null for an empty cell
};

/// The output of a command, collected once and rendered in any format.
struct Document {
  std::vector<Table> tables;             ///< CSV has only the first
  Json summary = Json::object();         ///< for programs
  std::vector<std::string> footer = {};  ///< the same for people
};

enum class Format { table, json, csv, markdown, html, junit, latex, svg };

/// `format` must not be html, svg or junit, which need more than tables.
std::string render(const Document& document, Format format);

std::string format_html_table(const Table& table);

/// Safe in the text and the quoted attributes of HTML and XML 1.0. Invalid UTF-8 and the characters
/// that XML forbids become U+FFFD.
std::string escape_html(const std::string& text);

/// Replaces control characters, which must neither break a line nor reach a terminal.
std::string remove_control_characters(std::string text);

inline Json make_cell(const std::optional<double>& number) {
  return number ? Json(*number) : Json();
}

}  // namespace npb
