/* Reads the lines that the sieves let through, and tallies what they report. */
#ifndef CURE_READ_LOG_READER_H
#define CURE_READ_LOG_READER_H

#include <stdint.h>

#include "read/log/log.h"

/* A line, or as much of a long one as is read at a time. */
struct piece {
    const char *start, *end;
    const char *own_start, *own_end; /* what starts outside these belongs to another piece */
    const char *continuation_end;    /* of the next lines, where a report may go on */
    int64_t line;
    int64_t offset; /* of `start` */
};

struct log_reader;

/* `facts` must outlive the reader. */
struct log_reader *reader_new(struct log_facts *facts);
void reader_free(struct log_reader *self);

/* From `start` to `continuation_end` is at most LINE_LONGEST bytes, and two more must be readable.
 */
void reader_read(struct log_reader *self, const struct piece *piece);

#endif
