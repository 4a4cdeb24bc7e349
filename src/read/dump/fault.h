/* Works out what the instruction did at which a group of warps faulted. */
#ifndef CURE_READ_DUMP_FAULT_H
#define CURE_READ_DUMP_FAULT_H

#include "read/dump/warp.h"

/* Fills in the group's `access` and `stack_overflow`. `warps` holds the struct warp_place of those
 * of its warps to try, in order. */
void fault_explain(struct warp_group *group, modules *loaded, const GArray *warps);

#endif
