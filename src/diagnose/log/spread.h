/* The same failure in many logs and ranks, and what the ranks that lack it show. */
#ifndef CURE_DIAGNOSE_LOG_SPREAD_H
#define CURE_DIAGNOSE_LOG_SPREAD_H

#include "diagnose/log/account.h"

struct spread {
    const struct failure *first;
    struct account account; /* of the first */
    rank_set *ranks;
    size_t logs;
    int64_t count;
    unsigned frameworks;
    bool first_is_proved; /* the logs show that no other came before it */
};

/* Returns a new array of struct spread, in the order of printing: what failed by itself, what
 * followed, and then warnings. Each part has the earliest first. */
GPtrArray *spreads_of(report *findings, const GPtrArray *failures);

/* Adds to the evidence which ranks and how many files have the failure. */
void spread_tell(const struct spread *self, report *findings, struct finding *finding);

/* For ranks that waited for another in vain, tells which that can have been. */
void spread_tell_absent(const struct spread *self, report *findings, struct finding *finding,
                        log_facts *const *logs, size_t count);

#endif
