/* The calls that one of NVIDIA's libraries refused for a parameter, before it came to the driver.
 */
#ifndef CURE_DIAGNOSE_CALLS_COMPLAINTS_H
#define CURE_DIAGNOSE_CALLS_COMPLAINTS_H

#include "finding/report.h"
#include "read/record/record.h"

/* Adds a `call` for each that the user's code made and, if the program `failed`, for any. Returns
 * the time of the last, or 0. */
int64_t complaints_add(report *findings, const record *facts, bool failed);

#endif
