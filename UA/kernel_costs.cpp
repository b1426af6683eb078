#include "UA/kernel_costs.hpp"

#include <algorithm>

namespace npb::ua {

std::map<std::string, clu::Cost> compute_kernel_costs(const Mesh& mesh, const TransferPlan& plan,
                                                      size_t cg_iteration_count) {
  // The floating-point operations for a node. Those of the source depend on its position, and are
  // not counted.
  constexpr size_t axes_flops = 3 * 9 + 2;  // a 5 x 5 matrix along each axis, and their sum
  constexpr size_t operator_flops = axes_flops + 4;
  constexpr size_t convection_flops = 4 * (axes_flops + 6);
  constexpr size_t interpolation_flops = 3 * 9;
  // For a mortar row, in J or in its transpose.
  constexpr size_t row_flops = 3 * 17;

  const size_t node_count = UA_NODES_PER_ELEMENT * mesh.cells.size();
  const size_t length = mesh.get_vector_length();
  const size_t contribution_count = mesh.get_contribution_count();
  const size_t projection_flops = row_flops * mesh.row_count;
  const size_t merged_node_count = UA_NODES_PER_ELEMENT * plan.merged_children.size() / 8 /
                                   std::max<size_t>(plan.passes.size(), 1);

  const size_t field_size = node_count * sizeof(cl_double);
  const size_t vector_size = length * sizeof(cl_double);
  const size_t contributions_size = contribution_count * sizeof(cl_double);
  const size_t mesh_size =
      mesh.cells.size() * (UA_ENTITY_COUNT * sizeof(cl_uint) + sizeof(ua_cell)) +
      mesh.coarse_elements.size() * sizeof(ua_coarse_element) +
      mesh.row_count * sizeof(ua_mortar_row);
  const size_t scatter_size = mesh_size + contributions_size;

  // The first iteration reads no p, the last updates only u, and u is updated in every second one.
  const size_t count = std::max<size_t>(cg_iteration_count, 1);
  const clu::Cost multiplication{
      scatter_size + (2 * count - 1) * vector_size / count,
      (operator_flops + 2) * node_count + 2 * length + 2 * projection_flops};
  const clu::Cost update{((count + 2 * ceil_div(count, 2)) * vector_size +
                          (count - 1) * (4 * vector_size + contributions_size)) /
                             count,
                         4 * length + (count - 1) * (5 * length + contribution_count) / count};
  return {
      {"convect",
       {scatter_size + vector_size + field_size, convection_flops * node_count + projection_flops}},
      {"average_temperature", {contributions_size + 2 * vector_size, contribution_count}},
      {"compute_residual",
       {scatter_size + vector_size + field_size,
        (operator_flops + 2) * node_count + 2 * projection_flops}},
      {"precondition_residual",
       {contributions_size + 2 * vector_size, contribution_count + 2 * length}},
      {"multiply_direction", multiplication},
      {"update_vectors", update},
      {"expand_solution", {mesh_size + vector_size + field_size, projection_flops}},
      {"merge_cells",
       {9 * merged_node_count * sizeof(cl_double), interpolation_flops * merged_node_count}},
      {"transfer_field",
       {2 * field_size, interpolation_flops * UA_NODES_PER_ELEMENT * plan.refinement_count}},
      {"number_unknowns", {scatter_size, 0}},
      {"scatter_weights", {scatter_size, 8 * mesh.coarse_elements.size()}},
      {"scatter_diagonal", {scatter_size, 4 * node_count}},
      {"assemble_divisors", {contributions_size + vector_size, contribution_count - length}}};
}

}  // namespace npb::ua
