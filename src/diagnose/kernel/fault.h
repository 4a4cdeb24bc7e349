/* What went wrong on the GPU, from a core dump. */
#ifndef CURE_DIAGNOSE_KERNEL_FAULT_H
#define CURE_DIAGNOSE_KERNEL_FAULT_H

#include "diagnose/explanation.h"
#include "diagnose/kernel/lines.h"

/* One launch that faulted or hung, however many places its warps stopped at. */
struct stopped_grid {
    struct finding *finding;
    const struct warp_group *group; /* that of the first line */
    GArray *lines;                  /* of struct line_group */
};

/* Adds a `fault` for each grid that faulted or, if none did, a `hang` for each that ran, with its
 * kernel and status. Returns a new array of struct stopped_grid. Of a grid's faults, one that has
 * `status` leads. */
GArray *fault_add_all(report *findings, const dump *state, int status);

/* Returns a cause that the dump alone proves, other than a bad address. */
struct explanation fault_explain(report *findings, const struct stopped_grid *stopped);

/* Fills in where the warps stopped. `lane` is the thread that is proved to have faulted, or NULL.
 */
void fault_describe(report *findings, const struct stopped_grid *stopped,
                    const struct lane_address *lane, bool is_users_kernel);

#endif
