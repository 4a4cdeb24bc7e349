/* What to tell of a failure that prints no status. */
#ifndef CURE_DIAGNOSE_LOG_HINT_H
#define CURE_DIAGNOSE_LOG_HINT_H

#include "finding/report.h"
#include "read/log/symptom.h"

/* Adds a `hint` finding with its causes and fixes. `detail` may be NULL. */
struct finding *diagnose_hint(report *findings, enum symptom symptom, const char *detail);

/* Returns the severity that the symptom's finding has. */
enum severity diagnose_hint_severity(enum symptom symptom);

#endif
