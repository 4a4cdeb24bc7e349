/* Whose code made a call, from its stack in a record. */
#ifndef CURE_DIAGNOSE_STACK_H
#define CURE_DIAGNOSE_STACK_H

#include "finding/report.h"
#include "read/record/record.h"

/* Who called the driver, or the runtime on top of it. */
enum caller { CALLER_USER, CALLER_LIBRARY, CALLER_NVIDIA };

struct call_site {
    struct launch *launch; /* owned by the report */
    enum caller caller;
    const char *module;           /* that holds the caller, or NULL */
    const char *runtime_function; /* such as "cudaMemcpy", or NULL */
    const char
        *nvidia_function; /* the outermost of its libraries, such as "cublasSgemm", or NULL */
    bool is_direct;       /* the user's own code called that */
};

/* `kernel` is the symbol of what was launched there, or NULL. */
struct call_site stack_describe(report *findings, const record *facts, record_stack_id stack,
                                const char *kernel);

/* Returns "file:line in function" for the user's frame, owned by the report. */
const char *stack_where(report *findings, const record *facts, record_stack_id stack);

/* A compiler may make several calls of one line, as when it unrolls a loop. */
bool stack_has_same_lines(const record *facts, record_stack_id one, record_stack_id other);

/* Returns the innermost frame of a model's code in a library, such as transformers, or NULL. */
const struct record_frame *stack_find_model(const GArray *frames);

#endif
