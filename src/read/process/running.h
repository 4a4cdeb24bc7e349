/* The processes that `cure run` watches now. Reading them needs no right to trace them. */
#ifndef CURE_READ_PROCESS_RUNNING_H
#define CURE_READ_PROCESS_RUNNING_H

#include <stdbool.h>

#include <glib.h>

/* Returns a new array of the paths of the records of the user's processes: of that process and
 * those below it, or for 0 of all. */
GPtrArray *running_records(int ancestor);

/* Returns a new string with a file of /proc/PID, or NULL. */
char *running_read(int pid, const char *name);

/* Tells whether the process of a record has ended, or has called exec(). */
bool running_has_ended(const char *record_path);

#endif
