/* Turns an entry of the catalog into a finding. */
#ifndef CURE_DIAGNOSE_STATUS_H
#define CURE_DIAGNOSE_STATUS_H

#include <cure/status.h>

#include "finding/report.h"

/* Adds a complete `status` finding, with the catalog's causes and fixes. */
struct finding *diagnose_status(report *findings, const cure_status *status);

/* Fills only library, name, value, message, meaning, twin and sticky, on a finding of any kind. */
void diagnose_name_status(report *findings, struct finding *finding, const cure_status *status);

#endif
