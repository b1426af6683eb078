#include "common/report/alignment.hpp"

#include "common/report/run_table.hpp"

namespace npb {
namespace {

/// What a row can be split by: a dimension, or without one the reason why a run failed.
struct RowCriterion {
  enum class Projection {
    whole_value,
    first_element,  ///< of a list of hosts or devices
    device_index,   ///< in place of the device's ID, which no two hosts share
    occurrence,     ///< the run's chronological index within its column, and not the value
  };

  std::optional<Dimension> dimension;
  Projection projection = Projection::whole_value;

  [[nodiscard]] std::string get_value(const Run& run) const {
    if (!dimension) return run.has_failed() ? "failed: " + run.get_status() : "";
    if (projection == Projection::device_index) return run.get_device_index();
    const std::string value = format_dimension_value(run.get_conditions(), *dimension);
    return projection == Projection::first_element ? value.substr(0, value.find(" + ")) : value;
  }

  bool operator==(const RowCriterion&) const = default;
};

struct PendingRow {
  std::vector<ColumnRun> cells;
  std::vector<RowCriterion> applied_criteria = {};
  std::string last_value = {};  ///< of the last criterion; none follows an occurrence
};

using RowGroups = std::map<std::string, std::vector<ColumnRun>, NaturalOrder>;

RowGroups group_cells(std::vector<ColumnRun> cells, const RowCriterion& criterion) {
  RowGroups groups;
  if (criterion.projection != RowCriterion::Projection::occurrence) {
    for (const ColumnRun& cell : cells) groups[criterion.get_value(*cell.run)].push_back(cell);
    return groups;
  }
  std::ranges::stable_sort(
      cells, {}, [](const ColumnRun& cell) { return cell.run->get_records().front().timestamp; });
  std::map<size_t, size_t> counts_by_column;
  for (const ColumnRun& cell : cells)
    groups[fmt::format("(run {})", ++counts_by_column[cell.column])].push_back(cell);
  return groups;
}

/// Whether a criterion is a host, a device's ID or a tag, and no two columns share its value,
/// as with the ephemeral hosts of a CI service. Its values would give each run a row of its own.
bool is_ephemeral(const RowCriterion& criterion, const std::vector<ColumnRun>& cells) {
  if (!criterion.dimension) return false;
  const Field field = criterion.dimension->field;
  if (field != Field::host && field != Field::device_id && field != Field::tag) return false;
  std::map<std::string, size_t> columns_by_value;
  return std::ranges::all_of(cells, [&](const ColumnRun& cell) {
    return columns_by_value.emplace(criterion.get_value(*cell.run), cell.column).first->second ==
           cell.column;
  });
}

/// Those of `dimensions` in which the runs of `cells` differ.
std::vector<Dimension> select_varying_dimensions(std::vector<Dimension> dimensions,
                                                 const std::vector<ColumnRun>& cells) {
  const Conditions& first = cells.front().run->get_conditions();
  std::erase_if(dimensions, [&](const Dimension& dimension) {
    return std::ranges::all_of(cells, [&](const ColumnRun& cell) {
      const Conditions& other = cell.run->get_conditions();
      return dimension.field == Field::tuning
                 ? other.tuning == first.tuning
                 : other.get_value(dimension) == first.get_value(dimension);
    });
  });
  return dimensions;
}

class RowSplitter {
 public:
  RowSplitter(std::vector<Dimension> dimensions, ColumnKind column_kind)
      : dimensions_(std::move(dimensions)), column_kind_(column_kind) {}

  /// Splits `row` by `required_criteria`, and then until no column has two runs.
  std::vector<PendingRow> split_row(const PendingRow& row,
                                    const std::vector<RowCriterion>& required_criteria) {
    std::vector<PendingRow> finished;
    std::vector<PendingRow> stack{row};
    while (!stack.empty()) {
      PendingRow current = std::move(stack.back());
      stack.pop_back();
      const size_t depth = current.applied_criteria.size();
      const std::optional<RowCriterion> criterion =
          depth < required_criteria.size() ? required_criteria[depth] : choose_criterion(current);
      if (!criterion) {
        finished.push_back(std::move(current));
        continue;
      }
      current.applied_criteria.push_back(*criterion);
      RowGroups groups = group_cells(std::move(current.cells), *criterion);
      std::transform(groups.rbegin(), groups.rend(), std::back_inserter(stack), [&](auto& group) {
        return PendingRow{std::move(group.second), current.applied_criteria, group.first};
      });
    }
    return finished;
  }

  /// The criteria so far of which one column had every value, so that they follow no column.
  [[nodiscard]] const std::vector<RowCriterion>& get_independent_criteria() const {
    return independent_criteria_;
  }

 private:
  /// Of the criteria that tell apart two runs of one column, the one that follows the columns
  /// least: it has the fewest values beyond those of a single column.
  std::optional<RowCriterion> choose_criterion(const PendingRow& row) {
    std::set<size_t> columns;
    for (const ColumnRun& cell : row.cells) columns.insert(cell.column);
    if (columns.size() == row.cells.size()) return std::nullopt;

    std::vector<RowCriterion> candidates{RowCriterion{}};
    for (const Dimension& dimension : select_varying_dimensions(dimensions_, row.cells)) {
      candidates.push_back({dimension});
      if (dimension.field <= Field::device_id)
        candidates.push_back({dimension, RowCriterion::Projection::first_element});
      if (dimension.field == Field::device_id)
        candidates.push_back({dimension, RowCriterion::Projection::device_index});
    }
    std::optional<RowCriterion> best;
    size_t best_excess = SIZE_MAX;
    for (const RowCriterion& candidate : candidates) {
      std::set<std::string> values;
      std::map<size_t, std::set<std::string>> values_by_column;
      size_t max_value_count = 0;
      for (const ColumnRun& cell : row.cells) {
        std::set<std::string>& column_values = values_by_column[cell.column];
        column_values.insert(*values.insert(candidate.get_value(*cell.run)).first);
        max_value_count = std::max(max_value_count, column_values.size());
      }
      if (max_value_count < 2 || values.size() - max_value_count >= best_excess) continue;
      best = candidate;
      best_excess = values.size() - max_value_count;
      if (best_excess == 0) break;
    }
    // Tunables belong to one benchmark, and a device's ID to one host.
    if (best_excess == 0 && columns.size() > 1 && best->dimension &&
        best->dimension->field != Field::tuning && best->dimension->field != Field::device_id &&
        std::ranges::count(independent_criteria_, *best) == 0)
      independent_criteria_.push_back(*best);
    if (best && best_excess > 0 && column_kind_ == ColumnKind::history &&
        is_ephemeral(*best, row.cells))
      best->projection = RowCriterion::Projection::occurrence;
    return best;
  }

  std::vector<Dimension> dimensions_;
  ColumnKind column_kind_;
  std::vector<RowCriterion> independent_criteria_;
};

AlignedRow make_aligned_row(PendingRow row, const std::set<Dimension>& dependent_dimensions) {
  std::ranges::sort(row.cells, {}, &ColumnRun::column);
  const Run& first = *row.cells.front().run;
  Conditions conditions = first.get_conditions();
  for (const Dimension& dimension : dependent_dimensions)
    set_dimension_value(conditions, dimension, "");
  for (const RowCriterion& criterion : row.applied_criteria) {
    if (!criterion.dimension) continue;
    if (criterion.dimension->field == Field::tuning) {
      conditions.tuning = first.get_conditions().tuning;
    } else if (criterion.projection == RowCriterion::Projection::occurrence &&
               row.cells.size() > 1) {
      set_dimension_value(conditions, *criterion.dimension, row.last_value);
    } else {
      set_dimension_value(conditions, *criterion.dimension, criterion.get_value(first));
    }
  }
  return {std::move(row.cells), std::move(conditions)};
}

}  // namespace

const Run* AlignedRow::find_run(size_t column) const {
  const auto cell = std::ranges::lower_bound(cells, column, {}, &ColumnRun::column);
  return cell != cells.end() && cell->column == column ? cell->run : nullptr;
}

Alignment align_runs(const std::vector<ColumnRun>& cells, ColumnKind column_kind,
                     const std::vector<Dimension>& required_dimensions) {
  std::vector<RowIdentity> identities;
  std::vector<PendingRow> workloads;
  for (const ColumnRun& cell : cells) {
    if (identities.empty() || *identities.back().workload != cell.run->get_workload())
      workloads.emplace_back();
    workloads.back().cells.push_back(cell);
    identities.push_back({&cell.run->get_workload(), &cell.run->get_conditions()});
  }
  const std::vector<Dimension> dimensions = list_table_dimensions(identities);
  std::vector<RowCriterion> criteria(required_dimensions.size());
  std::ranges::transform(required_dimensions, criteria.begin(), [](const Dimension& dimension) {
    return RowCriterion{dimension, RowCriterion::Projection::first_element};
  });

  // A dimension that is independent of the columns in one workload also splits the workloads in
  // which missing runs hide this. The first pass finds these dimensions.
  RowSplitter splitter(dimensions, column_kind);
  for (const PendingRow& workload : workloads) splitter.split_row(workload, criteria);
  for (const RowCriterion& criterion : splitter.get_independent_criteria())
    criteria.push_back(criterion);

  Alignment alignment;
  std::vector<PendingRow> rows;
  for (const PendingRow& workload : workloads) {
    for (PendingRow& row : splitter.split_row(workload, criteria)) {
      // A failed run may not have recorded its conditions.
      std::vector<ColumnRun> valid_cells = row.cells;
      std::erase_if(valid_cells, [](const ColumnRun& cell) { return cell.run->has_failed(); });
      for (const Dimension& dimension :
           select_varying_dimensions(dimensions, valid_cells.empty() ? row.cells : valid_cells))
        alignment.dependent_dimensions.insert(dimension);
      rows.push_back(std::move(row));
    }
  }
  alignment.rows.reserve(rows.size());
  for (PendingRow& row : rows)
    alignment.rows.push_back(make_aligned_row(std::move(row), alignment.dependent_dimensions));
  return alignment;
}

void set_dimension_value(Conditions& conditions, const Dimension& dimension,
                         const std::string& value) {
  if (dimension.field < Field::tuning) {
    conditions[dimension.field] = value;
    return;
  }
  auto& values = dimension.field == Field::tuning ? conditions.tuning : conditions.tags;
  if (dimension == Dimension{Field::tuning}) {
    values.clear();
  } else if (value.empty()) {
    values.erase(dimension.name);
  } else {
    values[dimension.name] = value;
  }
}

}  // namespace npb
