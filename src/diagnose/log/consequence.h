/* Which failures merely follow from others, within a process and between the ranks of a job. */
#ifndef CURE_DIAGNOSE_LOG_CONSEQUENCE_H
#define CURE_DIAGNOSE_LOG_CONSEQUENCE_H

#include "diagnose/log/failure.h"

/* Sets the `origin` of each failure. Those of one log must stand together. */
void consequences_mark(GPtrArray *failures);

/* Tells whether it is what a rank reports when another has failed or is absent. */
bool consequence_is_from_peer(const struct failure *failure);

#endif
