/* Writes beside an allocation that did not fault, and that --guard found afterwards. */
#ifndef CURE_DIAGNOSE_KERNEL_DAMAGE_H
#define CURE_DIAGNOSE_KERNEL_DAMAGE_H

#include "finding/report.h"
#include "read/record/record.h"

/* Adds a `fault` for each. */
void damage_add_all(report *findings, const record *facts);

#endif
