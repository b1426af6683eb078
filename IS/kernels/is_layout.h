// The sizes and types of IS that both the host and the kernels use.

#ifndef NPB_IS_LAYOUT_H
#define NPB_IS_LAYOUT_H

// The key count and the key range of a device are multiples of this, so that the CPU variant needs
// no remainder loops.
#define KEY_BLOCK_SIZE 16

// The low keys in a chunk of the CPU variant's bucket lists. They fill eight cache lines.
#define KEYS_PER_CHUNK 256

// The bytes in which the GPU variant stores the `low_bits` low bits of a key.
#define LOW_KEY_SIZE(low_bits) ((low_bits) <= 16 ? 2 : 4)

// The largest power of two for which every offset within a tile, and its end, fits into 16 bits.
#define MAX_KEYS_PER_TILE 32768

// The bytes of local memory that the host sets aside for the scratch arrays of a GPU kernel. For
// each work-item, a scan needs 4.25 bytes, or 8.5 for 64-bit ranks, and a segment needs 4. Each
// kernel asserts that its scratch arrays fit.
#define PARTITION_SCRATCH_SIZE(work_group_size) (5 * (work_group_size) + 256)
#define RANKING_SCRATCH_SIZE(work_group_size) (13 * (work_group_size) + 512)

// The region of the send buffer for the keys that go to one part. The host asserts that its
// unsigned long has 64 bits, as OpenCL's has.
typedef struct {
  unsigned long first_value;  // the smallest key value that the part owns
  unsigned long offset;       // in keys
  unsigned long capacity;     // in keys
} send_partition;

#endif
