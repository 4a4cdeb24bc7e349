/* Which statuses one line reports. */
#ifndef CURE_READ_LOG_MENTION_H
#define CURE_READ_LOG_MENTION_H

#include <stddef.h>

#include <cure/status.h>

#include "read/log/facts.h"
#include "read/log/line.h"

struct mention {
    const cure_status *status;
    enum log_form form;
    const char *start, *end;
};

struct mentions {
    size_t count;
    struct mention items[16]; /* in the order of the line, and no condition twice */
};

void mentions_find(struct mentions *found, const struct line *line);

#endif
