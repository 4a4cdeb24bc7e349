/* Which recorded launches can be the one that went wrong. */
#ifndef CURE_DIAGNOSE_KERNEL_CANDIDATES_H
#define CURE_DIAGNOSE_KERNEL_CANDIDATES_H

#include "read/dump/dump.h"
#include "read/record/record.h"

/* Replays of large graphs are followed as far as this many kernels. */
enum { CANDIDATES_MOST = 1 << 20 };

struct candidate {
    const struct record_launch *kernel;
    const struct record_launch *run; /* the replay of its graph, or else the same as `kernel` */
};

/* Returns a new array of struct candidate, oldest first: the launches not known to be complete that
 * agree with all that `group` proves or, if that is NULL, a failed assertion does. Clears `*whole`
 * if the right one may be missing from the record. */
GArray *candidates_find(const record *facts, const struct warp_group *group, bool *whole);

/* Tells whether two were made by the same code, as in a loop. */
bool candidates_alike(const struct candidate *a, const struct candidate *b);

#endif
