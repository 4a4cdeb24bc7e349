/* Why something failed, in the user's terms. `cure run` and logs share the code that finds one. */
#ifndef CURE_DIAGNOSE_EXPLANATION_H
#define CURE_DIAGNOSE_EXPLANATION_H

#include "finding/cause.h"
#include "finding/report.h"

/* The strings live as long as the report. All is zero if nothing is known. */
struct explanation {
    const char *summary; /* without a capital or a full stop */
    const char *cause;   /* from finding/cause.h, or NULL if the facts leave several */
    const char *fix;
};

/* Gives a finding what is known of these, with its status after the summary. */
void explanation_apply(report *findings, struct finding *finding, struct explanation explanation);

#endif
