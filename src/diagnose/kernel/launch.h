/* Joins a fault or a hang to the launch that caused it. */
#ifndef CURE_DIAGNOSE_KERNEL_LAUNCH_H
#define CURE_DIAGNOSE_KERNEL_LAUNCH_H

#include "finding/report.h"
#include "read/dump/dump.h"
#include "read/record/record.h"

/* Fills in the finding's launch and arguments or, where the evidence leaves several, its
 * candidates. `group` is NULL without a dump. */
void diagnose_launch(report *findings, struct finding *finding, const record *facts,
                     const struct warp_group *group);

#endif
