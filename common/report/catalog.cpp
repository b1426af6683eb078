#include "common/report/catalog.hpp"

namespace npb {
namespace {

/// NASA's usual tolerance, for a benchmark that the suite does not have.
constexpr double default_tolerance = 1e-8;

/// The positive numbers of a Size row such as "64x 64x 64"; none if a field has overflowed.
std::vector<double> parse_size(const std::string& text) {
  std::vector<double> numbers;
  for (const std::string& token : tokenize(text, "xX ")) {
    const double number = parse_number<double>(token).value_or(0);
    if (!(number > 0)) return {};
    numbers.push_back(number);
  }
  return numbers;
}

/// Some implementations print one side of a cube, or the exponent of a power of two. EP's exponent
/// may count the pairs instead of the numbers.
bool matches_size(const std::vector<double>& printed, const std::vector<double>& size) {
  if (printed.size() != 1) return printed.empty() || printed == size;
  const double power = std::exp2(printed[0]);
  return std::ranges::count(size, printed[0]) == std::ssize(size) ||
         (size.size() == 1 && (power == size[0] || 2 * power == size[0]));
}

Assignments parse_assignments(const std::string& problem) {
  Assignments assignments;
  for (const std::string& token : tokenize(problem, " ")) {
    const size_t equals = token.find('=');
    assignments.emplace_back(token.substr(0, equals), token.substr(equals + 1));
  }
  return assignments;
}

}  // namespace

Catalog::Catalog(const std::vector<const BenchmarkDescriptor*>& descriptors) {
  for (const BenchmarkDescriptor* descriptor : descriptors) {
    BenchmarkEntry benchmark{descriptor, benchmarks_.size(), {}};
    const Json table = load_class_table(descriptor->name);
    for (const auto& entry : table.at("classes").items()) {
      const Problem problem = make_problem(table, descriptor->parameters, entry.key(), {});
      const ProblemSummary summary = descriptor->summarize(problem);
      ClassEntry& known = benchmark.classes[entry.key()] = {
          problem, parse_size(summary.size), summary.iterations, summary.operations, {}};
      for (const Parameter& parameter : descriptor->parameters) {
        known.parameters[parameter.key] = format_parameter_value(
            problem.class_data.at(parameter.is_optional() ? parameter.default_key : parameter.key));
      }
    }
    benchmarks_.emplace(descriptor->name, std::move(benchmark));
  }
}

const Catalog::BenchmarkEntry* Catalog::find_benchmark(const std::string& name) const {
  const auto entry = benchmarks_.find(name);
  return entry == benchmarks_.end() ? nullptr : &entry->second;
}

const Catalog::ClassEntry* Catalog::find_class(const Workload& workload) const {
  const BenchmarkEntry* benchmark = find_benchmark(workload.benchmark);
  if (benchmark == nullptr) return nullptr;
  const auto entry = benchmark->classes.find(workload.class_name);
  return entry == benchmark->classes.end() ? nullptr : &entry->second;
}

Workload Catalog::normalize(Workload workload) const {
  const ClassEntry* known = find_class(workload);
  if (known == nullptr) return workload;
  std::map<std::string, std::string> differing;
  for (const auto& [key, value] : parse_assignments(workload.problem)) {
    const auto implied = known->parameters.find(key);
    const auto is_within_match_tolerance = [&, &key = key, &value = value] {
      const Parameter& parameter =
          find_parameter(find_benchmark(workload.benchmark)->descriptor->parameters, key);
      return std::abs(parse_number<double>(value).value_or(NAN) -
                      parse_number<double>(implied->second).value_or(NAN)) <=
             parameter.match_tolerance;
    };
    if (implied == known->parameters.end() ||
        (value != implied->second && !is_within_match_tolerance())) {
      differing[key] = value;
    }
  }
  workload.problem = format_assignments(differing);
  return workload;
}

Workload Catalog::identify(const std::string& benchmark, const std::string& class_name,
                           const std::string& size, const std::string& iterations) const {
  const std::vector<double> printed_size = parse_size(size);
  const size_t iteration_count = parse_number<size_t>(iterations).value_or(0);
  const auto matches = [&](const ClassEntry& known) {
    return matches_size(printed_size, known.size) &&
           (iteration_count == 0 || known.iteration_count == 0 ||
            iteration_count == known.iteration_count);
  };

  Workload workload{benchmark, class_name, ""};
  if (const ClassEntry* known = find_class(workload); known != nullptr && matches(*known))
    return workload;
  // Class U may have a class's size, and differ in a parameter that is not printed.
  const BenchmarkEntry* entry = find_benchmark(benchmark);
  if (entry != nullptr && class_name != "U" && !printed_size.empty()) {
    for (const auto& [name, known] : entry->classes) {
      if (matches(known)) return {benchmark, name, ""};
    }
  }
  if (!printed_size.empty())
    workload.problem = fmt::format("size={}", fmt::join(printed_size, "x"));
  if (iteration_count != 0)
    workload.problem = trim(fmt::format("{} iterations={}", workload.problem, iteration_count));
  return workload;
}

double Catalog::get_operation_count(const Workload& workload) const {
  const ClassEntry* known = find_class(workload);
  return known != nullptr && workload.problem.empty() ? known->operation_count : 0;
}

ResultTolerance Catalog::get_result_tolerance(const Workload& workload) const {
  const BenchmarkEntry* benchmark = find_benchmark(workload.benchmark);
  if (benchmark == nullptr) return {default_tolerance, {}};
  const BenchmarkDescriptor& descriptor = *benchmark->descriptor;
  const ClassEntry* known = find_class(workload);
  const Problem& class_problem = (known != nullptr ? *known : benchmark->classes.at("S")).problem;
  try {
    Problem problem = class_problem;
    for (const auto& [key, value] : parse_assignments(workload.problem))
      problem.parameters[key] = parse_value(find_parameter(descriptor.parameters, key), value);
    return descriptor.get_result_tolerance(problem);
  } catch (const Error&) {
    // The problem is a printed size, or one that only another release accepts.
    return descriptor.get_result_tolerance(class_problem);
  }
}

bool Catalog::precedes(const Workload& left, const Workload& right) const {
  const auto make_key = [&](const Workload& workload) {
    const BenchmarkEntry* benchmark = find_benchmark(workload.benchmark);
    return std::tuple<size_t, const std::string&, size_t, const std::string&>(
        benchmark != nullptr ? benchmark->index : benchmarks_.size(), workload.benchmark,
        get_class_rank(workload), workload.class_name);
  };
  const auto order = make_key(left) <=> make_key(right);
  return std::is_neq(order) ? std::is_lt(order) : NaturalOrder{}(left.problem, right.problem);
}

}  // namespace npb
