/* A log tells of one failure on several lines: an assertion, its status, the sizes involved. This
 * puts such events together. */
#ifndef CURE_DIAGNOSE_LOG_FAILURE_H
#define CURE_DIAGNOSE_LOG_FAILURE_H

#include "finding/report.h"
#include "read/log/facts.h"

/* PyTorch prints NCCL's status, and within this many lines its "Last error". */
enum { FAILURE_LINES_TO_REASON = 4 };

struct failure {
    const log_facts *log;
    const struct log_event *coded; /* the event that gives its status, or NULL */
    const struct log_event *lead;  /* the event that first reports it */
    GPtrArray *reasons;            /* of struct log_event with a rule; clues come last */
    int rank;                      /* that reports it first, or NO_RANK */
    const rank_set *ranks;
    const struct failure *origin; /* the failure that this one merely follows from, or NULL */
};

/* Returns a new, empty array that owns its failures. */
GPtrArray *failures_new(void);

/* Adds those of a log, which must outlive them. */
void failures_add(GPtrArray *failures, const log_facts *log);

#define FOR_EACH_REASON(reason, failure)                                                           \
    for (const struct log_event *const *reason##_at = (void *)(failure)->reasons->pdata,           \
                                       *reason = *reason##_at;                                     \
         reason; reason = *++reason##_at)

/* Returns its status, or else the one that its rule implies, or NULL. */
const cure_status *failure_status(const struct failure *self);

/* Returns the first rule that is no clue, or NULL. */
const struct log_rule *failure_rule(const struct failure *self);

enum severity failure_severity(const struct failure *self);

/* Tells whether the rule explains the failure's status, or one of its rules. */
bool failure_is_explained_by(const struct failure *self, const struct log_rule *rule);

/* Orders by the clock if both have a time, and else within a log by the line. Returns 0 if the logs
 * do not show which came first. */
int failure_compare(const struct failure *a, const struct failure *b);

#endif
