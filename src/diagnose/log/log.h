/* Turns the failures that a log reports into findings. */
#ifndef CURE_DIAGNOSE_LOG_LOG_H
#define CURE_DIAGNOSE_LOG_LOG_H

#include <cure/status.h>

#include "finding/report.h"
#include "read/log/log.h"

/* Adds a finding for each failure, the first one first. Unless `only` is CURE_LIBRARY_UNKNOWN, it
 * leaves out hints and the statuses of other libraries. */
void diagnose_log(report *findings, const struct log_facts *facts, cure_library only);

#endif
