/* Answers what a user typed: a number, a name, a message or a pasted line of a log. */
#ifndef CURE_DIAGNOSE_LOG_QUERY_H
#define CURE_DIAGNOSE_LOG_QUERY_H

#include <stdbool.h>

#include <cure/status.h>

#include "finding/report.h"

/* Adds each reading of `words`, the likeliest first and the others brief. Unless `only` is
 * CURE_LIBRARY_UNKNOWN, it looks in that library alone. Returns whether there was a reading; if
 * not, it may have added a hint with the nearest names. */
bool diagnose_query(report *findings, const char *words, cure_library only);

#endif
