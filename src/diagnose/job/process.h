/* What went wrong in a process. */
#ifndef CURE_DIAGNOSE_JOB_PROCESS_H
#define CURE_DIAGNOSE_JOB_PROCESS_H

#include "finding/report.h"
#include "read/process/process.h"

/* Tells whether there can be any finding, and so whether the evidence is worth resolving. */
bool evidence_may_matter(const process_evidence *evidence);

/* Adds the faults or hangs of resolved evidence, then its failed calls. */
void diagnose_evidence(report *findings, const process_evidence *evidence);

/* Returns who a record is of. `failed_at` may be 0. */
const struct process *evidence_process(report *findings, const record *facts, int64_t failed_at);

#endif
