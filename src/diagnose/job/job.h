/* What went wrong first in a job of several processes. */
#ifndef CURE_DIAGNOSE_JOB_JOB_H
#define CURE_DIAGNOSE_JOB_JOB_H

#include "finding/report.h"

/* Puts the process that is likeliest to be the cause on top, and makes the others' findings brief.
 */
void diagnose_job(report *findings);

#endif
