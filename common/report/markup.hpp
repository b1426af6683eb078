#pragma once

// Turns users' text and numbers into text of a markup language.

#include <string>
#include <vector>

namespace npb {

/// The UTF-8 sequence of each code point of `text`. An invalid sequence becomes U+FFFD.
std::vector<std::string> split_code_points(const std::string& text);

/// The result needs no package. A code point that pdflatex cannot set is spelled as [U+4E2D].
std::string escape_latex(const std::string& text);

/// Inserts `separator` between the groups of three digits of the first integer in `number`.
std::string separate_thousands(std::string number, const std::string& separator = ",");

/// Three significant digits or all integer digits, with separated thousands: "0.0123", "45.6",
/// "1,234,567".
std::string format_quantity(double value);

/// "1 run", "1,024 runs".
std::string format_count(size_t count, const std::string& noun);

}  // namespace npb
