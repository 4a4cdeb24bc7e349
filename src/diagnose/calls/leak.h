/* Tensors that pile up from one pass through a loop to the next. */
#ifndef CURE_DIAGNOSE_CALLS_LEAK_H
#define CURE_DIAGNOSE_CALLS_LEAK_H

#include "diagnose/explanation.h"
#include "read/record/record.h"

/* Returns the leak that led to the record's shortage, if there was one. */
struct explanation leak_explain(report *findings, const record *facts);

#endif
