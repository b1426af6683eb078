#include "tests/kernel/ua_reference_element.hpp"

#include <algorithm>
#include <cmath>

namespace npb::test::ua_reference {
namespace {

double get_node(size_t i) {
  return std::array{-1.0, -std::sqrt(3.0 / 7), 0.0, std::sqrt(3.0 / 7), 1.0}[i];
}

/// The Lagrange polynomial j on the nodes from `first` to 4 - first, without the factor `omitted`.
double evaluate_polynomial(size_t j, double x, size_t first = 0, size_t omitted = 5) {
  double value = 1;
  for (size_t k = first; k <= 4 - first; ++k) {
    if (k != j) value *= (k == omitted ? 1 : x - get_node(k)) / (get_node(j) - get_node(k));
  }
  return value;
}

}  // namespace

size_t get_index(size_t node, size_t axis) { return node / node_strides[axis] % 5; }

double get_half_side(const Cell& cell) { return std::ldexp(0.5, -static_cast<int>(cell[3])); }

Matrix tabulate_matrix(const std::function<double(size_t, size_t)>& get_entry) {
  Matrix matrix{};
  for (size_t index = 0; index < 25; ++index)
    matrix[index / 5][index % 5] = get_entry(index / 5, index % 5);
  return matrix;
}

const Matrix& get_derivative() {
  static const Matrix derivative = tabulate_matrix([](size_t i, size_t j) {
    double sum = 0;
    for (size_t k = 0; k < 5; ++k) sum += k == j ? 0 : evaluate_polynomial(j, get_node(i), 0, k);
    return sum;
  });
  return derivative;
}

Matrix make_refinement(long half) {
  return tabulate_matrix([&](size_t i, size_t j) {
    return evaluate_polynomial(j, (get_node(i) + (half == 0 ? -1 : 1)) / 2);
  });
}

Matrix make_coarsening(long half) {
  return tabulate_matrix([&](size_t i, size_t j) {
    const bool is_in_half = (i > 2) == (half == 1);
    return is_in_half ? evaluate_polynomial(j, 2 * get_node(i) + (half == 0 ? 1 : -1)) : 0;
  });
}

double get_projection(size_t i, size_t m) {
  if (i % 4 == 0) return m == 2 * i ? 1 : 0;
  const std::array omega{-weights[0], weights[1], weights[2], weights[3], 2 * weights[0],
                         weights[1],  weights[2], weights[3], -weights[0]};
  const double point = m <= 4 ? (get_node(m) - 1) / 2 : (get_node(m - 4) + 1) / 2;
  return omega[m] / 2 * evaluate_polynomial(i, point, 1) / weights[i];
}

Values multiply_along(size_t axis, const Matrix& matrix, const Values& values) {
  Values product(125);
  const size_t stride = node_strides[axis];
  for (size_t node = 0; node < 125; ++node) {
    const size_t i = node / stride % 5;
    const double* line = &values[node - i * stride];
    const double* row = matrix[i].data();
    double sum = 0;
    for (size_t j = 0; j < 5; ++j) sum += row[j] * line[j * stride];
    product[node] = sum;
  }
  return product;
}

Values get_masses(const Cell& cell) {
  static const Values unit_masses = [] {
    Values masses(125);
    for (size_t node = 0; node < 125; ++node)
      masses[node] = weights[node % 5] * weights[node / 5 % 5] * weights[node / 25];
    return masses;
  }();
  return std::pow(get_half_side(cell), 3) * unit_masses;
}

Cell get_child(const Cell& cell, long child) {
  return {2 * cell[0] + child % 2, 2 * cell[1] + child / 2 % 2, 2 * cell[2] + child / 4,
          cell[3] + 1};
}

Cell get_parent(const Cell& cell) { return {cell[0] / 2, cell[1] / 2, cell[2] / 2, cell[3] - 1}; }

std::vector<Cell> list_neighbors(const Cell& cell, size_t node) {
  std::vector<Cell> neighbors;
  for (long offsets = 0; offsets < 27; ++offsets) {
    const std::array offset{offsets % 3 - 1, offsets / 3 % 3 - 1, offsets / 9 - 1};
    Cell neighbor = cell;
    bool is_valid = std::ranges::count(offset, 0) % 3 != 0;
    for (size_t axis = 0; axis < 3 && is_valid; ++axis) {
      neighbor[axis] += offset[axis];
      is_valid =
          neighbor[axis] >> cell[3] == 0 &&
          (node == 125 || offset[axis] == 0 || get_index(node, axis) == (offset[axis] < 0 ? 0 : 4));
    }
    if (is_valid) neighbors.push_back(neighbor);
  }
  return neighbors;
}

size_t count_end_indices(size_t node) {
  return (get_index(node, 0) % 4 == 0) + (get_index(node, 1) % 4 == 0) +
         (get_index(node, 2) % 4 == 0);
}

Values multiply_for_child(Matrix (*make_matrix)(long), const Cell& child, Values values) {
  for (size_t axis = 0; axis < 3; ++axis)
    values = multiply_along(axis, make_matrix(child[axis] % 2), values);
  return values;
}

Point locate_node(const Cell& cell, size_t node) {
  Point point{};
  for (size_t axis = 0; axis < 3; ++axis) {
    point[axis] = get_half_side(cell) *
                  (2 * static_cast<double>(cell[axis]) + 1 + get_node(get_index(node, axis)));
  }
  return point;
}

}  // namespace npb::test::ua_reference
