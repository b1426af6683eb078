#include "tests/kernel/cfd_reference.hpp"

#include <complex>

#include "common/core/problem.hpp"

namespace npb::test {
namespace {

using Vector = ReferenceFlow::Vector;
using GridValues = ReferenceFlow::GridValues;
using Matrix = std::vector<Vector>;

constexpr double gamma = 1.4;
constexpr double mu = 0.1;
constexpr double kappa = 1.96;
constexpr double tau = 0.25;
constexpr std::array sigma{0.75, 0.75, 1.0};

template <class T>
T compute_pressure(const std::valarray<T>& u) {
  return (gamma - 1) * (u[4] - 0.5 * (u[1] * u[1] + u[2] * u[2] + u[3] * u[3]) / u[0]);
}

template <class T>
std::valarray<T> compute_generic_flux(const std::valarray<T>& u, size_t d, double f, double g) {
  std::valarray<T> e = u * (u[1 + d] / u[0]);
  e[1 + d] += compute_pressure(u);
  e[4] += compute_pressure(u) * u[1 + d] / u[0];
  std::valarray<T> w(5);
  w[4] = kappa * u[4] / u[0];
  for (size_t a = 0; a < 3; ++a) {
    const double weight = a == d ? 4.0 / 3 : 1;
    w[1 + a] = weight * u[1 + a] / u[0];
    w[4] += 0.5 * (weight - kappa) * u[1 + a] * u[1 + a] / (u[0] * u[0]);
  }
  return T(f) * e - T(g) * (T(mu) * w + T(sigma.at(d)) * u);
}

Vector make_unit_vector(size_t size, size_t index) {
  Vector e(size);
  e[index] = 1;
  return e;
}

/// Solves A x = b by Gauss-Jordan elimination, for the matrix A with these `columns`.
Vector solve_dense(Matrix columns, const Vector& b) {
  columns.push_back(b);
  for (size_t k = 0; k < b.size(); ++k) {
    for (size_t j = k + 1; j < columns.size(); ++j) {
      const double factor = columns[j][k] / columns[k][k];
      if (factor == 0) continue;
      columns[j] -= factor * columns[k];
      columns[j][k] = factor;
    }
  }
  return columns.back();
}

Vector transform_to_characteristic(const Vector& u, const Vector& x) {
  const double c = std::sqrt(gamma * compute_pressure(u) / u[0]);
  Vector y(5);
  double dp = x[4];
  for (size_t a = 1; a <= 3; ++a) {
    const double v = u[a] / u[0];
    y[a] = (x[a] - v * x[0]) / u[0];
    dp += 0.5 * v * v * x[0] - v * x[a];
  }
  y[0] = x[0] - (gamma - 1) * dp / (c * c);
  y[4] = (gamma - 1) * dp / (u[0] * c);
  return y;
}

ReferenceFlow::Geometry make_unit_cube(ReferenceFlow::Point grid) {
  std::array<double, 3> cell_counts{};
  for (size_t d = 0; d < 3; ++d) cell_counts.at(d) = static_cast<double>(grid.at(d) - 1);
  return {cell_counts, cell_counts};
}

}  // namespace

ReferenceFlow::ReferenceFlow(Point grid, double dt, double omega)
    : ReferenceFlow(grid, dt, omega, make_unit_cube(grid)) {}

ReferenceFlow::ReferenceFlow(Point grid, double dt, double omega, const Geometry& geometry)
    : grid_size_(grid),
      stride_{1, grid[0], grid[0] * grid[1]},
      inverse_spacing_(geometry.inverse_spacing),
      dt_(dt),
      omega_(omega) {
  for (size_t p = 0; p < grid_size_[0] * grid_size_[1] * grid_size_[2]; ++p) {
    std::array<double, 3> xi{};
    for (size_t d = 0; d < 3; ++d)
      xi[d] = static_cast<double>(get_point(p)[d]) / geometry.coordinate_divisor[d];
    exact_.push_back(compute_exact_solution(xi));
    state_.push_back(exact_.back());
    if (!is_interior(p)) continue;
    interior_indices_.push_back(p);
    Vector product(1, 5);
    for (size_t d = 0; d < 3; ++d) {
      auto low = xi;
      auto high = xi;
      low[d] = 0;
      high[d] = 1;
      product *=
          1.0 - ((1 - xi[d]) * compute_exact_solution(low) + xi[d] * compute_exact_solution(high));
    }
    state_.back() = 1.0 - product;
  }
  forcing_ = apply_operator(exact_);
}

ReferenceFlow::Point ReferenceFlow::get_point(size_t index) const {
  return {index % grid_size_[0], index / grid_size_[0] % grid_size_[1], index / stride_[2]};
}

size_t ReferenceFlow::get_index(Point point) const {
  return point[0] + point[1] * stride_[1] + point[2] * stride_[2];
}

bool ReferenceFlow::is_interior(size_t index) const {
  return std::ranges::equal(get_point(index), grid_size_,
                            [](size_t i, size_t n) { return 0 < i && i < n - 1; });
}

Vector ReferenceFlow::compute_exact_solution(std::array<double, 3> xi) {
  static const std::vector<std::vector<double>> table =
      load_class_table("cfd")["exact_solution_coefficients"];
  Vector u(5);
  for (size_t c = 0; c < 5; ++c) {
    u[c] = table[c][0];
    for (size_t term = 0; term < 12; ++term) {
      const size_t power = term / 3 + 1;
      u[c] += table[c][1 + term] * std::pow(xi[term % 3], power);
    }
  }
  return u;
}

Vector ReferenceFlow::compute_flux(const Vector& u, size_t axis, double f, double g) {
  return compute_generic_flux(u, axis, f, g);
}

/// K^- x, 2 G x or K^+ x for a side of -1, 0 or +1.
Vector ReferenceFlow::multiply_block(const Vector& u, size_t axis, double side,
                                     const Vector& x) const {
  constexpr double step = 1e-100;
  const double cell_count = inverse_spacing_[axis];
  std::valarray<std::complex<double>> z(5);
  for (size_t c = 0; c < 5; ++c) z[c] = {u[c], step * x[c]};
  z = compute_generic_flux(z, axis, side * dt_ * cell_count / 2,
                           (side == 0 ? -2 : 1) * dt_ * cell_count * cell_count);
  Vector y(5);
  for (size_t c = 0; c < 5; ++c) y[c] = z[c].imag() / step;
  return y;
}

double ReferenceFlow::get_dissipation_weight(size_t axis, size_t i, size_t j) const {
  const size_t last = grid_size_[axis] - 2;
  const size_t distance = std::max(i, j) - std::min(i, j);
  if (j < 1 || j > last || distance > 2) return 0;
  return tau * std::array{i == 1 || i == last ? 5 : 6, -4, 1}.at(distance);
}

GridValues ReferenceFlow::apply_operator(const GridValues& u) const {
  GridValues result(u.size(), Vector(5));
  for (const size_t p : interior_indices_) {
    for (size_t d = 0; d < 3; ++d) {
      const double cell_count = inverse_spacing_[d];
      result[p] += compute_flux(u[p - stride_[d]], d, cell_count / 2, -cell_count * cell_count) +
                   compute_flux(u[p], d, 0, 2 * cell_count * cell_count) +
                   compute_flux(u[p + stride_[d]], d, -cell_count / 2, -cell_count * cell_count);
      const size_t i = get_point(p)[d];
      for (size_t j = 0; j < grid_size_[d]; ++j)
        result[p] -= get_dissipation_weight(d, i, j) * u[p + (j - i) * stride_[d]];
    }
  }
  return result;
}

GridValues ReferenceFlow::compute_residual(double scale) const {
  GridValues r = apply_operator(state_);
  for (const size_t p : interior_indices_) r[p] = scale * (r[p] - forcing_[p]);
  return r;
}

GridValues ReferenceFlow::convert_to_characteristic(const GridValues& x,
                                                    const GridValues& state) const {
  GridValues y = x;
  for (const size_t p : interior_indices_) y[p] = transform_to_characteristic(state[p], x[p]);
  return y;
}

/// Solves each line as one dense system. In SP's variables, the speed of sound couples pi with v'
/// along the axis. The kernels diagonalize that coupling, and this function does not.
void ReferenceFlow::solve_lines(GridValues& x, size_t axis, bool is_diagonalized) const {
  const size_t count = grid_size_[axis] - 2;
  const double cell_count = inverse_spacing_[axis];
  const auto multiply = [&](const Vector& u, double side, const Vector& y) -> Vector {
    if (!is_diagonalized) return multiply_block(u, axis, side, y);
    Vector advection = u[1 + axis] / u[0] * y;
    advection[4] += std::sqrt(gamma * compute_pressure(u) / u[0]) * y[1 + axis];
    advection[1 + axis] += std::sqrt(gamma * compute_pressure(u) / u[0]) * y[4];
    return dt_ * cell_count *
           (side / 2 * advection +
            (side == 0 ? 2 : -1) * cell_count * (sigma[axis] + mu * kappa / u[0]) * y);
  };
  for (const size_t first : interior_indices_) {
    if (get_point(first)[axis] != 1) continue;
    Matrix columns;
    Vector b(5 * count);
    for (size_t j = 0; j < count; ++j) {
      const size_t p = first + j * stride_[axis];
      b[std::slice(5 * j, 5, 1)] = x[p];
      for (size_t c = 0; c < 5; ++c) {
        Vector column = make_unit_vector(5 * count, 5 * j + c);
        for (size_t i = 0; i < count; ++i) {
          const double side = static_cast<double>(j) - static_cast<double>(i);
          if (std::abs(side) <= 1)
            column[std::slice(5 * i, 5, 1)] += multiply(state_[p], side, make_unit_vector(5, c));
          if (is_diagonalized)
            column[5 * i + c] += dt_ * get_dissipation_weight(axis, i + 1, j + 1);
        }
        columns.push_back(column);
      }
    }
    b = solve_dense(columns, b);
    for (size_t j = 0; j < count; ++j) x[first + j * stride_[axis]] = b[std::slice(5 * j, 5, 1)];
  }
}

void ReferenceFlow::run_ssor_sweep(GridValues& x, bool is_lower) const {
  std::vector<size_t> order = interior_indices_;
  if (!is_lower) std::ranges::reverse(order);
  for (const size_t p : order) {
    Matrix diagonal;
    for (size_t c = 0; c < 5; ++c) diagonal.push_back(make_unit_vector(5, c));
    Vector off_diagonal_sum(5);
    for (size_t d = 0; d < 3; ++d) {
      for (size_t c = 0; c < 5; ++c)
        diagonal[c] += multiply_block(state_[p], d, 0, make_unit_vector(5, c));
      const size_t q = is_lower ? p - stride_[d] : p + stride_[d];
      off_diagonal_sum += omega_ * multiply_block(state_[q], d, is_lower ? -1 : 1, x[q]);
    }
    x[p] = is_lower ? solve_dense(diagonal, x[p] - off_diagonal_sum)
                    : Vector(x[p] - solve_dense(diagonal, off_diagonal_sum));
  }
}

ReferenceFlow::Checkpoints ReferenceFlow::run_time_step(const std::string& benchmark) {
  GridValues x = compute_residual(dt_);
  Checkpoints checkpoints{{"initial_field", state_}, {"forcing", forcing_}, {"first_rhs", x}};
  if (benchmark == "lu") {
    for (const bool is_lower : {true, false}) {
      run_ssor_sweep(x, is_lower);
      checkpoints[is_lower ? "after_lower_sweep" : "after_upper_sweep"] = x;
    }
    for (Vector& z : x) z /= omega_ * (2 - omega_);
  } else {
    if (benchmark == "sp") checkpoints["wave_variables"] = x = convert_to_characteristic(x, state_);
    for (size_t axis = 0; axis < 3; ++axis) {
      solve_lines(x, axis, benchmark == "sp");
      checkpoints["after_solve_" + std::to_string(axis)] = x;
    }
  }
  if (benchmark == "sp") {
    for (const size_t p : interior_indices_) {
      Matrix forward;
      for (size_t c = 0; c < 5; ++c)
        forward.push_back(transform_to_characteristic(state_[p], make_unit_vector(5, c)));
      x[p] = solve_dense(forward, x[p]);
    }
    checkpoints["increment"] = x;
  }
  for (const size_t p : interior_indices_) state_[p] += x[p];
  checkpoints["field_after_step"] = state_;
  return checkpoints;
}

Vector ReferenceFlow::compute_norms(const GridValues& field) const {
  Vector sum(5);
  for (const size_t p : interior_indices_) sum += field[p] * field[p];
  return std::sqrt(sum / static_cast<double>(interior_indices_.size()));
}

double ReferenceFlow::compute_surface_integral() const {
  const Point low{1, 1, 2};
  const Point high{grid_size_[0] - 2, grid_size_[1] - 3, grid_size_[2] - 2};
  double sum = 0;
  for (const size_t p : interior_indices_) {
    const Point position = get_point(p);
    std::array<double, 3> on_face{};
    std::array<double, 3> width{};
    for (size_t d = 0; d < 3; ++d) {
      on_face[d] = position[d] == low[d] || position[d] == high[d] ? 1 : 0;
      width[d] = low[d] <= position[d] && position[d] <= high[d]
                     ? (1 - on_face[d] / 2) / inverse_spacing_[d]
                     : 0;
    }
    for (size_t d = 0; d < 3; ++d)
      sum += on_face[d] * width[(d + 1) % 3] * width[(d + 2) % 3] * compute_pressure(state_[p]);
  }
  return sum;
}

Json ReferenceFlow::compute_results(const std::string& benchmark) const {
  GridValues error = state_;
  for (const size_t p : interior_indices_) error[p] -= exact_[p];
  Json results{{"residual_norms", compute_norms(compute_residual(1))},
               {"error_norms", compute_norms(error)}};
  if (benchmark == "lu") results["surface_integral"] = compute_surface_integral();
  return results;
}

}  // namespace npb::test
