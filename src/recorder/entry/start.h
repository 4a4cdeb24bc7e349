/* Processes and threads, as they come and go. */
#ifndef CURE_RECORDER_ENTRY_START_H
#define CURE_RECORDER_ENTRY_START_H

#include "recorder/core/state.h"

/* Gives the calling thread its slot, and starts the recorder if this is the first thread. */
__attribute__((cold)) void start_thread(void);

/* Tells whether the calling thread, which has been started, is the first of its process. */
bool start_is_main_thread(void);

/* These enclose the noting of a call that is not the driver's, and so opens no record. If the first
 * returns false, nothing may be noted. */
static inline bool start_watching(void) {
    if (!recorder.file || self.inside)
        return false;
    self.inside = true;
    if (!self.slot)
        start_thread();
    return true;
}

static inline void stop_watching(void) {
    self.inside = false;
}

#endif
