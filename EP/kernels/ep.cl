// EP: generates Gaussian pairs from NPB's random stream, sums their absolute values, and counts
// them by annulus. The variants differ only in WORK_GROUP_SIZE and LANE_COUNT.
//
// Each lane skips ahead in the stream to its own range of consecutive pairs. This part's pairs are
//
//   first_pair + [launch][work-group][work-item][lane][PAIRS_PER_LANE]
//
// The lanes beyond PAIR_COUNT compute like the others, and their results are discarded. The results
// of the work-groups are partial_sums[group][x or y] and partial_counts[group][annulus], to which
// each launch after the first adds.
//
// Defines, besides SEED (random.clh) and LANE_COUNT (simd.clh):
//   PAIR_COUNT              this part's pairs
//   PAIRS_PER_LANE          a power of two that divides PAIR_COUNT
//   GROUP_COUNT             the work-groups of generate_gaussian_pairs
//   LAUNCH_COUNT            its launches, each short enough for a watchdog
//   SUM_COUNT               2: the sums of |x| and of |y|
//   ANNULUS_COUNT           at most 10
// Synchronization: only the barriers of group_sum(). Another kernel adds the partial results in a
// fixed order, so that the sums are reproducible.

#include "common/kernels/elementary.clh"
#include "common/kernels/random.clh"
#include "common/kernels/reduce.clh"

// During a batch of pairs, the counts of all annuli are bit fields of one 64-bit integer, which
// avoids an array with a variable index.
#define BITS_PER_COUNT 6
#define BATCH_SIZE 32

STATIC_ASSERT(SUM_COUNT == 2, a_pair_has_two_coordinates);
STATIC_ASSERT(ANNULUS_COUNT <= 64 / BITS_PER_COUNT, the_packed_counts_fit_in_64_bits);
STATIC_ASSERT(BATCH_SIZE < (1 << BITS_PER_COUNT), a_batch_cannot_overflow_a_packed_count);
STATIC_ASSERT(PAIRS_PER_LANE < BATCH_SIZE || PAIRS_PER_LANE % BATCH_SIZE == 0,
              batches_are_complete);
STATIC_ASSERT(PAIR_COUNT % PAIRS_PER_LANE == 0, the_range_of_a_lane_is_complete);
STATIC_ASSERT(GROUP_COUNT == CEIL_DIV(PAIR_COUNT / PAIRS_PER_LANE + 0UL,
                                      1UL * LAUNCH_COUNT * WORK_GROUP_SIZE * LANE_COUNT),
              work_groups_cover_the_pairs);

typedef VECTOR_TYPE(uint) simd_uint;

// Marsaglia's polar method, for uniform samples `a` and `b` in (-1, 1). It has no branch: a
// rejected pair continues with t = 1, and so adds zero.
INLINE void accumulate_pair(simd_double a, simd_double b, simd_double* sum_x, simd_double* sum_y,
                            simd_ulong* packed_counts) {
  const simd_double radius_squared = a * a + b * b;
  const simd_mask is_accepted = radius_squared <= 1;
  const simd_double t = is_accepted ? radius_squared : 1;
  const simd_double minus_2_log = compute_scaled_log(-2, t);
  // sqrt(L / t) = L / sqrt(L t). The term 2^-500 changes only a product of 0, where t is 1.
  const simd_double scale = multiply_rsqrt(minus_2_log, minus_2_log * t + 0x1p-500);
  const simd_double x = fabs(a * scale);
  const simd_double y = fabs(b * scale);
  *sum_x += x;
  *sum_y += y;
  const VECTOR_TYPE(int) annulus = max(VECTOR_TYPE(convert_int)(x), VECTOR_TYPE(convert_int)(y));
  *packed_counts += (is_accepted ? (simd_ulong)1 : 0)
                    << VECTOR_TYPE(convert_ulong)(annulus * BITS_PER_COUNT);
}

// The sum of the first `active_lane_count` lanes.
INLINE double sum_active_lanes(simd_double values, int active_lane_count) {
  double lanes[LANE_COUNT];
  store_lanes(values, lanes);
  double sum = 0;
  for (int lane = 0; lane < active_lane_count; ++lane) sum += lanes[lane];
  return sum;
}

INLINE ulong sum_active_lanes_uint(simd_uint values, int active_lane_count) {
  uint lanes[LANE_COUNT];
  store_lanes(values, lanes);
  ulong sum = 0;
  for (int lane = 0; lane < active_lane_count; ++lane) sum += lanes[lane];
  return sum;
}

// `pair_limit` is PAIRS_PER_LANE, or 0 for a warm-up launch that generates nothing.
KERNEL generate_gaussian_pairs(global double* partial_sums, global ulong* partial_counts,
                               ulong first_pair, uint launch, uint pair_limit) {
  const ulong first = ((ulong)launch * GROUP_COUNT * WORK_GROUP_SIZE + get_global_id(0)) *
                      LANE_COUNT * PAIRS_PER_LANE;
  const bool is_first_launch = LAUNCH_COUNT == 1 || launch == 0;
  // The sample that precedes each lane's first pair.
  simd_double b =
      2 * to_uniform(compute_random_states(2 * (first_pair + first), 2UL * PAIRS_PER_LANE)) - 1;
  simd_double sums[SUM_COUNT] = {0, 0};
  simd_uint counts[ANNULUS_COUNT];
  FOR_UNROLLED(annulus, ANNULUS_COUNT) counts[annulus] = 0;

  for (uint pair = 0; pair < pair_limit; pair += BATCH_SIZE) {
    simd_double sum_x = 0;
    simd_double sum_y = 0;
    simd_ulong packed_counts = 0;
    UNROLL_BY(8) for (int i = 0; i < MIN(BATCH_SIZE, PAIRS_PER_LANE); ++i) {
      const simd_double a = next_centered_sample(b);
      b = next_centered_sample(a);
      accumulate_pair(a, b, &sum_x, &sum_y, &packed_counts);
    }
    sums[0] += sum_x;
    sums[1] += sum_y;
    FOR_UNROLLED(annulus, ANNULUS_COUNT) {
      counts[annulus] += VECTOR_TYPE(convert_uint)(packed_counts >> annulus * BITS_PER_COUNT) &
                         ((1U << BITS_PER_COUNT) - 1);
    }
  }

  const int active_lane_count =
      first < PAIR_COUNT ? MIN((PAIR_COUNT - first) / PAIRS_PER_LANE, LANE_COUNT) : 0;
  const size_t group = get_group_id(0);
  local double sum_scratch[WORK_GROUP_SIZE];
  local ulong count_scratch[WORK_GROUP_SIZE];
  FOR_UNROLLED(c, SUM_COUNT) {
    const double sum = group_sum(sum_active_lanes(sums[c], active_lane_count), sum_scratch);
    global double* partial_sum = &partial_sums[SUM_COUNT * group + c];
    if (get_local_id(0) == 0) *partial_sum = is_first_launch ? sum : *partial_sum + sum;
  }
  FOR_UNROLLED(annulus, ANNULUS_COUNT) {
    const ulong count =
        group_sum_ulong(sum_active_lanes_uint(counts[annulus], active_lane_count), count_scratch);
    global ulong* partial_count = &partial_counts[ANNULUS_COUNT * group + annulus];
    if (get_local_id(0) == 0) *partial_count = is_first_launch ? count : *partial_count + count;
  }
}

// Adds the results of the GROUP_COUNT work-groups. Each of its ANNULUS_COUNT + SUM_COUNT
// work-groups reduces one quantity: first the counts, and then the sums.
KERNEL reduce_partial_sums(global const double* partial_sums, global const ulong* partial_counts,
                           global double* total_sums, global ulong* total_counts) {
  local double sum_scratch[WORK_GROUP_SIZE];
  local ulong count_scratch[WORK_GROUP_SIZE];
  const uint quantity = get_group_id(0);
  double sum = 0;
  ulong count = 0;
  for (uint group = get_local_id(0); group < GROUP_COUNT; group += WORK_GROUP_SIZE) {
    if (quantity < ANNULUS_COUNT) {
      count += partial_counts[ANNULUS_COUNT * group + quantity];
    } else {
      sum += partial_sums[SUM_COUNT * group + quantity - ANNULUS_COUNT];
    }
  }
  sum = group_sum(sum, sum_scratch);
  count = group_sum_ulong(count, count_scratch);
  if (get_local_id(0) != 0) return;
  if (quantity < ANNULUS_COUNT) {
    total_counts[quantity] = count;
  } else {
    total_sums[quantity - ANNULUS_COUNT] = sum;
  }
}
