/* Bytes beside a guarded allocation that were overwritten, and who can have done it. */
#ifndef CURE_RECORDER_TRACK_DAMAGE_H
#define CURE_RECORDER_TRACK_DAMAGE_H

#include <stdint.h>

/* Notes the first and the last such byte beside the allocation with that number. `launch` is the
 * number of the launch that is proved to have done it, or 0. The lock must not be held. */
void damage_note(uint64_t allocation, uint64_t first, uint64_t last, uint64_t launch);

#endif
