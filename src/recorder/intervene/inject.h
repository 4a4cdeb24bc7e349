/* Failures on request. */
#ifndef CURE_RECORDER_INTERVENE_INJECT_H
#define CURE_RECORDER_INTERVENE_INJECT_H

#include "recorder/core/call.h"

extern bool inject_armed;

/* Takes the value of WATCH_FAIL, or NULL, and counts calls from 0 again. */
void inject_start(const char *text);

/* Counts a call, and replaces it if a rule says that it fails. */
void inject_failure(struct call *call);

#endif
