/* Which lines of a program hold the GPU's memory. */
#ifndef CURE_DIAGNOSE_CALLS_HOLDERS_H
#define CURE_DIAGNOSE_CALLS_HOLDERS_H

#include "finding/report.h"
#include "read/record/record.h"

typedef struct holders holders;

holders *holders_new(report *findings, const record *facts);
void holders_free(holders *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(holders, holders_free)

void holders_add(holders *self, record_stack_id stack, uint64_t bytes);

/* Adds those that hold most to a finding's evidence. `what` is "tensor" or "allocation". */
void holders_describe(const holders *self, struct finding *finding, const char *what);

#endif
