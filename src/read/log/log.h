/* Reads a log of any size in bounded memory, and tells which failures it reports. */
#ifndef CURE_READ_LOG_LOG_H
#define CURE_READ_LOG_LOG_H

#include "base/input.h"
#include "read/log/facts.h"

/* Is called while the writer of a pipe is slow or silent, with what has been read so far. */
struct log_listener {
    void (*call)(const log_facts *facts, void *data);
    void *data;
};

/* Adds what the file reports to `facts`. `listener` may be NULL. Returns false if reading fails,
 * or if the file is in UTF-16 or UTF-32 without saying so; `facts` keeps what came before. */
bool log_read(input *file, log_facts *facts, const struct log_listener *listener, GError **error);

/* Returns new facts. */
log_facts *log_read_text(const void *text, size_t size);

#endif
