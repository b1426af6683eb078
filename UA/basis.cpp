#include "UA/basis.hpp"

#include <cmath>

#include <span>
#include <vector>

namespace npb::ua {
namespace {

using Line = std::array<double, 5>;
using Matrix = std::array<Line, 5>;

constexpr Line quadrature_weights{1.0 / 10, 49.0 / 90, 32.0 / 45, 49.0 / 90, 1.0 / 10};
constexpr size_t mortar_point_count = 9;

/// The polynomial that is 1 at nodes[index] and 0 at the other nodes.
double evaluate_lagrange(std::span<const double> nodes, size_t index, double x) {
  double value = 1;
  for (size_t k = 0; k < nodes.size(); ++k) {
    if (k != index) value *= (x - nodes[k]) / (nodes[index] - nodes[k]);
  }
  return value;
}

/// The weights that interpolate from the nodes to x.
Line make_interpolation(double x) {
  Line weights{};
  for (size_t j = 0; j < 5; ++j) weights[j] = evaluate_lagrange(get_basis_nodes(), j, x);
  return weights;
}

/// The nodes of the two halves of [-1, 1], which share their middle.
double get_mortar_point(size_t m) {
  return m < 4 ? (get_basis_nodes()[m] - 1) / 2 : (get_basis_nodes()[m - 4] + 1) / 2;
}

Matrix make_derivative() {
  constexpr Line legendre_values{1, -3.0 / 7, 3.0 / 8, -3.0 / 7, 1};
  const Line nodes = get_basis_nodes();
  Matrix derivative{};
  for (size_t i = 0; i < 5; ++i) {
    for (size_t j = 0; j < 5; ++j) {
      if (i != j)
        derivative[i][j] = legendre_values[i] / legendre_values[j] / (nodes[i] - nodes[j]);
    }
  }
  derivative[0][0] = -5;
  derivative[4][4] = 5;
  return derivative;
}

/// W^-1 K, where K = D^T W D.
Matrix make_scaled_stiffness() {
  const Matrix derivative = make_derivative();
  Matrix stiffness{};
  for (size_t i = 0; i < 5; ++i) {
    for (size_t j = 0; j < 5; ++j) {
      // The matrix is symmetric about its center, and equal entries can share a register.
      if (5 * i + j > 12) {
        stiffness[i][j] = stiffness[4 - i][4 - j];
        continue;
      }
      for (size_t k = 0; k < 5; ++k)
        stiffness[i][j] += derivative[k][i] * quadrature_weights[k] * derivative[k][j];
      stiffness[i][j] /= quadrature_weights[i];
    }
  }
  return stiffness;
}

/// Column m of the mortar projection J.
Line make_projection_column(size_t m) {
  const Line nodes = get_basis_nodes();
  const double weight = m == 4       ? quadrature_weights[0]
                        : m % 4 == 0 ? -quadrature_weights[0] / 2
                                     : quadrature_weights[m % 4] / 2;
  Line column{m == 0 ? 1.0 : 0.0, 0, 0, 0, m == 8 ? 1.0 : 0.0};
  for (size_t i = 1; i <= 3; ++i) {
    column[i] = weight * evaluate_lagrange({&nodes[1], 3}, i - 1, get_mortar_point(m)) /
                quadrature_weights[i];
  }
  return column;
}

/// Appends the forms kappa and mu of q^T H q, where q is an element's part of the column of Q for
/// the mortar point `point`. The point lies at the lower end of each axis along which it is 0.
/// Bit S of `support` says that q covers the entity that extends along the set S of axes.
void append_column_forms(const std::array<size_t, 3>& point, unsigned support,
                         std::vector<double>& forms) {
  static const Matrix stiffness = make_scaled_stiffness();
  const std::array factors{make_projection_column(point[0]), make_projection_column(point[1]),
                           make_projection_column(point[2])};
  const auto get_entry = [&](const std::array<size_t, 3>& node) {
    const size_t axes = (node[0] != 0) + 2 * (node[1] != 0) + 4 * (node[2] != 0);
    return (support >> axes & 1) * factors[0][node[0]] * factors[1][node[1]] * factors[2][node[2]];
  };
  double kappa = 0;
  double mu = 0;
  for (size_t index = 0; index < 125; ++index) {
    const std::array node{index % 5, index / 5 % 5, index / 25};
    double weighted_entry = get_entry(node);
    if (weighted_entry == 0) continue;
    for (const size_t i : node) weighted_entry *= quadrature_weights[i];
    mu += weighted_entry * get_entry(node);
    for (size_t axis = 0; axis < 3; ++axis) {
      std::array other = node;
      for (other[axis] = 0; other[axis] < 5; ++other[axis])
        kappa += weighted_entry * stiffness[node[axis]][other[axis]] * get_entry(other);
    }
  }
  forms.insert(forms.end(), {kappa, mu});
}

std::vector<double> make_row_forms() {
  constexpr unsigned x_edge = 1 << 1;
  constexpr unsigned xy_face = 1 << 3;
  constexpr unsigned xz_face = 1 << 5;
  std::vector<double> forms;
  for (size_t position = 1; position <= 7; ++position) {
    for (size_t m = 1; m <= 7; ++m) append_column_forms({m, position, 0}, xy_face, forms);
  }
  for (const unsigned support : {x_edge, x_edge | xy_face, x_edge | xy_face | xz_face}) {
    for (size_t m = 1; m <= 7; ++m) append_column_forms({m, 0, 0}, support, forms);
  }
  return forms;
}

std::vector<double> make_corner_forms() {
  std::vector<double> forms;
  for (unsigned pattern = 0; pattern < 64; ++pattern)
    append_column_forms({0, 0, 0}, 2 * pattern + 1, forms);
  return forms;
}

std::vector<double> flatten_lines(std::span<const Line> lines) {
  std::vector<double> values;
  for (const Line& line : lines) values.insert(values.end(), line.begin(), line.end());
  return values;
}

clu::Defines compute_basis_defines() {
  const Line nodes = get_basis_nodes();
  std::array<Line, mortar_point_count> projection{};
  for (size_t m = 0; m < projection.size(); ++m) projection[m] = make_projection_column(m);
  std::array<Line, 10> refinement{};
  for (size_t row = 0; row < refinement.size(); ++row)
    refinement[row] = make_interpolation(get_mortar_point(4 * (row / 5) + row % 5));
  std::array<Line, 10> coarsening{};
  coarsening[0][0] = coarsening[2][4] = coarsening[5 + 4][4] = 1;
  coarsening[1] = make_interpolation(2 * nodes[1] + 1);
  coarsening[5 + 3] = make_interpolation(2 * nodes[3] - 1);
  return {{"NODE_VALUES", flatten_lines({&nodes, 1})},
          {"WEIGHT_VALUES", flatten_lines({&quadrature_weights, 1})},
          {"DERIVATIVE_VALUES", flatten_lines(make_derivative())},
          {"STIFFNESS_VALUES", flatten_lines(make_scaled_stiffness())},
          {"PROJECTION_VALUES", flatten_lines(projection)},
          {"REFINEMENT_VALUES", flatten_lines(refinement)},
          {"COARSENING_VALUES", flatten_lines(coarsening)},
          {"ROW_FORM_VALUES", make_row_forms()},
          {"CORNER_FORM_VALUES", make_corner_forms()}};
}

}  // namespace

std::array<double, 5> get_basis_nodes() {
  const double inner_node = std::sqrt(3.0 / 7);
  return {-1, -inner_node, 0, inner_node, 1};
}

clu::Defines make_basis_defines() {
  static const clu::Defines defines = compute_basis_defines();
  return defines;
}

}  // namespace npb::ua
