// SP-MZ's CPU variant. zone_adi_cpu.clh describes the layout, the defines and the synchronization.

// clang-format off
#include "SP/kernels/sp.clh"
#include "MZ/kernels/zone_adi_cpu.clh"
