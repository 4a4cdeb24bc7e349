/* Says which collective a job has stopped at, and why. */
#ifndef CURE_DIAGNOSE_JOB_COLLECTIVES_H
#define CURE_DIAGNOSE_JOB_COLLECTIVES_H

#include "diagnose/job/ranks.h"

/* Adds at most one finding to the ranks' report, whose findings are already in order. It takes the
 * place of the hangs of the ranks that only waited. Returns whether it added one. */
bool diagnose_collectives(const job_ranks *ranks);

#endif
