/* The values that show why the driver refused a call, taken while they can still be had. */
#ifndef CURE_RECORDER_TRACK_REASON_H
#define CURE_RECORDER_TRACK_REASON_H

#include "recorder/core/call.h"
#include "recorder/core/text.h"

/* Adds a phrase such as "2048 threads a block, the limit is 1024", or nothing. `device` is the
 * current one, or -1. The lock must not be held. */
void reason_for(struct text *text, const struct call *call, CUdevice device);

#endif
