/* Folds what the lines of a log report into events. */
#ifndef CURE_READ_LOG_TALLY_H
#define CURE_READ_LOG_TALLY_H

#include <stdint.h>

#include "read/log/facts.h"
#include "read/log/mention.h"

/* Where something was seen. */
struct occurrence {
    int64_t line;
    int64_t offset; /* in the plain text of the whole log */
    const char *line_start, *at, *line_end;
    int rank;
};

void tally_status(log_facts *facts, const struct mention *mention, const struct occurrence *where);

/* Returns the event. It takes a reference to `values` if this is now its first appearance, or if
 * the few before had no values. */
struct log_event *tally_rule(log_facts *facts, const struct log_rule *rule, GHashTable *values,
                             const struct occurrence *where);

#endif
