// The parts of CG's matrix format that both the host and the kernels use. sell_format.clh has a
// diagram.

// The scalar arguments of the spmv kernel.
typedef struct {
  unsigned int panel_index;
  unsigned int panel_first_column;
  unsigned int panel_column_count;
  // If nonzero, a work-group takes its blocks in reverse order, and in the GPU variant also its
  // rounds.
  unsigned int is_reversed;
} cg_spmv_arguments;

// The offset of a block's first column within its panel. The blocks differ in width by at most one
// column, and even an empty block starts within the panel.
#define CG_BLOCK_OFFSET(block_in_panel, panel_column_count, blocks_per_panel) \
  ((block_in_panel) * (unsigned long)(panel_column_count) / (blocks_per_panel))
