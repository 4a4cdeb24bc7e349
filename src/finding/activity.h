/* What a process is doing, for `cure status`. A report owns it, as it does a finding. */
#ifndef CURE_FINDING_ACTIVITY_H
#define CURE_FINDING_ACTIVITY_H

#include "finding/report.h"

struct activity {
    const struct process *process;
    const char *command;
    const char *state;       /* "running", "faulted" or "ended" */
    const struct launch *at; /* where it is now, or else where it last launched */
    const char *waits_in;    /* a function of the driver */
    struct number seconds;   /* for which it has waited, or else been at that line */
    const struct launch *last_launch;
    const char *last_collective; /* such as "collective 9, all-reduce of 1 float" */
};

#endif
