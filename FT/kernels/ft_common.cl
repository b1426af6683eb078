// The kernels that both variants of FT use: the tables and the checksum.
//
// Layout: see tables.clh. The host locates the checksum's samples, so any field layout works.
// Defines, besides those of tables.clh:
//   ALPHA            the diffusion coefficient
//   ITERATION_COUNT  the number of time steps
//   SAMPLE_COUNT     the number of points in a checksum
//   LANE_COUNT       the distance in doubles from a real part to its imaginary part
// Synchronization: checksum runs as a single work-group, and uses its barriers.

#include "FT/kernels/tables.clh"
#include "common/kernels/reduce.clh"
#include "common/kernels/segmented.clh"

// One work-item computes each decay factor (compute_indexmap in NPB). Those of the first step also
// compute the twiddle factors (fft_init).
KERNEL make_tables(global double2* twiddles, global double* decay_factors) {
  const uint step = get_global_id(0) / TABLE_SIZE;
  const uint entry = get_global_id(0) % TABLE_SIZE;
  if (step >= ITERATION_COUNT) return;
  const uint length = entry < Y_TABLE_OFFSET ? NX : entry < Z_TABLE_OFFSET ? NY : NZ;
  const uint index = entry - (entry < Y_TABLE_OFFSET   ? X_TABLE_OFFSET
                              : entry < Z_TABLE_OFFSET ? Y_TABLE_OFFSET
                                                       : Z_TABLE_OFFSET);

  const double frequency = min(index, length - index);
  decay_factors[get_global_id(0)] =
      exp(-4 * ALPHA * M_PI * M_PI * frequency * frequency * (step + 1));

  if (step != 0) return;
  // In the terms of butterfly.clh, index = j * span + k.
  uint span = 1;
  while (span * RADIX <= index) span *= RADIX;
  const double angle_over_pi = 2.0 * (index / span * (index % span)) / min(span * RADIX, length);
  twiddles[entry] = (double2)(cospi(angle_over_pi), sinpi(angle_over_pi));
}

// sample_offsets[SAMPLE_COUNT] has the offset of each sample's real part in `field`.
KERNEL checksum(SEGMENTED(global const double*, field), global const ulong* sample_offsets,
                global double2* checksums, uint step) {
  local double scratch[WORK_GROUP_SIZE];
  double2 sum = 0;
  for (uint q = get_local_id(0); q < SAMPLE_COUNT; q += WORK_GROUP_SIZE) {
    if (sample_offsets[q] == REMOTE_SAMPLE_OFFSET) continue;
    global const double* sample = LOCATE(field, sample_offsets[q]);
    sum += (double2)(sample[0], sample[LANE_COUNT]);
  }
  sum.x = group_sum(sum.x, scratch);
  sum.y = group_sum(sum.y, scratch);
  if (get_local_id(0) == 0) checksums[step] = sum / ((double)NX * NY * NZ);
}
