#include "tests/kernel/ua_reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace npb::test::ua_reference {
namespace {

constexpr double diffusivity = 0.005;

}  // namespace

Point locate_source(double time) {
  return {3.0 / 7 + 3 * time, 2.0 / 7 + 3 * time, 2.0 / 7 + 3 * time};
}

Mesh::Mesh(long finest_level, const Point& center, double radius)
    : time_step(std::ldexp(0.04, -static_cast<int>(finest_level))),
      finest_level_(finest_level),
      radius_(radius) {
  split_cells(center);
  std::vector<std::pair<Cell, size_t>> hanging_nodes;
  for (const Cell& cell : elements) {
    for (size_t node = 0; node < 125; ++node) {
      if (is_hanging(cell, node)) {
        hanging_nodes.emplace_back(cell, node);
      } else {
        const size_t unknown =
            unknowns.emplace(get_label(cell, node), unknowns.size()).first->second;
        entries_[cell].push_back({node, unknown, 1});
      }
    }
  }
  for (const auto& [cell, node] : hanging_nodes) add_hanging_entries(cell, node);
}

void Mesh::split_cells(const Point& center) {
  const auto touches = [&](const Cell& cell) {
    double sum = 0;
    for (size_t axis = 0; axis < 3; ++axis) {
      const double nearest =
          std::clamp(center[axis], locate_node(cell, 0)[axis], locate_node(cell, 124)[axis]);
      sum += std::pow(nearest - center[axis], 2);
    }
    return sum < radius_ * radius_;
  };
  for (std::vector<Cell> pending{Cell{}}; !pending.empty();) {
    const Cell cell = pending.back();
    pending.pop_back();
    if (cell[3] == finest_level_ || !touches(cell)) continue;
    split_cells_.insert(cell);
    for (long child = 0; child < 8; ++child) pending.push_back(get_child(cell, child));
  }
  for (long level = finest_level_ - 1; level > 0; --level) {
    for (const Cell& cell : std::set(split_cells_)) {
      if (cell[3] != level) continue;
      for (const Cell& neighbor : list_neighbors(cell)) split_cells_.insert(get_parent(neighbor));
    }
  }
  for (const Cell& cell : split_cells_) {
    for (long child = 0; child < 8; ++child) {
      if (!split_cells_.contains(get_child(cell, child))) elements.insert(get_child(cell, child));
    }
  }
}

Label Mesh::get_label(const Cell& cell, size_t node) const {
  Label label{};
  for (size_t axis = 0; axis < 3; ++axis)
    label[axis] = (4 * cell[axis] + static_cast<long>(get_index(node, axis)))
                  << (finest_level_ - cell[3]);
  return label;
}

bool Mesh::is_on_boundary(const Label& label) const {
  return std::ranges::any_of(label, [&](long x) { return x % (4L << finest_level_) == 0; });
}

bool Mesh::is_hanging(const Cell& cell, size_t node) const {
  return count_end_indices(node) % 3 != 0 &&
         std::ranges::any_of(list_neighbors(cell, node),
                             [&](const Cell& other) { return split_cells_.contains(other); });
}

void Mesh::add_hanging_entries(const Cell& cell, size_t node) {
  std::vector<std::pair<Label, double>> terms{{{}, 1}};
  for (size_t axis = 0; axis < 3; ++axis) {
    std::vector<std::pair<Label, double>> extended_terms;
    for (size_t m = 0; m < 9; ++m) {
      const double factor = get_projection(get_index(node, axis), m);
      if (factor == 0) continue;
      for (auto [label, value] : terms) {
        label[axis] = (8 * cell[axis] + static_cast<long>(m)) << (finest_level_ - cell[3] - 1);
        extended_terms.emplace_back(label, factor * value);
      }
    }
    terms = extended_terms;
  }
  std::vector<Entry>& entries = entries_[cell];
  for (const auto& [label, value] : terms) entries.push_back({node, unknowns.at(label), value});
}

Field Mesh::expand(const Values& u) const {
  Field field;
  for (const auto& [cell, entries] : entries_) {
    Values& values = field[cell] = Values(125);
    for (const Entry& entry : entries) values[entry.node] += entry.value * u[entry.unknown];
  }
  return field;
}

Values Mesh::assemble(const Field& field) const {
  Values sums(unknowns.size());
  for (const auto& [cell, values] : field) {
    for (const Entry& entry : entries_.at(cell))
      sums[entry.unknown] += entry.value * values[entry.node];
  }
  for (const auto& [label, unknown] : unknowns) {
    if (is_on_boundary(label)) sums[unknown] = 0;
  }
  return sums;
}

Values Mesh::apply_operator(const Cell& cell, const Values& values) const {
  static const Matrix transpose =
      tabulate_matrix([](size_t i, size_t j) { return get_derivative()[j][i]; });
  const Values masses = get_masses(cell);
  Values product = masses * values / time_step;
  for (size_t axis = 0; axis < 3; ++axis) {
    product +=
        diffusivity / std::pow(get_half_side(cell), 2) *
        multiply_along(axis, transpose, masses * multiply_along(axis, get_derivative(), values));
  }
  return product;
}

Values Mesh::compute_diagonal() const {
  Values diagonal(unknowns.size());
  std::map<long, std::vector<Values>> operators_by_level;
  for (const auto& [cell, entries] : entries_) {
    std::vector<Values>& matrix = operators_by_level[cell[3]];
    while (matrix.size() < 125) {
      Values unit(125);
      unit[matrix.size()] = 1;
      matrix.push_back(apply_operator(cell, unit));
    }
    std::map<size_t, std::vector<Entry>> columns;
    for (const Entry& entry : entries) columns[entry.unknown].push_back(entry);
    for (const auto& [unknown, column] : columns) {
      for (const Entry& left : column) {
        for (const Entry& right : column)
          diagonal[unknown] += left.value * matrix[left.node][right.node] * right.value;
      }
    }
  }
  return diagonal;
}

Field Mesh::transfer(Field field) const {
  for (long level = finest_level_; level > 1; --level) {
    for (const auto& [cell, values] : Field(field)) {
      if (cell[3] != level || split_cells_.contains(get_parent(cell))) continue;
      field.try_emplace(get_parent(cell), 125).first->second +=
          multiply_for_child(make_coarsening, cell, values);
      field.erase(cell);
    }
  }
  for (long level = 1; level < finest_level_; ++level) {
    for (const auto& [cell, values] : Field(field)) {
      if (cell[3] != level || !split_cells_.contains(cell)) continue;
      for (long child = 0; child < 8; ++child)
        field[get_child(cell, child)] =
            multiply_for_child(make_refinement, get_child(cell, child), values);
      field.erase(cell);
    }
  }
  return field;
}

Values Mesh::convect(const Cell& cell, const Values& values, double time) const {
  std::array<Point, 125> points{};
  for (size_t node = 0; node < 125; ++node) points[node] = locate_node(cell, node);
  const auto compute_slope = [&](const Values& argument, double stage_time) {
    Values slope(125);
    const Point center = locate_source(stage_time);
    for (size_t node = 0; node < 125; ++node) {
      const Point& x = points[node];
      const double distance = std::hypot(x[0] - center[0], x[1] - center[1], x[2] - center[2]);
      if (distance <= radius_) slope[node] = 1 + std::cos(std::numbers::pi * distance / radius_);
    }
    for (size_t axis = 0; axis < 3; ++axis)
      slope -= 3 / get_half_side(cell) * multiply_along(axis, get_derivative(), argument);
    return slope;
  };
  const Values k1 = compute_slope(values, time);
  const Values k2 = compute_slope(values + time_step / 2 * k1, time + time_step / 2);
  const Values k3 = compute_slope(values + time_step / 2 * k2, time + time_step / 2);
  const Values k4 = compute_slope(values + time_step * k3, time + time_step);
  Values slope = (k1 + 2.0 * k2 + 2.0 * k3 + k4) / 6.0;
  for (size_t node = 0; node < 125; ++node) {
    if (is_on_boundary(get_label(cell, node))) slope[node] = 0;
  }
  return values + time_step * slope;
}

Values Mesh::average(const Field& field) const {
  Values sums(unknowns.size());
  Values weight_sums(unknowns.size());
  for (const auto& [cell, values] : field) {
    for (const Entry& entry : entries_.at(cell)) {
      // Only the entry of a node that does not hang is 1.
      if (entry.value != 1) continue;
      double weight = 1;
      if (count_end_indices(entry.node) == 3) {
        weight = 0;
        for (size_t axis = 0; axis < 3; ++axis) {
          Cell neighbor = cell;
          neighbor[axis] += get_index(entry.node, axis) == 0 ? -1 : 1;
          weight += !split_cells_.contains(neighbor);
        }
      }
      sums[entry.unknown] += weight * values[entry.node];
      weight_sums[entry.unknown] += weight;
    }
  }
  return sums / weight_sums;
}

Field Mesh::advance(const Field& temperature, double time, size_t cg_iteration_count) const {
  const auto multiply = [&](const Values& vector) {
    Field product = expand(vector);
    for (auto& [cell, values] : product) values = apply_operator(cell, values);
    return assemble(product);
  };
  Field field;
  for (const auto& [cell, values] : temperature) field[cell] = convect(cell, values, time);
  Values u = average(field);
  for (auto& [cell, values] : field) values *= get_masses(cell) / time_step;
  Values r = assemble(field) - multiply(u);
  const Values diagonal = compute_diagonal();
  Values p(u.size());
  double previous_rho = 1;
  for (size_t iteration = 0; iteration < cg_iteration_count; ++iteration) {
    const Values z = r / diagonal;
    const double rho = (r * z).sum();
    p = Values(z + rho / previous_rho * p);
    const Values q = multiply(p);
    const double gamma = rho / (p * q).sum();
    u += gamma * p;
    r -= gamma * q;
    previous_rho = rho;
  }
  return expand(u);
}

double integrate(const Field& field) {
  double integral = 0;
  for (const auto& [cell, values] : field) integral += (get_masses(cell) * values).sum();
  return integral;
}

Field solve(long finest_level, double radius, size_t step_count, size_t adaptation_interval,
            size_t cg_iteration_count) {
  Mesh mesh(finest_level, locate_source(0), radius);
  Field field = mesh.expand(Values(mesh.unknowns.size()));
  double time = 0;
  for (size_t step = 1; step <= step_count; ++step) {
    field = mesh.advance(field, time, cg_iteration_count);
    time += mesh.time_step;
    if (step % adaptation_interval != 0 || step == step_count) continue;
    mesh = Mesh(finest_level, locate_source(time), radius);
    field = mesh.transfer(field);
  }
  return field;
}

}  // namespace npb::test::ua_reference
