/* A line as its program wrote it: unwrapped, with plain spaces, and without the remains of colour
 * codes. The lines after it can be added, for a message that goes on. */
#ifndef CURE_READ_LOG_EXCERPT_H
#define CURE_READ_LOG_EXCERPT_H

#include "read/log/prefilter.h"
#include "read/log/wrap.h"

struct excerpt {
    struct row source; /* the rows of the log that the first line is made of */
    size_t line_size, size;
    char text[LINE_LONGEST + PREFILTER_OVERREAD];
    const char *from[LINE_LONGEST + 1]; /* where each byte of the text is in the log */
};

/* Returns the piece, with the rows around it that are joined to it with at least that evidence. For
 * WRAP_NONE it joins none. */
struct row excerpt_rows(const struct piece *piece, enum wrap_evidence least);

/* Makes one line of such rows. */
void excerpt_take(struct excerpt *self, const struct piece *piece, struct row rows);

/* Puts that many of the next lines after the first, each without the prefix that they share. */
void excerpt_add_lines(struct excerpt *self, const struct piece *piece, int count);

/* Takes the unread lines around `source` that may hold figures of the same message: those
 * of its rank, up to the next line that has `phrase`. */
void excerpt_take_around(struct excerpt *self, const struct piece *piece, struct row source,
                         const char *phrase);

/* Tells whether a place in the text is the piece's to report. The pieces of a long line overlap. */
bool excerpt_is_of_piece(const struct excerpt *self, const struct piece *piece, const char *at);

#endif
