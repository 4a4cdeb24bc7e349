/* Joins a fault or a hang to the launch that caused it. */
#ifndef CURE_DIAGNOSE_KERNEL_LAUNCH_H
#define CURE_DIAGNOSE_KERNEL_LAUNCH_H

#include "diagnose/kernel/candidates.h"
#include "finding/report.h"

struct launch_choice {
    const record *facts;
    const struct warp_group *group; /* NULL without a dump */
    GArray *candidates;             /* of struct candidate */
    bool is_whole;                  /* no launch that may be the one is missing from the record */
    bool is_among;                  /* it is certain to be one of the candidates */
    const struct candidate *only;   /* the very launch, or NULL */
};

/* `status` is the runtime's for the fault. Free the result's `candidates`. */
struct launch_choice launch_choose(const record *facts, const struct warp_group *group, int status);

/* Fills in the finding's launch or, where the evidence leaves several, its candidates. */
void launch_describe(report *findings, struct finding *finding, const struct launch_choice *choice);

#endif
