/* The private folder in which the processes of a run leave their records and dumps. */
#ifndef CURE_RUN_FOLDER_H
#define CURE_RUN_FOLDER_H

#include <stdbool.h>

#include <glib.h>

/* Makes it, and returns its absolute path in a new string, or NULL. */
char *folder_make(GError **error);

/* Removes it. A process that is still running goes on without it. */
void folder_remove(const char *folder);

/* Returns a descriptor that is readable once a record has come or gone, or -1. */
int folder_listen(const char *folder);

/* Removes a record and the files that go with it. */
void folder_forget_process(const char *record_path);

#endif
