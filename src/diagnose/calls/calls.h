/* The calls that failed, and mattered. */
#ifndef CURE_DIAGNOSE_CALLS_CALLS_H
#define CURE_DIAGNOSE_CALLS_CALLS_H

#include "finding/report.h"
#include "read/record/record.h"

/* Tells, without reading any stack, whether diagnose_calls() could find anything. */
bool calls_may_matter(const record *facts);

/* Adds a `call` for each. `failed` tells whether the program then ended in failure. Returns the
 * time of the last that is an error, or 0. */
int64_t diagnose_calls(report *findings, const record *facts, bool failed);

#endif
