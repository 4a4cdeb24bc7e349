/* What ranks do together through NCCL. The numbers of types and reductions are NCCL's. */
#ifndef CURE_FORMAT_COLLECTIVES_H
#define CURE_FORMAT_COLLECTIVES_H

#include <stdbool.h>

/* The name of each operation, and its key, which is also what a report calls it. */
#define COLLECTIVE_OPERATIONS(X)                                                                   \
    X(SET_UP, "set-up") /* of the communicator */                                                  \
    X(ALL_REDUCE, "all-reduce")                                                                    \
    X(REDUCE, "reduce")                                                                            \
    X(REDUCE_SCATTER, "reduce-scatter")                                                            \
    X(BROADCAST, "broadcast")                                                                      \
    X(ALL_GATHER, "all-gather")                                                                    \
    X(ALL_TO_ALL, "all-to-all")                                                                    \
    X(GATHER, "gather")                                                                            \
    X(SCATTER, "scatter")                                                                          \
    X(SEND, "send")                                                                                \
    X(RECEIVE, "receive")

enum collective_operation {
#define X(name, key) COLLECTIVE_##name,
    COLLECTIVE_OPERATIONS(X) COLLECTIVE_COUNT
#undef X
};

enum { COLLECTIVE_NONE = -1 }; /* for a peer or a reduction */

/* These are numbered for each peer and direction, and all others together. */
static inline bool collective_is_between_two(unsigned operation) {
    return operation == COLLECTIVE_SEND || operation == COLLECTIVE_RECEIVE;
}

#endif
