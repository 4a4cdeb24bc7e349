/* Notices processes whose GPU work has stopped, has them dump, and ends them. */
#ifndef CURE_RUN_HANG_H
#define CURE_RUN_HANG_H

#include <stdbool.h>

typedef struct hang_watch hang_watch;

/* Watches the processes whose records are in the folder, which must outlive the result. */
hang_watch *hang_watch_new(const char *folder);
void hang_watch_free(hang_watch *self);

/* Ends each process whose work has not moved for that long. Call it a few times a second. */
void hang_watch_poll(hang_watch *self, double seconds);

/* Ends each process that is waiting for the GPU now. Returns whether there was one. */
bool hang_watch_force(hang_watch *self);

/* Forgets the process of that record. Returns whether it was ended for hanging. */
bool hang_watch_forget(hang_watch *self, const char *record_path);

#endif
