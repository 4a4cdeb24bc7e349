/* What went wrong in a process. */
#ifndef CURE_DIAGNOSE_PROCESS_H
#define CURE_DIAGNOSE_PROCESS_H

#include "read/process/process.h"
#include "report/report.h"

/* Adds its faults or hangs, then its failed calls. */
void diagnose_evidence(report *findings, const process_evidence *evidence);

#endif
