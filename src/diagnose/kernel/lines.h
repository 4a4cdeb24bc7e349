/* Sorts the warps of a dump by grid, and those of a grid by source line. */
#ifndef CURE_DIAGNOSE_KERNEL_LINES_H
#define CURE_DIAGNOSE_KERNEL_LINES_H

#include "read/dump/dump.h"

/* The groups of one grid at one source line, which is often several instructions. */
struct line_group {
    const struct warp_group *group; /* the one to describe */
    unsigned warps;
};

/* Returns a new array with one for each grid, of struct line_group: those that `leads` is true of
 * first, then those with most warps. */
GPtrArray *lines_by_grid(const dump *state, bool (*leads)(const struct warp_group *, int),
                         int value);

#endif
