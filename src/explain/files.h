/* The files that `cure explain` reads. */
#ifndef CURE_EXPLAIN_FILES_H
#define CURE_EXPLAIN_FILES_H

#include <cure/status.h>

#include "diagnose/job/ranks.h"
#include "explain/logs.h"

struct explainer {
    report *findings; /* receives those of all but logs */
    log_set *logs;
    job_ranks *ranks;
    cure_library only;
};

/* Reads a file, the files in and below a folder, or for "-" standard input. Complains of each that
 * cannot be read, and then returns false. */
bool explain_path(const struct explainer *self, const char *path);

#endif
