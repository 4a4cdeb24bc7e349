/* Follows a thread along every path that it can take through a routine. */
#ifndef CURE_READ_CODE_PATHS_H
#define CURE_READ_CODE_PATHS_H

#include "read/code/operands.h"

/* An index that no instruction has. */
#define NOWHERE UINT32_MAX

/* A place, and the thread's state when it stands there, on whichever path and round of a loop. */
struct path_stop {
    uint32_t index;
    bool reached;
    struct thread_state state;
};

struct path_search {
    const routine *code;
    const struct thread_inputs *inputs; /* or NULL */
    uint32_t start;
    const struct thread_state *initial; /* NULL if nothing is known of the registers */

    uint32_t mark;       /* the instruction that sets PASSED_MARK */
    bool mark_in_callee; /* so any call may run it */
    uint8_t busy;        /* scoreboards that never become idle: what awaits them never runs */

    /* The search fills in the rest. */
    struct path_stop stops[2];
    bool returns, calls_far; /* some path does */
};

/* Adds the thread's values to the graph. A branch whose condition is known goes only one way.
 * Returns false if a path meets what we do not understand, or the routine's budget runs out. */
bool paths_follow(values *graph, struct path_search *search);

#endif
