/* Finds the warps that wait at a barrier. A dump shows them at the instruction after it. */
#ifndef CURE_READ_DUMP_BARRIER_H
#define CURE_READ_DUMP_BARRIER_H

#include "read/dump/warp.h"

/* Remembers what was found before each address. */
typedef GHashTable barriers;

barriers *barriers_new(void);

/* Tells whether the lane in that row, which stands at `pc`, waits at the instruction before.
 * Then it sets `number` to the barrier's, or to -1 if that is not known. */
bool barriers_hold(barriers *self, modules *loaded, const struct warp_place *warp, size_t lane_row,
                   uint64_t pc, int *number);

#endif
