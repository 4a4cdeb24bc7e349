/* A line that the scan has found, in the log's own bytes. */
#ifndef CURE_READ_LOG_PIECE_H
#define CURE_READ_LOG_PIECE_H

#include <stdint.h>

#include "read/log/line.h"

struct piece {
    const char *start, *end;         /* the line, or as much of a long one as is read at a time */
    const char *own_start, *own_end; /* what starts outside these belongs to another piece */
    const char *unread;              /* earlier pieces have read what is before this */
    const char *before, *after;      /* all that may be looked at; under LINE_LONGEST bytes */
    int64_t line;
    int64_t offset; /* of `start` */
};

static inline const char *line_start(const char *p, const char *limit) {
    while (p > limit && !line_ends_at(p[-1]))
        p--;
    return p;
}

static inline const char *line_end(const char *p, const char *limit) {
    while (p < limit && !line_ends_at(*p))
        p++;
    return p;
}

#endif
