/* Reports while the command still runs: after a fault, and when a stuck job is interrupted. */
#ifndef CURE_RUN_LIVE_H
#define CURE_RUN_LIVE_H

#include "run/collect.h"
#include "run/tell.h"

/* The caller fills in the first two. */
struct live_reports {
    struct collector *collector;
    teller *teller;

    report *waiting;      /* faults of running processes that are still to be printed, or NULL */
    int64_t due;          /* when, by g_get_monotonic_time(); or 0 */
    size_t concluded;     /* how many of the collector's findings have been seen */
    int64_t interruption; /* the last that has been answered */
};

/* Does what is due after a poll, but diagnoses one process at most. */
void live_attend(struct live_reports *self);

void live_clear(struct live_reports *self);

#endif
