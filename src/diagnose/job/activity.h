/* What a process is doing, from a brief record. */
#ifndef CURE_DIAGNOSE_JOB_ACTIVITY_H
#define CURE_DIAGNOSE_JOB_ACTIVITY_H

#include "finding/activity.h"
#include "read/record/record.h"

const struct activity *activity_describe(report *findings, const record *facts);

/* Returns the stack of where it is now, or else of what it last did, or 0. */
record_stack_id activity_stack(const record *facts);

/* "an all-reduce", "all-reduce of 1 float", and "collective 9, all-reduce of 1 float". */
const char *activity_operation(report *findings, const struct record_collective *collective);
const char *activity_work(report *findings, const struct record_collective *collective);
const char *activity_collective(report *findings, const struct record_collective *collective);

/* Returns the size of one of NCCL's types, or 0. */
unsigned activity_type_size(int type);

#endif
