#pragma once

// The geometry and the polynomial basis of one element, for ua_reference.hpp.

#include <array>
#include <functional>
#include <valarray>
#include <vector>

namespace npb::test::ua_reference {

using Point = std::array<double, 3>;
/// The position along each axis, and then the level.
using Cell = std::array<long, 4>;
using Values = std::valarray<double>;
using Matrix = std::array<std::array<double, 5>, 5>;

inline constexpr std::array<double, 5> weights{0.1, 49.0 / 90, 32.0 / 45, 49.0 / 90, 0.1};
inline constexpr std::array<size_t, 3> node_strides{1, 5, 25};

/// The index of `node` along `axis`, from 0 to 4.
size_t get_index(size_t node, size_t axis);

double get_half_side(const Cell& cell);

Matrix tabulate_matrix(const std::function<double(size_t, size_t)>& get_entry);

const Matrix& get_derivative();

Matrix make_refinement(long half);

Matrix make_coarsening(long half);

double get_projection(size_t i, size_t m);

Values multiply_along(size_t axis, const Matrix& matrix, const Values& values);

/// The diagonal of B.
Values get_masses(const Cell& cell);

Cell get_child(const Cell& cell, long child);

Cell get_parent(const Cell& cell);

/// The cells that share a face or an edge. If `node` is given, only those that contain it.
std::vector<Cell> list_neighbors(const Cell& cell, size_t node = 125);

/// The axes along which `node` is at an end of its element.
size_t count_end_indices(size_t node);

/// Applies the matrix for the position of `child` in its parent along each axis.
Values multiply_for_child(Matrix (*make_matrix)(long), const Cell& child, Values values);

/// The coordinates of a node.
Point locate_node(const Cell& cell, size_t node);

}  // namespace npb::test::ua_reference
