/* Chooses how the driver is to write core dumps, and follows those that go where the user says. */
#ifndef CURE_RUN_DUMPS_H
#define CURE_RUN_DUMPS_H

#include <time.h>

#include "read/process/process.h"

struct dumps {
    /* The driver's template, in which %h, %p and %t stand for host, pid and time. NULL for none. */
    char *file;
    bool users;            /* the user chose it */
    struct timespec since; /* by the clock that stamps files */
};

/* Returns why dumps must not be armed here, or NULL. */
const char *dumps_obstacle(char **environment);

/* Takes the settings of an outer `cure run` out of the environment. */
void dumps_forget_outer(char ***environment);

/* Edits the environment, except for what the user has set. It is the recorder that arms dumps. */
void dumps_prepare(struct dumps *self, const char *folder, char ***environment);
void dumps_clear(struct dumps *self);

/* Returns a new string: the path of a dump that this process has written by the template, or NULL.
 * Unless the process is known to have `dumped`, only a name that holds its pid will do. */
char *dumps_find(const struct dumps *self, const char *host, int pid, bool dumped);

/* Copies a dump from our folder to where the user's template says, if there is one. */
bool dumps_deliver(const struct dumps *self, const process_evidence *evidence, GError **error);

/* Copies the process's dump, for the user alone. */
bool dumps_copy(const process_evidence *evidence, const char *path, GError **error);

/* Asks the running process of a record for a dump. Returns whether it heard. The file comes later.
 */
bool dumps_request(const char *record_path);

#endif
