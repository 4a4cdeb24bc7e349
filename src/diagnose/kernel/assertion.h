/* What the text of a failed assertion proves, for a fault that has no dump. */
#ifndef CURE_DIAGNOSE_KERNEL_ASSERTION_H
#define CURE_DIAGNOSE_KERNEL_ASSERTION_H

#include "finding/report.h"
#include "read/record/record.h"

/* Tell whether the function that failed is the launch's kernel itself, and whether the launch has
 * the block and the thread that failed. */
bool assertion_names(const struct record_assertion *assertion, const struct record_launch *launch);
bool assertion_fits(const struct record_assertion *assertion, const struct record_launch *launch);

/* Fills in the finding's line, block and thread. */
void assertion_describe(report *findings, struct finding *finding,
                        const struct record_assertion *assertion);

#endif
