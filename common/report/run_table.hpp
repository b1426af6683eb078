#pragma once

#include <set>

#include "common/report/record.hpp"
#include "common/report/table.hpp"
#include "common/support/strings.hpp"

namespace npb {

/// What a row of a table is about. Both must outlive the RunTableBuilder.
struct RowIdentity {
  const Workload* workload;
  const Conditions* conditions;
  /// A failed run may not have recorded its conditions, so an empty value is no difference.
  bool is_partial = false;
};

/// Every field, and the tags of `rows`. Field::tuning stands for all tunables.
std::vector<Dimension> list_table_dimensions(const std::vector<RowIdentity>& rows);

/// The dimensions in which `rows` differ. Tunables count only among the rows of one workload and
/// variant, since others have different tunables altogether; Field::tuning stands for them all.
std::vector<Dimension> find_differing_dimensions(const std::vector<RowIdentity>& rows);

/// "processes", "tag.commit" or "tuning.lanes".
std::string get_dimension_key(const Dimension& dimension);

/// "Processes" or "tag.commit".
std::string get_dimension_heading(const Dimension& dimension);

using ValueSet = std::set<std::string, NaturalOrder>;

/// "a, b, c and 7 more", without an empty value.
std::string summarize_values(const ValueSet& values);

/// The value of a dimension, where Field::tuning without a name lists every tunable.
std::string format_dimension_value(const Conditions& conditions, const Dimension& dimension);

/// Builds a table whose columns are the workload, the device type, the caller's columns, and the
/// other dimensions. People see the dimensions in which the rows differ.
class RunTableBuilder {
 public:
  enum class Dimensions {
    differing,
    all,  ///< in JSON and CSV, which then have the same columns for any input
    all_and_visible_device,
  };

  RunTableBuilder(std::string key, std::string title, std::vector<Column> columns);

  void add_row(const RowIdentity& identity, std::vector<Json> cells);
  Table build(Dimensions dimensions) &&;

 private:
  Table table_;
  std::vector<RowIdentity> identities_;
};

}  // namespace npb
