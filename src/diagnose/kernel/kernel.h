/* Says all that is known of a kernel's fault or hang, and why it happened. */
#ifndef CURE_DIAGNOSE_KERNEL_KERNEL_H
#define CURE_DIAGNOSE_KERNEL_KERNEL_H

#include "finding/report.h"
#include "read/dump/dump.h"
#include "read/record/record.h"

/* Adds a `fault` for each grid that faulted or, if none did, a `hang` for each that ran. `facts`
 * may be NULL, and `status` is the runtime's that the program got, or 0. */
void diagnose_dump(report *findings, const dump *state, const record *facts, int status);

/* Completes a finding for which there is no dump, and which has its status if that is known. */
void diagnose_without_dump(report *findings, struct finding *finding, const record *facts);

#endif
