/* Makes a stream of text plain, in place: colour codes go, non-breaking spaces become spaces, and
 * the escapes of JSON and of quoted strings are undone. An escaped newline becomes '\r', which ends
 * a line without numbering one. */
#ifndef CURE_READ_LOG_PLAIN_H
#define CURE_READ_LOG_PLAIN_H

#include <stdbool.h>
#include <stddef.h>

/* What one piece of the stream leaves for the next. Starts zeroed. */
struct plain {
    size_t path_separator; /* how many backslashes part a Windows path on this line, or 0 */
    size_t unfinished;     /* bytes at the end that must be passed again, with more after them */
};

/* Rewrites text[from, size), of which text[0, from) is the plain past. Returns the new size. */
size_t plain_rewrite(struct plain *self, char *text, size_t from, size_t size, bool last);

#endif
