// BT-MZ's CPU variant. zone_adi_cpu.clh describes the layout, the defines and the synchronization.

// clang-format off
#include "BT/kernels/bt.clh"
#include "MZ/kernels/zone_adi_cpu.clh"
