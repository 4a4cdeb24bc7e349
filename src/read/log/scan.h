/* Takes a log a part at a time, and finds the few lines that are worth reading. */
#ifndef CURE_READ_LOG_SCAN_H
#define CURE_READ_LOG_SCAN_H

#include "read/log/facts.h"

typedef struct log_scan log_scan;

/* `facts` must outlive the scan. */
log_scan *scan_new(log_facts *facts);
void scan_free(log_scan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(log_scan, scan_free)

/* Returns where the next bytes of the log may be stored. scan_add() tells how many were. */
char *scan_room(log_scan *self, size_t *size);
void scan_add(log_scan *self, size_t size);

/* Does both, with a copy of the text. */
void scan_add_text(log_scan *self, const char *text, size_t size);

/* The last few lines wait for those after them, which may belong to the same message. This reads
 * those that were already waiting at the previous call. */
void scan_catch_up(log_scan *self);

/* Reads all that is left, at the end of the log. */
void scan_finish(log_scan *self);

#endif
