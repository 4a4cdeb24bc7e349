/* What the recorder does about each function of the driver. Failures are recorded for all. */
#ifndef CURE_RECORDER_ENTRY_OBSERVERS_H
#define CURE_RECORDER_ENTRY_OBSERVERS_H

#include "recorder/core/call.h"

enum trait {
    WAITS = 1 << 0,           /* it may wait for the GPU; its stack is captured beforehand */
    SYNCHRONIZES = 1 << 1,    /* its success tells the program that earlier work went well */
    LOOKUP_ONLY = 1 << 2,     /* it only hands out functions, and starts no record */
    TRIVIAL = 1 << 3,         /* called all the time, and of interest only to --trace and --fail */
    MAY_SYNCHRONIZE = 1 << 4, /* an asynchronous copy, which waits if it goes to pageable memory */
    LAUNCHES = 1 << 5,        /* it waits if CUDA_LAUNCH_BLOCKING is set */
};

/* Each is called without the lock, and may be NULL. `before` may answer the call itself, with
 * call_replace(); the other two then go by the status that it gave. */
extern const struct observer {
    unsigned traits;
    void (*before)(struct call *call);
    void (*done)(struct call *call);
    void (*failed)(struct call *call);
} observers[FUNCTION_COUNT];

#endif
