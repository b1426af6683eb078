// The faults of drivers that common/clu/architecture.cpp works around, each reduced to a few lines.
// Each kernel runs as one work-item, reads x[0] to x[3], and stores its result in x[4].

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// With x = {1 + 2^-30, 1 - 2^-30, -1}, the result is -2^-60. Mesa's llvmpipe gives 0.
kernel void fused_multiply_add(global double* x) { x[4] = fma(x[0], x[1], x[2]); }

typedef struct {
  double first, second;
} pair;

// The result is x[0] + x[2]. Mesa's Rusticl deletes the first iteration's stores to `temporary`.
kernel void copied_struct(global double* x) {
  pair pairs[2];
  for (int i = 0; i < 2; ++i) {
    const pair temporary = {x[2 * i], x[2 * i + 1]};
    pairs[i] = temporary;
  }
  x[4] = pairs[0].first + pairs[1].first;
}
