/* Works out what the instruction did at which a group of warps faulted. */
#ifndef CURE_READ_DUMP_FAULT_H
#define CURE_READ_DUMP_FAULT_H

#include "read/dump/warp.h"

/* Fills in the group's `stack_overflow`, and what the code alone says of its `access`. */
void fault_find_access(struct warp_group *group, modules *loaded);

/* Then adds the lanes, which costs far more. `warps` holds the struct warp_place of those of the
 * group's warps to try, starting with its first. */
void fault_find_lanes(struct warp_group *group, modules *loaded, const GArray *warps);

#endif
