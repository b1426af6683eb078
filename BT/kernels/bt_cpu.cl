// BT's CPU variant. adi_cpu.clh describes the layout, the defines and the synchronization.

// clang-format off
#include "BT/kernels/bt.clh"
#include "common/cfd/kernels/adi_cpu.clh"
