/* Turns the failures that logs report into findings. */
#ifndef CURE_DIAGNOSE_LOG_LOG_H
#define CURE_DIAGNOSE_LOG_LOG_H

#include <cure/status.h>

#include "finding/report.h"
#include "read/log/facts.h"

/* Takes the logs as those of one job, and adds a finding for each failure, the first one first.
 * Unless `only` is CURE_LIBRARY_UNKNOWN, it leaves out hints and the statuses of other libraries.
 */
void diagnose_logs(report *findings, log_facts *const *logs, size_t count, cure_library only);

#endif
