// The program of the kernels that run once for each mesh, for both variants (adaptation and mortar
// in NPB). The included files describe their layouts, defines and synchronization.

#include "UA/kernels/connectivity.clh"
#include "UA/kernels/transfer.clh"
