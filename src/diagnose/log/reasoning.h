/* Conclusions from the figures in a log. A rule names its function by `enum reasoning`. */
#ifndef CURE_DIAGNOSE_LOG_REASONING_H
#define CURE_DIAGNOSE_LOG_REASONING_H

#include "diagnose/explanation.h"
#include "read/log/facts.h"
#include "read/log/value.h"

struct premises {
    report *findings;
    const struct log_event *event;
    const cure_status *status; /* that the log gives for the same failure, or NULL */
    unsigned frameworks;       /* of enum framework */
};

/* All is zero if the figures allow no conclusion. The strings live as long as the report. */
struct conclusion {
    struct explanation why;
    const char *other_fix; /* or NULL */
    const char *assertion; /* or NULL */
    bool harmless;
};

typedef struct conclusion reasoner(const struct premises *given);

/* reason_kernel.c */
reasoner reason_access, reason_assertion, reason_blas_parameter, reason_exception, reason_mmu_fault;

/* reason_memory.c */
reasoner reason_free_memory, reason_memory_share, reason_shortage;

/* reason_setup.c */
reasoner reason_architecture, reason_compiler_target, reason_driver_version, reason_ptx_version,
    reason_refused_gpu;

/* Returns what the rule's group of that name captured, or NULL. */
static inline const char *premise(const struct premises *given, const char *name) {
    return log_event_text(given->event, name);
}

#endif
