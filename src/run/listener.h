/* Tells a signal that was sent to cure alone from one that the command has had too.
 *
 * The system does not say whether a signal was sent to a process or to its whole group. So a second
 * process stands in the group and does nothing but collect signals. What it has had, the command
 * has had as well. */
#ifndef CURE_RUN_LISTENER_H
#define CURE_RUN_LISTENER_H

#include <stdbool.h>
#include <sys/types.h>

struct listener {
    pid_t pid;
    int socket; /* -1 if there is no listener */
};

/* Starts it. All signals must be blocked, and `command` must be a word of main()'s arguments. */
void listener_start(struct listener *self, const char *command);
void listener_stop(struct listener *self);

/* Tells whether it has had that signal from that sender, and makes it forget the signal. */
bool listener_has_had(struct listener *self, int number, pid_t sender);

#endif
