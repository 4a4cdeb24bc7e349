/* Folds what the lines of a log report into events. */
#ifndef CURE_READ_LOG_TALLY_H
#define CURE_READ_LOG_TALLY_H

#include <stdint.h>

#include "read/log/log.h"
#include "read/log/mention.h"

/* Where something was seen. */
struct occurrence {
    int64_t line;
    int64_t offset; /* in the plain text of the whole log */
    const char *line_start, *at, *line_end;
};

void tally_status(struct log_facts *facts, const struct mention *mention,
                  const struct occurrence *where);

/* Copies `detail`, which may be NULL. */
void tally_symptom(struct log_facts *facts, enum symptom symptom, const char *detail,
                   const struct occurrence *where);

struct log_facts *tally_new(void);

#endif
