/* A private copy of the recorder's file, which neither changes nor leads outside itself. */
#ifndef CURE_READ_RECORD_SNAPSHOT_H
#define CURE_READ_RECORD_SNAPSHOT_H

#include <glib.h>

#include "format/record.h"

bool snapshot_recognize(const void *start, size_t size);

/* Copies what is in use of the file, or only what a brief record needs, or returns NULL. What the
 * process overwrites meanwhile is left out. */
struct layout *snapshot_take(int file, bool is_brief, GError **error);
void snapshot_free(struct layout *copy);

/* Returns a string of the table of text, or NULL. */
const char *snapshot_string(const struct layout *copy, layout_text text);

/* Returns a kernel of the table of text, or NULL. */
const struct layout_kernel *snapshot_kernel(const struct layout *copy, layout_text text);

#endif
