/* Why CUDA does not work on a machine, or for a program.
 *
 * The first two functions call the driver in a forked child. That crashes after a cuInit in this
 * one. */
#ifndef CURE_DOCTOR_DOCTOR_H
#define CURE_DOCTOR_DOCTOR_H

#include <cure/status.h>

#include "finding/report.h"
#include "read/machine/machine.h"

struct doctor_request {
    struct machine_request machine;
    /* A machine to judge for in place of this one: an array of int, which may be empty, and the
     * CUDA release that its driver supports, or 0. */
    GArray *architectures;
    int driver;
    char **paths; /* files and folders, ending with NULL */
};

/* All of `cure doctor`, with the errors first. Fails if a path cannot be read. */
bool doctor_examine(report *findings, const struct doctor_request *request, GError **error);

/* Adds the errors and warnings that explain why a run of `program` failed with `status`, which is
 * NULL if it never reached the driver. `libraries` is NULL, or the paths of what the process had
 * loaded, ending with NULL. */
void doctor_explain_failure(report *findings, const char *program, const char *const *libraries,
                            const cure_status *status);

/* Adds what `cure doctor` finds in a process of its own, for a caller that has called cuInit. */
void doctor_examine_apart(report *findings);

#endif
