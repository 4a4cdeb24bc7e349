#include "diagnose/calls/calls.h"

#include <string.h>

#include <cure/cuda/types.h>

#include "diagnose/calls/complaints.h"
#include "diagnose/calls/memory.h"
#include "diagnose/stack.h"
#include "diagnose/status.h"
#include "diagnose/words.h"
#include "format/libraries.h"

/* A failure is taken for why a program ended if at most this many launches came after it. */
enum { LAUNCHES_NEAR_EXIT = 16 };

/* An abort may take a while to write its core, but a signal after this had another reason. */
enum { KILLED_LATER_US = 60 * G_USEC_PER_SEC };

enum impact {
    HARMLESS, /* a question, whose answer is no */
    FATAL,    /* programs carry on without it, so it matters only if this one did not */
    RESOURCE, /* libraries try again or do without */
    WORK,     /* a result is now missing */
};

static enum impact impact_of(const struct record_failure *failure) {
    if (failure->injected)
        return WORK;
    switch (failure->status) {
    case cudaErrorCudartUnloading:
    case cudaErrorPeerAccessAlreadyEnabled:
    case cudaErrorPeerAccessNotEnabled:
    case cudaErrorSetOnActiveProcess:
    case cudaErrorGraphExecUpdateFailure:
        return HARMLESS;
    case cudaErrorInvalidKernelImage:
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidPtx:
    case cudaErrorJitCompilerNotFound:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorMemoryAllocation:
        return RESOURCE;
    default:
        break;
    }
    const char *function = failure->function;
    if (strcmp(function, "cuInit") == 0)
        return FATAL;
    if (g_regex_match_simple("Get|Query|Is[A-Z]|Can[A-Z]|Occupancy|Profiler", function, 0, 0))
        return HARMLESS;
    return g_regex_match_simple("Launch|Memcpy|Memset", function, 0, 0) ? WORK : RESOURCE;
}

bool calls_may_matter(const record *facts) {
    for (unsigned i = 0; i < facts->failures->len; i++)
        if (impact_of(&g_array_index(facts->failures, struct record_failure, i)) != HARMLESS)
            return true;
    return facts->complaints->len > 0 || (facts->shortage && !record_has_succeeded(facts));
}

/* A user's program may not have checked, unless it tried again or ended well. */
static bool was_checked(const record *facts, const struct record_failure *failure,
                        record_stack_id later) {
    if (record_has_fault(facts))
        return later == failure->stack;
    return record_has_succeeded(facts) || stack_has_same_lines(facts, later, failure->stack);
}

/* Tells whether the program got memory after all. A framework may find it in its own cache, and
 * stops at once if it does not. */
static bool has_recovered(const record *facts, const struct record_failure *failure,
                          enum caller caller) {
    if (failure->status != cudaErrorMemoryAllocation || failure->injected)
        return false;
    for (unsigned i = 0; i < facts->allocations->len; i++) {
        const struct record_allocation *later =
            &g_array_index(facts->allocations, struct record_allocation, i);
        if (later->allocated.time > failure->last_time &&
            (caller != CALLER_USER || was_checked(facts, failure, later->allocated.stack)))
            return true;
    }
    return caller != CALLER_USER && facts->process.launches > failure->last_after_launch;
}

static bool may_have_ended_it(const record *facts, const struct record_failure *failure,
                              const struct call_site *site) {
    /* NCCL asks about each of its kernels, and does without those for other GPUs. */
    bool is_survey = library_is(site->module, "libnccl") && strstr(failure->function, "Get");
    bool was_killed_later =
        !facts->process.exited && record_age(facts, failure->last_time) > KILLED_LATER_US;
    return !facts->fault && !is_survey && !was_killed_later &&
           facts->process.launches - failure->last_after_launch <= LAUNCHES_NEAR_EXIT;
}

static bool matters(enum impact impact, enum caller caller, bool failed_near_exit) {
    return failed_near_exit || (impact == RESOURCE && caller == CALLER_USER) ||
           (impact == WORK && caller != CALLER_NVIDIA);
}

static struct finding *add_call(report *findings, const struct record_failure *failure,
                                const struct call_site *site) {
    const cure_status *status = cure_status_find(CURE_DRIVER, failure->status);
    const cure_status *seen =
        site->runtime_function ? cure_status_twin(status, CURE_RUNTIME) : NULL;
    const char *what = failure->kernel ? report_string(findings, "the launch of %s",
                                                       words_kernel(findings, site->launch->kernel))
                       : seen          ? site->runtime_function
                                       : failure->function;
    const char *why = failure->injected ? "--fail asked for it"
                      : failure->reason ? failure->reason
                      : status          ? status->meaning
                                        : "the status is not in the catalog";
    const char *name = cure_status_name(CURE_DRIVER, failure->status);

    struct finding *finding =
        report_add(findings, FINDING_CALL, failure->injected ? SEVERITY_NOTE : SEVERITY_ERROR,
                   "%s failed: %s (%s, %d)", what, why, seen ? seen->name : name, failure->status);
    finding->function = report_copy(findings, failure->function);
    finding->kernel = site->launch->kernel;
    finding->launch = site->launch;
    finding->count = known((int64_t)failure->count);
    report_say(findings, &finding->evidence, "%s(%s) returned %s", failure->function,
               failure->arguments ? failure->arguments : "", name);
    if (failure->log)
        report_say(findings, &finding->evidence, "the driver says: %s", failure->log);
    if (status)
        diagnose_name_status(findings, finding, status);
    bool explained = failure->injected || failure->reason || failure->log || failure->total > 0;
    if (status && !explained && status->fixes[0])
        report_append(findings, &finding->fixes, status->fixes[0]);
    return finding;
}

static void note_recovery(report *findings, struct finding *finding) {
    finding->severity = SEVERITY_NOTE;
    finding->brief = true;
    finding->summary =
        report_string(findings, "%s; a later allocation succeeded", finding->summary);
}

/* The runtime tries some things twice, and one line can be reached by many stacks. */
static struct finding *find_repeat(const struct list *calls, const struct record_failure *failure,
                                   const struct place *place) {
    for (size_t i = 0; i < calls->count && place->file; i++) {
        const struct finding *call = calls->items[i];
        if (call->value.value == failure->status && call->launch->place.line == place->line &&
            g_strcmp0(call->launch->place.file, place->file) == 0 &&
            strcmp(call->function, failure->function) == 0)
            return (struct finding *)call;
    }
    return NULL;
}

static int by_severity(const void *left, const void *right, G_GNUC_UNUSED void *unused) {
    const struct finding *a = *(const struct finding *const *)left;
    const struct finding *b = *(const struct finding *const *)right;
    return (int)a->severity - (int)b->severity;
}

/* Adds the calls that the driver refused, and returns the time of the last error, or 0. */
static int64_t add_failures(report *findings, const record *facts, bool failed) {
    int64_t last = 0;
    struct list calls = {0};
    for (unsigned i = 0; i < facts->failures->len; i++) {
        const struct record_failure *failure =
            &g_array_index(facts->failures, struct record_failure, i);
        enum impact impact = impact_of(failure);
        if (impact == HARMLESS || memory_led_to_shortage(facts, failure))
            continue;

        struct call_site site = stack_describe(findings, facts, failure->stack, failure->kernel);
        bool recovered = has_recovered(facts, failure, site.caller);
        bool failed_near_exit = failed && !recovered && may_have_ended_it(facts, failure, &site);
        if (!failure->injected && !matters(impact, site.caller, failed_near_exit))
            continue;

        last = recovered ? last : failure->last_time;
        struct finding *finding = find_repeat(&calls, failure, &site.launch->place);
        if (finding) {
            finding->count.value += (int64_t)failure->count;
            continue;
        }
        finding = add_call(findings, failure, &site);
        report_append(findings, &calls, finding);
        if (recovered)
            note_recovery(findings, finding);
        else if (failure->total > 0 && !failure->injected)
            memory_explain_failure(findings, finding, facts, failure);
        else if (!failed && !failure->injected)
            report_append(findings, &finding->fixes,
                          failure->kernel
                              ? "the kernel did not run; check cudaGetLastError() after each launch"
                              : "the program carried on; check what this call returns");
    }
    return last;
}

int64_t diagnose_calls(report *findings, const record *facts, bool failed) {
    struct list *all = &findings->findings;
    size_t first = all->count;
    int64_t last_failure = add_failures(findings, facts, failed);
    int64_t last_complaint = complaints_add(findings, facts, failed);
    int64_t shortage = failed && memory_add_shortage(findings, facts) ? facts->shortage->time : 0;
    /* What the program recovered from, or was asked to meet, comes after its errors. */
    if (all->count - first > 1)
        g_qsort_with_data(all->items + first, (int)(all->count - first), sizeof *all->items,
                          by_severity, NULL);
    return MAX(shortage, MAX(last_failure, last_complaint));
}
