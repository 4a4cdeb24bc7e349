/* The ranks of a job, and which of them the others waited for. */
#ifndef CURE_DIAGNOSE_LOG_JOB_H
#define CURE_DIAGNOSE_LOG_JOB_H

#include "diagnose/log/failure.h"

/* Adds to a finding of ranks that waited in vain what the logs show of the other ranks. */
void job_tell_absent(report *findings, struct finding *finding, const GPtrArray *failures,
                     log_facts *const *logs, size_t count);

#endif
