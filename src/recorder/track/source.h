/* The source text of kernels that are compiled at run time, and of a notebook's cells. The lock
 * must not be held. */
#ifndef CURE_RECORDER_TRACK_SOURCE_H
#define CURE_RECORDER_TRACK_SOURCE_H

/* Keeps a text if there is room. Programs often compile before they start the driver, so it may be
 * called before the record exists. */
void source_keep(const char *name, const char *text);

/* Moves what has been kept so far to the record. */
void source_start(void);

#endif
