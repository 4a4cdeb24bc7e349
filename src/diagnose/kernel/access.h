/* The load, store or atomic operation that faulted, and why it did. */
#ifndef CURE_DIAGNOSE_KERNEL_ACCESS_H
#define CURE_DIAGNOSE_KERNEL_ACCESS_H

#include "diagnose/explanation.h"
#include "diagnose/kernel/arguments.h"

struct bad_access {
    const struct warp_group *group;
    int status;                        /* the runtime's */
    const struct launched *launched;   /* or NULL */
    const struct kernel_value *origin; /* that the address was computed from, or NULL */
    struct pointer base;               /* what that points to */
    const struct lane_address *lane;   /* one whose address is bad, or NULL */
    struct pointer target;             /* what that points to */
};

struct bad_access access_examine(const struct warp_group *group, int status,
                                 const struct launched *launched);

/* Returns why it faulted. `who` made it, such as "kernel `copy`". */
struct explanation access_explain(report *findings, const struct bad_access *bad, const char *who);

/* Fills in the finding's `access`, and says the same in its evidence. */
void access_describe(report *findings, struct finding *finding, const struct bad_access *bad,
                     const char *name_of_origin);

#endif
