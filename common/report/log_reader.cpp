#include "common/report/log_reader.hpp"

#include "common/report/json_reader.hpp"
#include "common/report/log_scanner.hpp"
#include "common/report/report_text.hpp"

namespace npb {
namespace {

struct PrintedNumber {
  double value;           ///< NaN if the text is not a number
  double rounding_error;  ///< half a unit in the last printed digit
};

/// Accepts a unit after the number, Fortran's exponents, and the separators of any locale: the last
/// point, or else a single comma, is the decimal separator.
PrintedNumber parse_printed_number(const std::string& text) {
  std::string number = to_lower(text.substr(0, text.find(' ')));
  std::ranges::replace(number, 'd', 'e');
  if (!contains(number, ".") && std::ranges::count(number, ',') == 1)
    std::ranges::replace(number, ',', '.');
  std::erase(number, ',');
  const std::string mantissa = number.substr(0, number.find('e'));
  const double value = parse_number<double>(number).value_or(NAN);
  const double scale =
      mantissa == number ? 1 : value / parse_number<double>(mantissa).value_or(NAN);
  const size_t point = std::min(mantissa.find('.'), mantissa.size() - 1);
  return {value, 0.5 * scale * std::pow(0.1, mantissa.size() - 1 - point)};
}

void read_time(const LoggedRun& run, double nominal_operation_count, Record& record) {
  const PrintedNumber time = parse_printed_number(run.get_row("time in seconds"));
  const PrintedNumber rate = parse_printed_number(run.get_row("mop/s total"));
  // The rate has more digits than a short time, provided that it is from NASA's operation count.
  const double implied = 1e-6 * nominal_operation_count / rate.value;
  const bool is_more_precise = implied > 0 &&
                               implied * rate.rounding_error / rate.value < time.rounding_error &&
                               std::abs(implied - time.value) <= 1.01 * time.rounding_error;
  const double seconds = is_more_precise ? implied : time.value;
  if (!std::isnormal(seconds) || seconds < 0) {
    record.status =
        fmt::format("{} of '{}' seconds", invalid_time_status, run.get_row("time in seconds"));
    return;
  }
  record.processes = {{seconds}};
  record.operation_count = std::isnormal(rate.value) && rate.value > 0 ? 1e6 * rate.value * seconds
                                                                       : nominal_operation_count;
}

std::string read_status(const LoggedRun& run, bool is_own) {
  const std::string status = to_lower(run.get_row("verification"));
  if (!run.has_result_block || status.empty())
    return fmt::format("did not finish (line {})", run.line_number);
  const bool is_unsuccessful = status == "unsuccessful" || status == "failed";
  // NASA's programs print UNSUCCESSFUL when there are no reference values.
  if (is_unsuccessful && !is_own && to_upper(run.get_row("class")) == "U") return "not performed";
  return is_unsuccessful ? "unsuccessful" : status;
}

void add_assignment(const std::string& text, std::map<std::string, std::string>& values) {
  const size_t equals = text.find('=');
  if (equals != std::string::npos) values[text.substr(0, equals)] = text.substr(equals + 1);
}

/// Reads upwards from the heading. A line has a key and its first entry, or a further entry alone.
ResultValues read_own_results(const LoggedRun& run) {
  ParsedJson results = ParsedJson::object();
  ParsedJson entries = ParsedJson::array();
  std::string_view text = run.preceding_text;
  const auto pop_line = [&] {
    text.remove_suffix(std::min<size_t>(text.size(), 1));
    const std::string_view line = text.substr(text.rfind('\n') + 1);
    text.remove_suffix(line.size());
    return line.substr(std::min(run.prefix_length, line.size()));
  };
  pop_line();  // the blank line above the heading
  while (!text.empty()) {
    const std::vector<std::string> tokens = tokenize(pop_line(), " \t");
    const bool has_key = !tokens.empty() && !parse_number<double>(tokens[0]);
    ParsedJson entry = ParsedJson::array();
    for (size_t token = has_key ? 1 : 0; token < tokens.size(); ++token) {
      const std::optional<double> number = parse_number<double>(tokens[token]);
      if (!number) return flatten_results(results);
      entry.push_back(*number);
    }
    if (entry.empty()) break;
    entries.push_back(entry);
    if (!has_key) continue;
    std::reverse(entries.begin(), entries.end());
    const bool is_scalar = entries.size() == 1 && entry.size() == 1;
    results[tokens[0]] = is_scalar ? entry[0] : entries;
    entries.clear();
  }
  return flatten_results(results);
}

std::string get_own_row(const LoggedRun& run, std::string_view label) {
  return run.get_row(to_lower(std::string(label)));
}

std::optional<EnergyUse> read_own_energy(const LoggedRun& run) {
  const EnergyUse energy{parse_printed_number(get_own_row(run, energy_row)).value,
                         parse_printed_number(get_own_row(run, power_row)).value};
  const auto is_valid = [](double value) { return std::isnormal(value) && value > 0; };
  if (!is_valid(energy.joules) || !is_valid(energy.mean_watts)) return std::nullopt;
  return energy;
}

void read_own_rows(const LoggedRun& run, const Catalog& catalog, Record& record) {
  Conditions& conditions = record.conditions;
  conditions[Field::implementation] = own_implementation;
  for (const auto& [label, field] : condition_rows) conditions[field] = get_own_row(run, label);
  conditions[Field::parts] = std::to_string(std::max<size_t>(run.rows.count("part"), 1));
  for (const std::string& token : tokenize(run.get_row("tuning"), " "))
    add_assignment(token, conditions.tuning);
  for (const auto& [label, value] : run.rows) {
    if (label == "tag") add_assignment(value, conditions.tags);
  }
  if (run.rows.contains("problem"))
    record.workload =
        catalog.normalize({run.benchmark, run.get_row("class"), run.get_row("problem")});
  record.results = read_own_results(run);
  record.printed_seconds = {run.get_row("time in seconds")};
}

void read_foreign_rows(const LoggedRun& run, Conditions& conditions) {
  const auto get_either_row = [&](const char* label, const char* alternative) {
    return run.get_row(run.rows.contains(label) ? label : alternative);
  };
  conditions[Field::implementation] = run.implementation.empty() ? "NPB" : run.implementation;
  conditions[Field::version] = run.get_row("version");
  conditions[Field::device_name] = get_either_row("gpu device", "device");
  conditions[Field::driver] = run.get_row("driver");
  conditions[Field::threads] = get_either_row("threads", "threads requested");
  conditions[Field::compiler] = get_either_row("fc", "cc");
  conditions[Field::compiler_flags] = get_either_row("fflags", "cflags");
}

Record make_record(const LoggedRun& run, const Catalog& catalog) {
  Record record;
  record.is_text = true;
  record.workload = catalog.identify(run.benchmark, to_upper(run.get_row("class")),
                                     run.get_row("size"), run.get_row("iterations"));
  record.conditions[Field::processes] = run.get_row("processes");
  const bool is_own = run.rows.contains(std::string(own_implementation));
  is_own ? read_own_rows(run, catalog, record) : read_foreign_rows(run, record.conditions);
  record.status = read_status(run, is_own);
  const auto is_passing = [&] {
    return is_passing_status(record.status, to_upper(run.get_row("class")));
  };
  if (is_own && is_passing()) {
    record.status = apply_burn_in_outcome(record.status, get_own_row(run, slowdown_row),
                                          !get_own_row(run, interrupted_row).empty());
  }
  if (!is_passing()) return record;
  read_time(run, catalog.get_operation_count(record.workload), record);
  if (is_own) record.energy = read_own_energy(run);
  return record;
}

/// Removes color codes and the other CSI sequences. A carriage return ends a line, as after a
/// progress display.
std::string remove_terminal_controls(std::string_view text) {
  std::string normalized;
  normalized.reserve(text.size());
  for (size_t index = 0; index < text.size(); ++index) {
    const std::string_view next_two = text.substr(index, 2);
    if (next_two == "\033[") {
      index = std::min(text.find_first_not_of("0123456789;:?", index + 2), text.size());
    } else if (next_two != "\r\n") {
      normalized += text[index] == '\r' ? '\n' : text[index];
    }
  }
  return normalized;
}

}  // namespace

std::vector<Record> parse_log(std::string_view text, const std::string& path,
                              const Catalog& catalog) {
  const std::string normalized = remove_terminal_controls(text);
  const ScannedLog log = scan_log(normalized);
  std::vector<Record> records;
  records.reserve(log.runs.size() + log.json_reports.size());
  for (const LoggedRun& run : log.runs) records.push_back(make_record(run, catalog));
  for (const auto& [line_number, report] : log.json_reports) {
    const std::string name =
        line_number == 1 ? path : fmt::format("the report at line {} of {}", line_number, path);
    const ParsedJson json = parse_json(report, name);
    if (is_report(json)) records.push_back(parse_stored_report(json, name));
  }
  return records;
}

}  // namespace npb
