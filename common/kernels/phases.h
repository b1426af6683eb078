// The layout of the `progress` buffer of phases.clh, in uints. Each entry has 128 bytes of its own,
// since processors fetch cache lines in pairs.
//
//   | timeout flag | state of task 0 | state of task 1 | ...

#define PHASE_ENTRY_SIZE 32
#define PHASE_TIMEOUT_FLAG_INDEX 0
#define PHASE_TASK_STATE_INDEX(task) (((task) + 1) * PHASE_ENTRY_SIZE)
#define PHASE_PROGRESS_SIZE(task_count) PHASE_TASK_STATE_INDEX(task_count)
