// SP's CPU variant. adi_cpu.clh describes the layout, the defines and the synchronization.

// clang-format off
#include "SP/kernels/sp.clh"
#include "common/cfd/kernels/adi_cpu.clh"
