#include "diagnose/log/log.h"

#include <string.h>

#include "diagnose/log/hint.h"
#include "diagnose/status.h"
#include "read/log/family.h"

/* Tells whether the status is one of those named, or a twin of one. */
static bool is_among(const cure_status *status, const char *const *names) {
    for (; *names; names++) {
        if (family_same_condition(status, cure_status_find_name(*names)))
            return true;
    }
    return false;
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

/* Returns the earlier event that the one at `index` merely follows from, or NULL. */
static const struct log_event *find_origin(const GPtrArray *events, guint index) {
    const struct log_event *event = events->pdata[index];
    for (guint i = 0; i < index; i++) {
        const struct log_event *earlier = events->pdata[i];
        if (!earlier->status || earlier->status->outcome != CURE_OUTCOME_ERROR)
            continue;
        if (event->status ? leads_to(earlier->status, event->status)
                          : event->symptom == SYMPTOM_COLLECTIVE_TIMEOUT && earlier->status->sticky)
            return earlier;
    }
    return NULL;
}

/* Only a name binds a status to the driver or the runtime, and only a number to an era. */
static const cure_status *seen_from(const struct log_event *event, cure_library only) {
    const cure_status *status = event->status;
    if (only == CURE_LIBRARY_UNKNOWN || status->library == only)
        return status;
    if (family_of(status->library) != family_of(only))
        return NULL;
    const cure_status *renumbered = cure_status_find(only, status->value);
    return event->form == LOG_NUMBER && renumbered ? renumbered : cure_status_twin(status, only);
}

static void note_numbering(report *findings, struct finding *finding, const cure_status *status,
                           enum log_form form) {
    cure_library family = family_of(status->library);
    if (status->library == family_earlier(family)) {
        const cure_status *today = cure_status_twin(status, family);
        if (today && today->value != status->value)
            report_say(findings, &finding->evidence,
                       "%d is its number in older releases; today it is %d", status->value,
                       today->value);
        return;
    }
    const cure_status *earlier = cure_status_find(family_earlier(status->library), status->value);
    if (form == LOG_NUMBER && earlier && !family_same_condition(status, earlier))
        report_say(findings, &finding->evidence,
                   "the log gives only the number, which in older releases meant %s",
                   earlier->name);
}

static void add_event(report *findings, const GPtrArray *events, guint index, cure_library only) {
    const struct log_event *event = events->pdata[index];
    const cure_status *status = event->status ? seen_from(event, only) : NULL;
    if (!status && only != CURE_LIBRARY_UNKNOWN)
        return;

    struct finding *finding = status ? diagnose_status(findings, status)
                                     : diagnose_hint(findings, event->symptom, event->detail);
    finding->line = known(event->line);
    finding->count = known(event->count);
    report_say(findings, &finding->evidence, "%s", event->quote);
    if (status)
        note_numbering(findings, finding, status, event->form);

    const struct log_event *origin = find_origin(events, index);
    finding->follows = origin != NULL;
    if (origin)
        report_say(findings, &finding->evidence, "it comes after %s, on line %" G_GINT64_FORMAT,
                   origin->status->name, origin->line);
}

static bool is_error(const struct log_event *event) {
    return event->status ? event->status->outcome == CURE_OUTCOME_ERROR
                         : diagnose_hint_severity(event->symptom) == SEVERITY_ERROR;
}

void diagnose_log(report *findings, const struct log_facts *facts, cure_library only) {
    for (int errors = 1; errors >= 0; errors--) {
        for (guint i = 0; i < facts->events->len; i++) {
            if (is_error(facts->events->pdata[i]) == errors)
                add_event(findings, facts->events, i, only);
        }
    }
}
