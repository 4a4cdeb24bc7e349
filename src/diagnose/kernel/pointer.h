/* What an address pointed to when a kernel was launched. */
#ifndef CURE_DIAGNOSE_KERNEL_POINTER_H
#define CURE_DIAGNOSE_KERNEL_POINTER_H

#include "diagnose/kernel/candidates.h"
#include "finding/report.h"

/* The GPU cannot use those after POINTER_MISALIGNED at all. */
enum pointer_state {
    POINTER_NONE,
    POINTER_LIVE,
    POINTER_UNKNOWN,
    POINTER_CACHED, /* its tensor was freed, but PyTorch still holds the memory */
    POINTER_MISALIGNED,
    POINTER_OTHER_GPU,
    POINTER_FREED,
    POINTER_HOST,
    POINTER_NULL,
    POINTER_WILD,
};

struct pointer {
    enum pointer_state state;
    uint64_t address;
    const struct record_allocation *allocation; /* or NULL */
    const struct record_tensor *tensor;         /* within it, or NULL */
    uint64_t start, size;                       /* of the tensor, or else the allocation, or 0 */
};

/* Unless the value `is_pointer` for certain, only memory that it points into makes it one.
 * `status` is the runtime's for the fault. */
struct pointer pointer_inspect(const record *facts, const struct candidate *candidate,
                               uint64_t address, bool is_pointer, int status);

/* Returns what an address is by its value alone: null, wild or unknown. */
enum pointer_state pointer_state_of_value(uint64_t address);

/* Tells whether using such a pointer would give that status. */
bool pointer_explains(enum pointer_state state, int status);

/* The name of a state in JSON, the `cause` of a fault through such a pointer, and what to do about
 * it. Each may be NULL. */
const char *pointer_state_name(enum pointer_state state);
const char *pointer_cause(enum pointer_state state);
const char *pointer_fix(enum pointer_state state);

static inline bool pointer_is_tensor(const struct pointer *pointer) {
    return pointer->tensor || (pointer->allocation && pointer->allocation->is_tensor);
}

/* "a tensor of 48 MiB", or "a 4 KiB allocation". The pointer must have an allocation. */
const char *pointer_memory(report *findings, const struct pointer *pointer);

/* Completes "the argument is ...", or returns NULL. `in_full` adds where live memory was made. */
const char *pointer_describe(report *findings, const record *facts, const struct pointer *pointer,
                             bool in_full);

#endif
