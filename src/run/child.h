/* The command, run so that neither it nor our caller can tell that we stand between them. */
#ifndef CURE_RUN_CHILD_H
#define CURE_RUN_CHILD_H

#include <signal.h>
#include <stdint.h>

#include "run/listener.h"

/* Tells us that the command is stuck. Programs and job schedulers leave this one alone. */
#define CHILD_QUERY_SIGNAL SIGRTMIN

struct child {
    pid_t pid;
    bool ended;
    int status;  /* as wait() gives it, once it has ended */
    int signals; /* a descriptor, which is readable when child_attend() has something to do */
    int64_t interrupted_at; /* when a signal last asked it to end, in microseconds since 1970 */

    struct listener listener;
    int stopped_by;  /* a signal, or 0 */
    bool stop_asked; /* we were sent a signal that stops a job */
};

/* Starts the command in our process group, and closes our copies of its files, but for standard
 * error. From then on our signals wait for child_attend(). A command that cannot be run ends with
 * 126 or 127, as under a shell. Returns false, with errno set, if there can be no new process. */
bool child_start(struct child *self, char **command, char **environment);

/* Passes signals on, stops when the command does, and notices its end. Does not wait. Returns
 * whether CHILD_QUERY_SIGNAL has come. */
bool child_attend(struct child *self);

/* Tells whether the user has asked us to stop since the command ended. */
bool child_interrupted(void);

/* Dies of the signal that killed the command, or else returns its exit status. */
int child_imitate(const struct child *self);

#endif
