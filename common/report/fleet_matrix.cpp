#include <set>

#include "common/report/fleet.hpp"

namespace npb {
namespace {

const Conditions& get_fleet_conditions(const PairResult& result) {
  return result.expected_conditions ? *result.expected_conditions
                                    : result.runs.candidate.front()->get_conditions();
}

/// The fields that identify a row, in the order of their columns.
constexpr std::array matrix_row_fields{Field::host, Field::device_type, Field::device_id,
                                       Field::device_name};
using MatrixRowKey = std::array<std::string, matrix_row_fields.size()>;

MatrixRowKey get_row_key(const PairResult& result) {
  MatrixRowKey key;
  std::ranges::transform(matrix_row_fields, key.begin(),
                         [&](Field field) { return get_fleet_conditions(result)[field]; });
  return key;
}

/// A result about a whole device has no column.
bool is_missing_device(const PairResult& result) {
  return result.verdict == Verdict::missing &&
         get_fleet_conditions(result)[Field::device_id].empty() &&
         !result.runs.base.front()->get_conditions()[Field::device_id].empty();
}

/// The configuration fields in which two valid runs of one workload on one device differ.
std::set<Field> find_column_fields(const Comparison& comparison) {
  std::set<Field> fields;
  std::map<std::pair<MatrixRowKey, Workload>, const Conditions*> first_conditions;
  for (const PairResult& result : comparison.results) {
    if (!result.candidate_seconds) continue;
    const Conditions& conditions = get_fleet_conditions(result);
    const Conditions& first =
        *first_conditions
             .try_emplace({get_row_key(result), result.runs.get_first_run().get_workload()},
                          &conditions)
             .first->second;
    for (const Field field : peer_configuration_fields) {
      if (first[field] != conditions[field]) fields.insert(field);
    }
  }
  return fields;
}

/// "FT.C", or "EP.U log2_pairs=20 parts=2".
std::string make_column_name(const PairResult& result, const std::set<Field>& fields) {
  const Workload& workload = result.runs.get_first_run().get_workload();
  std::string name =
      trim(fmt::format("{}.{} {}", workload.benchmark, workload.class_name, workload.problem));
  for (const Field field : fields) {
    const std::string& value = get_fleet_conditions(result)[field];
    if (!value.empty()) name += fmt::format(" {}={}", get_field_info(field).key, value);
  }
  return name;
}

Json make_matrix_cell(const PairResult* result) {
  if (result == nullptr || result->verdict == Verdict::no_peers) return nullptr;
  return result->times ? Json(1 / result->times->ratio) : Json(to_string(result->verdict));
}

struct MatrixRowOrder {
  bool operator()(const MatrixRowKey& left, const MatrixRowKey& right) const {
    return std::ranges::lexicographical_compare(left, right, NaturalOrder{});
  }
};

struct MatrixRow {
  /// The worst result of each column.
  std::map<std::string, const PairResult*> cells;
  /// The worst verdict that does not pass.
  std::optional<Verdict> failure;
  bool has_peers = false;
};

}  // namespace

Table make_fleet_matrix(const Comparison& comparison, const Catalog& catalog) {
  const std::set<Field> column_fields = find_column_fields(comparison);
  std::map<MatrixRowKey, MatrixRow, MatrixRowOrder> rows;
  std::map<std::string, const Workload*, NaturalOrder> workloads_by_column;
  for (const PairResult& result : comparison.results) {
    MatrixRow& row = rows[get_row_key(result)];
    if (!result.passes())
      row.failure = std::max(row.failure.value_or(result.verdict), result.verdict);
    row.has_peers = row.has_peers || result.times;
    if (is_missing_device(result)) continue;
    const std::string name = make_column_name(result, column_fields);
    workloads_by_column[name] = &result.runs.get_first_run().get_workload();
    const PairResult*& cell = row.cells[name];
    if (cell == nullptr || result.verdict > cell->verdict) cell = &result;
  }
  std::vector<std::pair<std::string, const Workload*>> columns(workloads_by_column.begin(),
                                                               workloads_by_column.end());
  std::ranges::stable_sort(columns, [&](const auto& left, const auto& right) {
    return catalog.precedes(*left.second, *right.second);
  });

  Table table{"fleet", "Speed relative to the median of the peers", {}};
  for (const Field field : matrix_row_fields) {
    const FieldInfo& info = get_field_info(field);
    table.columns.push_back({std::string(info.key), std::string(info.heading)});
  }
  table.columns.push_back({"verdict", "Verdict"});
  for (const auto& column : columns)
    table.columns.push_back({column.first, column.first, "{:.2f}x"});
  for (auto& [key, row] : rows) {
    std::vector<Json>& cells = table.rows.emplace_back(key.begin(), key.end());
    cells.emplace_back(row.failure     ? to_string(*row.failure)
                       : row.has_peers ? "passed"
                                       : to_string(Verdict::no_peers));
    for (const auto& column : columns) cells.push_back(make_matrix_cell(row.cells[column.first]));
  }
  return table;
}

}  // namespace npb
