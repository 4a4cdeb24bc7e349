/* A status that comes a line or two after the failure was announced:
 *     cudaGetDeviceCount returned 4
 *     -> unspecified launch failure */
#ifndef CURE_READ_LOG_CONTINUATION_H
#define CURE_READ_LOG_CONTINUATION_H

#include "read/log/excerpt.h"
#include "read/log/mention.h"

/* Tells whether the line announces a failure, and gives at most its number. */
bool continuation_is_expected(const struct line *line, const struct mentions *found);

/* Parses the whole excerpt into `line`, and adds to or corrects what its first line gave. */
void continuation_read(struct line *line, const struct excerpt *excerpt, struct mentions *found);

#endif
