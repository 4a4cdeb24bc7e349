/* What the recorder does about each function of the driver. Failures are recorded for all. */
#ifndef CURE_RECORDER_ENTRY_OBSERVERS_H
#define CURE_RECORDER_ENTRY_OBSERVERS_H

#include "recorder/entry/hook.h"

extern const struct observer observers[FUNCTION_COUNT];

#endif
