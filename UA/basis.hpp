#pragma once

#include <array>

#include "common/clu/sources.hpp"

namespace npb::ua {

/// The Gauss-Lobatto nodes of order 4 on [-1, 1].
std::array<double, 5> get_basis_nodes();

/// The matrices and tables that kernels/basis.clh lists. They do not depend on the mesh.
clu::Defines make_basis_defines();

}  // namespace npb::ua
