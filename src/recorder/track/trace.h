/* Calls in words. The lock must not be held. */
#ifndef CURE_RECORDER_TRACK_TRACE_H
#define CURE_RECORDER_TRACK_TRACE_H

#include "recorder/core/call.h"
#include "recorder/core/text.h"

extern bool trace_enabled;

/* Adds "name=value, name=value". What a call stored through a pointer is in brackets. */
void trace_arguments(struct text *text, const struct call *call);

/* Prints a call that has ended on standard error, as one line. */
void trace_call(const struct call *call);

#endif
