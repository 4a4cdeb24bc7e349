/* Requests that a library or a framework refuses by itself, so that no call of the driver fails.
 * The lock must not be held. */
#ifndef CURE_RECORDER_TRACK_REFUSAL_H
#define CURE_RECORDER_TRACK_REFUSAL_H

#include "format/record.h"

/* Notes that a framework has run out of memory. The caller fills in what the framework tells. */
void refusal_note_shortage(struct layout_shortage shortage);

/* Takes a line of the log of XLA's allocator, and notes what it says of a shortage. */
void refusal_read_xla(const char *line, struct layout_stack stack);

/* Notes a line that a library has printed about a parameter. */
void refusal_note_complaint(const char *line, struct layout_stack stack);

#endif
