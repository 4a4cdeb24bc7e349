/* Why a program ran out of GPU memory. */
#ifndef CURE_DIAGNOSE_CALLS_MEMORY_H
#define CURE_DIAGNOSE_CALLS_MEMORY_H

#include "finding/report.h"
#include "read/record/record.h"

/* Adds to the finding of an allocation that the driver refused: why, and who held the memory. */
void memory_explain_failure(report *findings, struct finding *finding, const record *facts,
                            const struct record_failure *failure);

/* Tells whether the driver's failure was a framework's last try before the record's shortage. */
bool memory_led_to_shortage(const record *facts, const struct record_failure *failure);

/* Adds a `call` for the record's shortage, unless the program got past it. Tells whether it has. */
bool memory_add_shortage(report *findings, const record *facts);

#endif
