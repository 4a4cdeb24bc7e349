/* The logs of one command. They are diagnosed together, since they may be the ranks of a job. */
#ifndef CURE_EXPLAIN_LOGS_H
#define CURE_EXPLAIN_LOGS_H

#include <stdio.h>

#include <cure/status.h>

#include "base/input.h"
#include "finding/report.h"

typedef struct log_set log_set;

/* While a pipe is still being written, its findings are printed to `live`, unless that is NULL. */
log_set *log_set_new(cure_library only, FILE *live);
void log_set_free(log_set *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(log_set, log_set_free)

/* Reads a log to its end. If that fails, the set keeps what came before. */
bool log_set_read(log_set *self, input *file, const char *name, GError **error);

/* Adds the findings that have not been printed yet. Tells whether there were any at all. */
bool log_set_diagnose(log_set *self, report *findings);

#endif
