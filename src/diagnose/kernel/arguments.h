/* What a kernel was given, and where its pointers point. */
#ifndef CURE_DIAGNOSE_KERNEL_ARGUMENTS_H
#define CURE_DIAGNOSE_KERNEL_ARGUMENTS_H

#include "diagnose/kernel/candidates.h"
#include "finding/report.h"

/* Tells whether a launch was given a pointer that would explain that status of the runtime. */
bool arguments_explain(const record *facts, const struct candidate *candidate, int status);

/* Fills in the finding's arguments, judged against its status, and adds the fix they suggest. */
void arguments_describe(report *findings, struct finding *finding, const record *facts,
                        const struct candidate *candidate);

#endif
