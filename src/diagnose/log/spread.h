/* The same failure in many logs and ranks. */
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

#endif
