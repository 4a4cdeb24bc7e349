/* Runs a command under watch, and reports on standard error. */
#ifndef CURE_RUN_RUN_H
#define CURE_RUN_RUN_H

#include "run/child.h"
#include "run/guard.h"

/* A `cure run` within the command finds the options of the outer one here, quoted as for a shell.
 */
#define RUN_INHERITED_OPTIONS "CURE_RUN_OPTIONS"

struct run_options {
    char **command; /* among main()'s arguments */
    char *report_folder;
    char **outer_report_folders; /* of the runs that this one is within */
    double hang_seconds;         /* NAN for no limit */
    char **fail_rules;
    struct guard_options guard;
    int no_dump, abort, trace, runtime; /* flags, as GLib's parser stores them */
};

/* Returns once the command has ended and its report is out. Returns false, after saying why, if it
 * could not be started. */
bool run_command(const struct run_options *options, struct child *child);

#endif
