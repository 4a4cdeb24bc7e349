#include "diagnose/log/consequence.h"

#include <string.h>

#include "read/log/family.h"
#include "read/log/stamp.h"

/* Tells whether the status is one of those named, or its twin in the runtime is. */
static bool is_among(const cure_status *status, const char *const *names) {
    const cure_status *twin =
        family_of(status->library) == CURE_RUNTIME ? cure_status_twin(status, CURE_RUNTIME) : NULL;
    return g_strv_contains(names, status->name) || (twin && g_strv_contains(names, twin->name));
}

#define IS(status, ...) is_among(status, (const char *const[]){__VA_ARGS__, NULL})

/* These libraries call the runtime, and pass its failures on under names of their own. */
static bool passes_on_failures(const cure_status *status) {
    static const char *const parts[] = {"EXEC",   "INTERNAL", "INITIALIZ",   "ALLOC",
                                        "LAUNCH", "MAPPING",  "PREEXISTING", "SETUP"};
    cure_library family = family_of(status->library);
    if ((family < CURE_CUBLAS || family > CURE_NPP) && family != CURE_CUDNN)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (strstr(status->name, parts[i]))
            return true;
    }
    return false;
}

static bool leads_to(const cure_status *first, const cure_status *later) {
    if (later->library == CURE_XID)
        return first->library == CURE_XID && IS(later, "XID_43", "XID_45", "XID_154");
    if (IS(later, "ncclUnhandledCudaError"))
        return family_of(first->library) == CURE_RUNTIME || first->library == CURE_XID;
    if (IS(later, "ncclRemoteError", "cudaErrorCudartUnloading"))
        return true;
    if (IS(later, "cudaErrorStreamCaptureInvalidated"))
        return family_of(first->library) == CURE_RUNTIME;

    /* A poisoned context fails every call, and then the clean-up finds its handles gone. */
    if (first->sticky && first->library != CURE_XID)
        return later->sticky || passes_on_failures(later) || later->library == CURE_NCCL ||
               IS(later, "cudaErrorInvalidValue", "cudaErrorInvalidResourceHandle",
                  "cudaErrorContextIsDestroyed", "CUDA_ERROR_INVALID_CONTEXT", "cudaErrorUnknown");
    if (IS(first, "XID_79"))
        return later->sticky || IS(later, "NVML_ERROR_GPU_IS_LOST", "NVML_ERROR_UNKNOWN",
                                   "cudaErrorUnknown", "cudaErrorNoDevice");
    return passes_on_failures(later) &&
           IS(first, "cudaErrorMemoryAllocation", "cudaErrorNoDevice",
              "cudaErrorInsufficientDriver", "cudaErrorInitializationError",
              "cudaErrorNoKernelImageForDevice");
}

bool consequence_is_from_peer(const struct failure *failure) {
    FOR_EACH_REASON(reason, failure) {
        if (reason->rule->level != RULE_CLUE && !reason->rule->from_peer)
            return false;
    }
    return failure_rule(failure) || IS(failure->coded->status, "ncclRemoteError", "ncclTimeout");
}

static bool is_of_same_process(const struct failure *first, const struct failure *later) {
    return first->log == later->log &&
           (rank_set_is_empty(first->ranks) || rank_set_covers(first->ranks, later->ranks));
}

/* NCCL's status is printed before the error of CUDA that it stands for. */
static bool is_reported_before(const struct failure *first, const struct failure *later) {

    bool wraps = later->coded && IS(later->coded->status, "ncclUnhandledCudaError");
    return first->lead->line <= later->lead->line + (wraps ? FAILURE_LINES_TO_REASON : 0);
}

/* A second assertion or bad access in a log is of another run, or another fault of the same. */
static bool follows_in_process(const struct failure *first, const struct failure *later) {
    const struct log_rule *rule = failure_rule(first);
    if (!is_reported_before(first, later) || (rule && rule == failure_rule(later)))
        return false;
    if (rule && !rule->on_its_line && failure_is_explained_by(later, rule))
        return true;
    const cure_status *from = failure_status(first), *to = failure_status(later);
    return from && to && leads_to(from, to) && !(rule && rule->on_its_line);
}

/* The output of ranks is gathered in any order, so only the clock can show that a rank failed too
 * late to be what another missed. */
static bool follows_across_ranks(const struct failure *first, const struct failure *later) {
    if (!consequence_is_from_peer(later) || consequence_is_from_peer(first))
        return false;
    bool timed = first->lead->time != NO_TIME && later->lead->time != NO_TIME;
    bool apart = first->log != later->log ||
                 (!rank_set_is_empty(first->ranks) && !rank_set_meets(first->ranks, later->ranks));
    return apart ? !timed || first->lead->time <= later->lead->time
                 : failure_compare(first, later) < 0;
}

/* A tool that says only that it failed does so because of what came before. */
static bool is_wrapper_of(const struct failure *first, const struct failure *later) {
    const struct log_rule *rule = failure_rule(later);
    return rule && rule->last_resort && first->lead->line < later->lead->line;
}

static bool stems_from(const struct failure *failure, const struct failure *origin) {
    while (failure && failure != origin)
        failure = failure->origin;
    return failure != NULL;
}

static bool follows(const struct failure *first, const struct failure *later) {
    return failure_severity(first) == SEVERITY_ERROR && !stems_from(first, later) &&
           ((is_of_same_process(first, later) &&
             (follows_in_process(first, later) || is_wrapper_of(first, later))) ||
            follows_across_ranks(first, later));
}

static const struct failure *find_origin(const struct failure *later,
                                         struct failure *const *candidates, size_t count) {
    const struct failure *origin = NULL;
    for (size_t i = 0; i < count; i++) {
        if (follows(candidates[i], later) &&
            (!origin || failure_compare(candidates[i], origin) < 0))
            origin = candidates[i];
    }
    return origin;
}

/* Each failure is held against those of its own log, and against the first of the whole job. */
void consequences_mark(GPtrArray *failures) {
    struct failure **all = (void *)failures->pdata, *earliest = NULL;
    for (guint start = 0, end = 0; start < failures->len; start = end) {
        while (end < failures->len && all[end]->log == all[start]->log)
            end++;
        for (guint i = start; i < end; i++)
            all[i]->origin = find_origin(all[i], all + start, end - start);
    }
    for (guint i = 0; i < failures->len; i++) {
        if (!all[i]->origin && failure_severity(all[i]) == SEVERITY_ERROR &&
            !consequence_is_from_peer(all[i]) &&
            (!earliest || failure_compare(all[i], earliest) < 0))
            earliest = all[i];
    }
    for (guint i = 0; earliest && i < failures->len; i++) {
        if (!all[i]->origin)
            all[i]->origin = find_origin(all[i], &earliest, 1);
    }
}
