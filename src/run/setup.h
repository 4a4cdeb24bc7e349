/* Arms the recorder for a command that is about to be run. */
#ifndef CURE_RUN_SETUP_H
#define CURE_RUN_SETUP_H

#include <stdbool.h>

#include <glib.h>

/* The dynamic loader splits LD_PRELOAD at these, and has no way to quote them. */
#define PRELOAD_SEPARATORS " :"

struct recorder_setup {
    const char *recorder; /* absolute path of libcure-watch.so */
    const char *folder;   /* absolute; each process that calls the driver writes HOST.PID.record */
    bool trace;           /* prints each driver call on the standard error of its process */

    /* Marks every launch, so that the record follows the GPU while the host waits. */
    bool progress;

    /* Has the recorder arm dumps, and lets the driver abort the process after one. */
    bool dumps, aborts;

    /* Ends with NULL, or is NULL. `cuMemAlloc=OUT_OF_MEMORY` fails every such call of a process,
     * `cuMemAlloc:3=...` the third, and `cuMemAlloc:3+=...` the third and all later ones. */
    const char *const *fail_rules;
};

/* Edits an environment, such as g_get_environ() returns, so that the processes started with it are
 * recorded. A bad rule or path sets a RECORD_ERROR for the user, and leaves it as it was. */
bool setup_recorder(const struct recorder_setup *setup, char ***environment, GError **error);

#endif
