#pragma once

// UA as its mathematics states it, with sets of cells and an explicit matrix Q. It shares no code
// with the benchmark.

#include <array>
#include <map>
#include <set>
#include <valarray>
#include <vector>

#include "tests/kernel/ua_reference_element.hpp"

namespace npb::test::ua_reference {

using Label = std::array<long, 3>;
/// The 125 values of each element, with x fastest.
using Field = std::map<Cell, std::valarray<double>>;

class Mesh {
 public:
  Mesh(long finest_level, const Point& center, double radius);

  [[nodiscard]] Label get_label(const Cell& cell, size_t node) const;
  [[nodiscard]] bool is_on_boundary(const Label& label) const;
  /// Q u.
  [[nodiscard]] Field expand(const std::valarray<double>& u) const;
  /// The diagonal of Q^T H Q.
  [[nodiscard]] std::valarray<double> compute_diagonal() const;
  /// Moves a field of another mesh to this one, one level at a time.
  [[nodiscard]] Field transfer(Field field) const;
  /// One time step, which starts at `time`.
  [[nodiscard]] Field advance(const Field& temperature, double time,
                              size_t cg_iteration_count) const;

  std::set<Cell> elements;
  std::map<Label, size_t> unknowns;  ///< including those on the boundary
  double time_step;

 private:
  /// An entry of Q within the rows of one element.
  struct Entry {
    size_t node;
    size_t unknown;
    double value;
  };

  void split_cells(const Point& center);
  [[nodiscard]] bool is_hanging(const Cell& cell, size_t node) const;
  void add_hanging_entries(const Cell& cell, size_t node);
  [[nodiscard]] std::valarray<double> apply_operator(const Cell& cell,
                                                     const std::valarray<double>& values) const;
  /// Z Q^T y.
  [[nodiscard]] std::valarray<double> assemble(const Field& field) const;
  [[nodiscard]] std::valarray<double> convect(const Cell& cell, const std::valarray<double>& values,
                                              double time) const;
  [[nodiscard]] std::valarray<double> average(const Field& field) const;

  long finest_level_;
  double radius_;
  std::set<Cell> split_cells_;
  std::map<Cell, std::vector<Entry>> entries_;
};

/// The center of the source.
Point locate_source(double time);

double integrate(const Field& field);

/// The final field of a problem.
Field solve(long finest_level, double radius, size_t step_count, size_t adaptation_interval,
            size_t cg_iteration_count);

}  // namespace npb::test::ua_reference
