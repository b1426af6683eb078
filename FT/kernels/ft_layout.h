// The sizes and offsets of FT that both the host and the kernels use.

#ifndef NPB_FT_LAYOUT_H
#define NPB_FT_LAYOUT_H

// The largest butterfly.
#define MAX_RADIX 16

// A table has one entry for each frequency of each axis, in the order x, y, z. This is the offset
// of the entries of `axis` (0, 1 or 2).
#define AXIS_TABLE_OFFSET(axis, nx, ny) (((axis) > 0 ? (nx) : 0) + ((axis) > 1 ? (ny) : 0))
#define AXIS_TABLE_SIZE(nx, ny, nz) (AXIS_TABLE_OFFSET(2, nx, ny) + (nz))

// The GPU variant's index of a point within a line in local memory. One element of padding after
// every `radix` points spreads the strided stores of a stage over the banks. Applied to the length
// of a line, it is the padded length.
#define PADDED_LINE_INDEX(index, radix) ((index) + (index) / (radix))

// The CPU variant's stages alternate between this many scratch lines of each worker.
#define SCRATCH_LINES_PER_WORKER 2

// The offset of a checksum sample that another part owns.
#define REMOTE_SAMPLE_OFFSET 0xffffffffffffffffUL

#endif
