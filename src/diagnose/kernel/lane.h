/* Which thread of a warp made the access that faulted. */
#ifndef CURE_DIAGNOSE_KERNEL_LANE_H
#define CURE_DIAGNOSE_KERNEL_LANE_H

#include "diagnose/kernel/arguments.h"

/* Returns a lane whose address is proved to be bad, or NULL. `launched` is NULL unless the launch
 * is known, and `origin` is the pointer that the address comes from, or one in no state. */
const struct lane_address *lane_find_bad(const struct warp_group *group, int status,
                                         const struct launched *launched,
                                         const struct pointer *origin);

#endif
