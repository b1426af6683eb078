#pragma once

#include <array>
#include <map>
#include <string>
#include <valarray>
#include <vector>

#include "common/support/json.hpp"

namespace npb::test {

/// A direct implementation of the definitions of SP, BT and LU, with dense matrices, and with
/// Jacobians by complex-step differentiation.
class ReferenceFlow {
 public:
  using Vector = std::valarray<double>;
  using GridValues = std::vector<Vector>;
  using Point = std::array<size_t, 3>;
  using Checkpoints = std::map<std::string, GridValues>;

  /// How a zone of a multi-zone benchmark differs from the unit cube.
  struct Geometry {
    std::array<double, 3> inverse_spacing;
    std::array<double, 3> coordinate_divisor;  ///< a point's coordinate is its index over this
  };

  /// On the unit cube.
  ReferenceFlow(Point grid, double dt, double omega = 1.2);
  ReferenceFlow(Point grid, double dt, double omega, const Geometry& geometry);

  /// Runs one time step of "sp", "bt" or "lu". Returns its intermediate fields, named as in
  /// tests/checkpoints/cfd.json.
  Checkpoints run_time_step(const std::string& benchmark);
  /// The "results" of a report for the current state.
  [[nodiscard]] Json compute_results(const std::string& benchmark) const;

  GridValues& get_state() { return state_; }
  [[nodiscard]] const GridValues& get_exact_state() const { return exact_; }
  static Vector compute_exact_solution(std::array<double, 3> xi);

  [[nodiscard]] Point get_point(size_t index) const;
  [[nodiscard]] size_t get_index(Point point) const;
  [[nodiscard]] Vector compute_norms(const GridValues& field) const;

  /// f E(u) - g (W(u) + sigma u) along an axis.
  static Vector compute_flux(const Vector& u, size_t axis, double f, double g);
  [[nodiscard]] GridValues convert_to_characteristic(const GridValues& x,
                                                     const GridValues& state) const;

 private:
  [[nodiscard]] bool is_interior(size_t index) const;
  [[nodiscard]] Vector multiply_block(const Vector& u, size_t axis, double side,
                                      const Vector& x) const;
  [[nodiscard]] double get_dissipation_weight(size_t axis, size_t i, size_t j) const;
  [[nodiscard]] GridValues apply_operator(const GridValues& u) const;
  [[nodiscard]] GridValues compute_residual(double scale) const;
  [[nodiscard]] double compute_surface_integral() const;
  void solve_lines(GridValues& x, size_t axis, bool is_diagonalized) const;
  void run_ssor_sweep(GridValues& x, bool is_lower) const;

  Point grid_size_, stride_;
  std::array<double, 3> inverse_spacing_;
  double dt_, omega_;
  std::vector<size_t> interior_indices_;
  GridValues exact_, forcing_, state_;
};

}  // namespace npb::test
