/* Which recorded launches can be the one that went wrong. */
#ifndef CURE_DIAGNOSE_SUSPECTS_H
#define CURE_DIAGNOSE_SUSPECTS_H

#include "read/dump/dump.h"
#include "read/record/record.h"

/* Replays of large graphs are followed as far as this many kernels. */
enum { SUSPECTS_MOST = 1 << 20 };

struct suspect {
    const struct record_launch *kernel;
    const struct record_launch *run; /* the replay of its graph, or else the same as `kernel` */
};

/* Returns a new array of struct suspect, oldest first: the launches not known to be complete that
 * agree with all that `stop` proves or, if that is NULL, a failed assertion does. Clears `*whole`
 * if the guilty one may be missing from the record. */
GArray *suspects_find(record *facts, const struct dump_stop *stop, bool *whole);

/* Tells whether two were made by the same code, as in a loop. */
bool suspects_alike(const struct suspect *a, const struct suspect *b);

#endif
