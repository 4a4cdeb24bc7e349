/* Calls that failed. The lock must not be held. */
#ifndef CURE_RECORDER_TRACK_FAILURE_H
#define CURE_RECORDER_TRACK_FAILURE_H

#include "recorder/core/call.h"

/* What the driver has said of the calling thread's call. */
extern _Thread_local char failure_log[];

/* Asks the driver for its reasons, if it gives any. */
void failure_listen(void);

/* Records a call whose status is not success. Returns whether it is the first to meet a fault. */
bool failure_record(struct call *call, bool has_stack);

#endif
