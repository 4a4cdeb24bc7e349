/* What to say of one failure: the summary, the cause and the advice that its log supports. */
#ifndef CURE_DIAGNOSE_LOG_ACCOUNT_H
#define CURE_DIAGNOSE_LOG_ACCOUNT_H

#include "diagnose/log/failure.h"

/* The strings live as long as the report. */
struct account {
    const char *summary; /* or NULL, where the log tells no more than the status does */
    const char *id, *cause, *assertion;
    struct list causes, fixes;      /* without any fixes, the advice for the status stands */
    const struct log_event *source; /* of the summary */
    bool harmless;
};

struct account account_of(report *findings, const struct failure *failure);

/* Puts the account in place of what the finding had from the catalog, and leaves out the advice for
 * frameworks other than those. */
void account_apply(const struct account *self, report *findings, struct finding *finding,
                   unsigned frameworks);

#endif
