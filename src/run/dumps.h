/* Whether the recorder may arm core dumps, and where they go if the user has armed them. */
#ifndef CURE_RUN_DUMPS_H
#define CURE_RUN_DUMPS_H

#include <time.h>

#include "read/process/process.h"

struct dumps {
    /* The driver's template, in which %h, %p and %t stand for host, pid and time. */
    const char *file;
    bool users; /* the environment has settings of the user's, which the recorder respects */
    struct timespec since; /* by the clock that stamps files */
};

/* Reads the environment. Call it before the command starts. */
void dumps_start(struct dumps *self);

/* Returns why dumps must not be armed here, or NULL. */
const char *dumps_obstacle(const struct dumps *self);

/* Returns a new string: the path of a dump that this process has written by the template, or NULL.
 * Unless the process is known to have `dumped`, only a name that holds its pid will do. */
char *dumps_find(const struct dumps *self, const char *host, int pid, bool dumped);

/* Asks the running process of a record for a dump. Returns whether it heard. */
bool dumps_request(const char *record_path);

#endif
