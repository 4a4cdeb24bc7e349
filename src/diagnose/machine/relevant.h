/* Which of doctor's findings can explain that a program failed. */
#ifndef CURE_DIAGNOSE_MACHINE_RELEVANT_H
#define CURE_DIAGNOSE_MACHINE_RELEVANT_H

#include <cure/status.h>

#include "finding/report.h"

struct relevant_checks {
    bool machine;           /* any error of the machine */
    bool trial;             /* which may show only when a context is made */
    const char *const *ids; /* of other errors and warnings, ending with NULL; NULL for no search */
    const char *note;       /* the id of a note */
};

/* `status` is NULL if the program never reached the driver. */
struct relevant_checks relevant_checks(const cure_status *status);

/* Removes the others, from the finding at index `first` on. */
void relevant_keep(report *findings, size_t first, const cure_status *status);

#endif
