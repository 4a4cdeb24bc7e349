/* The values of a finding's `cause`. Programs compare with them, so none is ever renamed. */
#ifndef CURE_FINDING_CAUSE_H
#define CURE_FINDING_CAUSE_H

/* Of a fault or a hang. */
#define CAUSE_INDEX_OUT_OF_RANGE "index-out-of-range"
#define CAUSE_VALUE_OUT_OF_RANGE "value-out-of-range"
#define CAUSE_NOT_FINITE "not-finite"
#define CAUSE_INT32_OVERFLOW "int32-overflow"
#define CAUSE_OVERRUN "overrun"
#define CAUSE_USE_AFTER_FREE "use-after-free"
#define CAUSE_HOST_POINTER "host-pointer"
#define CAUSE_NULL_POINTER "null-pointer"
#define CAUSE_WILD_POINTER "wild-pointer"
#define CAUSE_OTHER_GPU "other-gpu"
#define CAUSE_MISALIGNED "misaligned"
#define CAUSE_STACK_OVERFLOW "stack-overflow"
#define CAUSE_BARRIER_MISMATCH "barrier-mismatch"

/* Of ranks that wait for each other. */
#define CAUSE_COLLECTIVE_MISMATCH "collective-mismatch"
#define CAUSE_ABSENT_RANK "absent-rank"
#define CAUSE_FAILED_RANK "failed-rank"

/* Of a call that a library refused. */
#define CAUSE_INVALID_PARAMETER "invalid-parameter"

/* Of running out of memory. */
#define CAUSE_LEAK "leak"
#define CAUSE_REQUEST_TOO_LARGE "request-too-large"
#define CAUSE_FRAGMENTATION "fragmentation"
#define CAUSE_HELD_BY_OTHERS "held-by-others"
#define CAUSE_MEMORY_LIMIT "memory-limit"
#define CAUSE_MEMORY_FULL "memory-full"

#endif
