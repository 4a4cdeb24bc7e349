#include "diagnose/job/job.h"

/* How likely a process's trouble is to be what went wrong with the job. */
enum priority {
    PRIORITY_CAUSE,      /* a fault, or a failed call that ended a process before any fault */
    PRIORITY_FATAL_CALL, /* one that ended it later, or may have */
    PRIORITY_HANG,       /* ranks hang because another has failed, however early they began to */
    PRIORITY_SURVIVED,
    PRIORITY_NO_PROCESS,
};

struct ranked_finding {
    const struct finding *finding;
    enum priority priority; /* of its process */
};

static bool same_process(const struct process *a, const struct process *b) {
    return a && b && a->pid.value == b->pid.value && g_strcmp0(a->host, b->host) == 0;
}

static uint64_t time_or_never(struct number time) {
    return time.known ? (uint64_t)time.value : UINT64_MAX;
}

static enum priority priority_of(const struct finding *finding, uint64_t first_fault) {
    const struct process_exit *exit = finding->exit;
    if (!finding->process)
        return PRIORITY_NO_PROCESS;
    if (finding->kind == FINDING_FAULT || finding->kind == FINDING_HANG)
        return finding->kind == FINDING_HANG ? PRIORITY_HANG : PRIORITY_CAUSE;
    if (finding->severity != SEVERITY_ERROR || (exit && exit->status.value == 0))
        return PRIORITY_SURVIVED;
    return exit && time_or_never(exit->time) < first_fault ? PRIORITY_CAUSE : PRIORITY_FATAL_CALL;
}

/* Returns 0 if there was none, so that no call comes before it. */
static uint64_t time_of_first_fault(const report *findings) {
    uint64_t first = UINT64_MAX;
    for (size_t i = 0; i < findings->findings.count; i++) {
        const struct finding *finding = report_finding(findings, i);
        if (finding->kind == FINDING_FAULT && finding->process)
            first = MIN(first, time_or_never(finding->process->failed_at));
    }
    return first == UINT64_MAX ? 0 : first;
}

static int by_priority_then_time(const void *left, const void *right) {
    const struct ranked_finding *a = left;
    const struct ranked_finding *b = right;
    if (a->priority != b->priority || a->priority == PRIORITY_NO_PROCESS)
        return (int)a->priority - (int)b->priority;
    uint64_t x = time_or_never(a->finding->process->failed_at);
    uint64_t y = time_or_never(b->finding->process->failed_at);
    return (x > y) - (x < y);
}

static bool has_several_processes(const report *findings) {
    const struct process *one = NULL;
    for (size_t i = 0; i < findings->findings.count; i++) {
        const struct process *process = report_finding(findings, i)->process;
        one = one ? one : process;
        if (process && !same_process(process, one))
            return true;
    }
    return false;
}

void diagnose_job(report *findings) {
    if (!has_several_processes(findings))
        return;

    /* The findings of a process stand together, with the one that matters most first. */
    uint64_t first_fault = time_of_first_fault(findings);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(struct ranked_finding));
    struct ranked_finding entry = {0};
    for (size_t i = 0; i < findings->findings.count; i++) {
        const struct finding *finding = report_finding(findings, i);
        if (i == 0 || !same_process(finding->process, entry.finding->process))
            entry.priority = priority_of(finding, first_fault);
        entry.finding = finding;
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, by_priority_then_time);

    for (unsigned i = 0; i < entries->len; i++) {
        findings->findings.items[i] = g_array_index(entries, struct ranked_finding, i).finding;
        struct finding *finding = report_finding(findings, i);
        finding->brief |= finding->process &&
                          !same_process(finding->process, report_finding(findings, 0)->process);
    }
}
