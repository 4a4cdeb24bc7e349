/* Reads the lines that the prefilters let through, and tallies what they report. */
#ifndef CURE_READ_LOG_READER_H
#define CURE_READ_LOG_READER_H

#include "read/log/facts.h"
#include "read/log/piece.h"

struct log_reader;

/* `facts` must outlive the reader. */
struct log_reader *reader_new(log_facts *facts);
void reader_free(struct log_reader *self);

/* Returns NULL if the piece reports nothing. Otherwise returns the end of what it has read, which
 * is past the piece if its line was wrapped. */
const char *reader_read(struct log_reader *self, const struct piece *piece);

#endif
