/* Where a GPU's memory had gone when it ran out. */
#ifndef CURE_DIAGNOSE_CALLS_MEMORY_H
#define CURE_DIAGNOSE_CALLS_MEMORY_H

#include "finding/report.h"
#include "read/record/record.h"

/* Adds the request, what was free and who held the rest to the finding of that failure. */
void diagnose_memory(report *findings, struct finding *finding, const record *facts,
                     const struct record_failure *failure);

#endif
