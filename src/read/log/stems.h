/* The two searches that a line must pass to be read: for bad news, and for the GPU's world. Each
 * has the stems of the vocabulary, and one for every phrase that is a rule's whole message and that
 * those would miss. */
#ifndef CURE_READ_LOG_STEMS_H
#define CURE_READ_LOG_STEMS_H

#include <stdbool.h>

#include "read/log/prefilter.h"

struct stem_filters {
    struct prefilter alarms, topics;
};

/* Returns the one pair, which the first call builds. */
const struct stem_filters *stems_get(void);

/* Tells whether a topic starts in [start, end). */
bool stems_have_topic(const struct prefilter *topics, const char *start, const char *end);

#endif
