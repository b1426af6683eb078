#pragma once

// Aligns runs in rows that have at most one run for each column, without pooling or dropping any.

#include <set>

#include "common/report/run.hpp"

namespace npb {

struct ColumnRun {
  size_t column;
  const Run* run;
};

/// The runs of one workload that differ only in their column and in what follows from it.
struct AlignedRow {
  std::vector<ColumnRun> cells;  ///< not empty, in the order of the columns
  /// What identifies the row: the dimensions that follow the columns are empty.
  Conditions conditions;

  [[nodiscard]] const Workload& get_workload() const { return cells.front().run->get_workload(); }
  /// Null if the row has no run in `column`.
  [[nodiscard]] const Run* find_run(size_t column) const;
};

struct Alignment {
  std::vector<AlignedRow> rows;
  /// The dimensions that vary within some row. Field::tuning stands for all tunables.
  std::set<Dimension> dependent_dimensions;
};

/// In a history, the runs of a column whose hosts or tags no other column has are aligned with
/// those of the other columns by their order in time.
enum class ColumnKind { categories, history };

/// `cells` must be in the order of tables. A row is split by a dimension only if that tells apart
/// two runs of one column, or if it is among `required_dimensions`. Of a list of devices or hosts,
/// which may grow with the column, only the first element is required to agree.
Alignment align_runs(const std::vector<ColumnRun>& cells, ColumnKind column_kind,
                     const std::vector<Dimension>& required_dimensions = {});

/// Sets the value of `dimension`. Field::tuning without a name can only be cleared.
void set_dimension_value(Conditions& conditions, const Dimension& dimension,
                         const std::string& value);

}  // namespace npb
