/* When the canaries of live allocations are checked. */
#ifndef CURE_RECORDER_INTERVENE_GUARD_CHECK_H
#define CURE_RECORDER_INTERVENE_GUARD_CHECK_H

#include <stdint.h>

/* Checks all that no pending work can change, and waits for the result. `launch` is as for
 * damage_note(). No heap's lock may be held. */
void check_now(uint64_t launch);

#endif
