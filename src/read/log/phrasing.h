/* Whether a phrase, where it stands in its line, reports the status that it can stand for. */
#ifndef CURE_READ_LOG_PHRASING_H
#define CURE_READ_LOG_PHRASING_H

#include <stdbool.h>

#include "read/log/line.h"

struct reading {
    const struct span *span;
    const cure_status *status; /* NULL if the phrase means none there */
    enum meaning_kind kind;
};

struct reading phrasing_read(const struct line *line, const struct span *span);

#endif
