#pragma once

// The floating-point operations of the shared kernel functions for one point. A multiply-add counts
// as two, and a reciprocal or a square root as one.

#include <cstddef>

namespace npb::cfd {

/// compute_primitives(): a reciprocal, 4 quotients, 6 for the kinetic energy and 3 for the
/// pressure.
constexpr size_t primitives_flops = 14;
/// The same where the pressure is not used.
constexpr size_t primitives_without_pressure_flops = primitives_flops - 3;
/// compute_perturbation(): 9 for the velocity, 3 for the energy and 9 for the pressure.
constexpr size_t perturbation_flops = 21;
/// apply_block(): 4 for its coefficients, 19 for the first four components and 19 for the energy.
constexpr size_t apply_block_flops = 42;
/// compute_residual_at(): the primitives of 7 points, 5 for the scaling, and along each axis 24 for
/// the center, 30 for each neighbor and 10 for each second neighbor.
constexpr size_t residual_flops = 7 * primitives_flops + 5 + 3 * (24 + 2 * 30 + 2 * 10);

}  // namespace npb::cfd
