/* How the stand-in driver meets a fault: as driver 580 was seen to, with and without dumps. */
#ifndef CURE_TESTS_WATCH_STAND_IN_FAULT_H
#define CURE_TESTS_WATCH_STAND_IN_FAULT_H

#include <stdbool.h>

#include "driver/types.h"

/* Reads the environment, as cuInit() does. */
void fault_configure(void);

/* Arms what has been asked for, as a new context does. */
CUresult fault_create_context(void);

/* A kernel raises that exception of format/exceptions.def. */
void fault_raise(unsigned exception);

/* Returns the error that the context has by now. */
CUresult fault_status(void);

/* Tells whether the GPU starts nothing new, because a dump is yet to be written. */
bool fault_suspends_context(void);

/* Does what a launch does during a dump: it crashes if the debugger is being loaded, and waits if
 * the GPU's queue is full. */
void fault_meet_launch(void);

#endif
