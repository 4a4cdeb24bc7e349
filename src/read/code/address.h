/* What can be proved of the address that one instruction used. */
#ifndef CURE_READ_CODE_ADDRESS_H
#define CURE_READ_CODE_ADDRESS_H

#include "read/code/origin.h"
#include "read/code/paths.h"

struct access_site {
    const routine *code;
    uint32_t index;          /* of an OP_MEMORY */
    uint32_t function_start; /* of the innermost function that holds it */
    bool in_kernel;          /* that function is the kernel itself */
    bool faulted; /* so the warp was stopped before anything that awaits the result could run */
};

/* What the code alone says, for any thread. */
struct address_source {
    struct address_terms terms;
    bool narrow_offset;
};

bool address_find_source(const struct access_site *site, struct address_source *source);

/* A thread of the warp that faulted, as a dump shows it some time after the access. */
struct stopped_thread {
    struct thread_inputs inputs;
    uint32_t index; /* of its next instruction: the routine's count if it has ended, or NOWHERE */
    bool has[REGISTER_COUNT];
    uint32_t registers[REGISTER_COUNT];
};

enum thread_verdict {
    THREAD_UNKNOWN,
    THREAD_ABSENT,       /* it had no part in the access */
    THREAD_PROVED,       /* it made the access, at `address` */
    THREAD_CONTRADICTED, /* its registers are not what the code computes */
};

struct thread_access {
    enum thread_verdict verdict;
    uint64_t address;
    bool wrapped;
    uint64_t unwrapped;
    /* On the paths that this thread can have taken. If those are not known, `other` is set. */
    struct address_terms terms;
};

struct thread_access address_find(const struct access_site *site,
                                  const struct stopped_thread *thread);

#endif
