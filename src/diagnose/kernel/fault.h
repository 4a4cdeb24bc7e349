/* What went wrong on the GPU, from a core dump. */
#ifndef CURE_DIAGNOSE_KERNEL_FAULT_H
#define CURE_DIAGNOSE_KERNEL_FAULT_H

#include "finding/report.h"
#include "read/dump/dump.h"

/* A finding, and the group that it describes. */
struct faulting {
    struct finding *finding;
    const struct warp_group *group;
};

/* Adds a `fault` for each line at which a kernel faulted or, if none did, a `hang` for each running
 * grid. Returns a new array of struct faulting. */
GArray *diagnose_dump(report *findings, const dump *facts);

#endif
