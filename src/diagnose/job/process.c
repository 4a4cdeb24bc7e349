#include "diagnose/job/process.h"

#include <cure/cuda/types.h>

#include "diagnose/calls/calls.h"
#include "diagnose/kernel/damage.h"
#include "diagnose/kernel/kernel.h"
#include "diagnose/stack.h"
#include "diagnose/status.h"

/* Returns the runtime's status for the fault that a record shows, or NULL. */
static const cure_status *status_of_fault(const record *facts) {
    int value = !facts               ? 0
                : facts->fault       ? facts->fault->status
                : facts->dump.status ? facts->dump.status
                : facts->assertion   ? cudaErrorAssert
                                     : 0;
    return value ? cure_status_find(CURE_RUNTIME, value) : NULL;
}

/* Says why there is no dump to go by. Returns false if none was wanted. */
static bool explain_missing_dump(report *findings, struct finding *finding,
                                 const process_evidence *evidence) {
    const struct record_dump *noted = evidence->record ? &evidence->record->dump : NULL;
    if (evidence->dump_error)
        report_say(findings, &finding->evidence, "its dump is of no use: it is %s",
                   evidence->dump_error->message);
    else if (evidence->dump)
        report_append(findings, &finding->evidence, "its dump does not show the fault");
    else if (noted && noted->obstacle)
        report_say(findings, &finding->evidence, "no dump was taken: %s", noted->obstacle);
    else if (noted && noted->armed)
        report_append(findings, &finding->evidence, "the driver wrote no dump of it");
    else if (noted && noted->began)
        report_append(findings, &finding->evidence,
                      "the program turns dumps on itself, and none was found");
    else
        return false;
    return true;
}

/* Without a dump, the record knows the status and what was running. */
static void add_from_record(report *findings, const process_evidence *evidence) {
    const record *facts = evidence->record;
    bool faulted = facts && record_has_fault(facts);
    bool hung = facts && facts->process.stuck && !faulted;
    if (!faulted && !hung && !evidence->dump_error)
        return;

    struct finding *finding = report_add(findings, hung ? FINDING_HANG : FINDING_FAULT,
                                         SEVERITY_ERROR, "a kernel faulted");
    const cure_status *status = status_of_fault(facts);
    if (status)
        diagnose_name_status(findings, finding, status);
    bool wanted_dump =
        (!hung || evidence->dump_path) && explain_missing_dump(findings, finding, evidence);
    if (facts)
        diagnose_without_dump(findings, finding, facts);
    if (facts && !faulted && !hung)
        finding->summary = report_string(findings, "%s or hung", finding->summary);
    if (hung && !evidence->dump_path)
        report_append(findings, &finding->fixes,
                      "to see the line at which it is stuck, run with --hang SECONDS, or send "
                      "cure SIGRTMIN while it hangs");
    else if (!wanted_dump && !finding->source)
        report_append(findings, &finding->fixes,
                      "a GPU core dump, which `cure run` takes where it can, names the kernel's "
                      "guilty line");
}

static void describe_stop(report *findings, struct finding *finding, const record *facts) {
    for (unsigned i = 0; i < facts->waits->len && finding->kind == FINDING_HANG; i++) {
        const struct record_wait *wait = &g_array_index(facts->waits, struct record_wait, i);
        if (wait->stack)
            report_say(findings, &finding->evidence, "the host waits in %s, at %s", wait->function,
                       stack_where(findings, facts, wait->stack));
    }
    const struct record_wait *longest = record_longest_wait(facts);
    if (finding->kind == FINDING_HANG && longest && longest->since && !facts->dump.began)
        report_say(findings, &finding->evidence, "it had waited for %.1f s when it was %s",
                   (double)record_age(facts, longest->since) / G_USEC_PER_SEC,
                   facts->process.running ? "examined" : "ended");
    if (finding->kind == FINDING_FAULT && facts->process.running)
        report_append(findings, &finding->evidence,
                      "the process still runs, but every CUDA call in it now fails: it must be "
                      "restarted");
    if (finding->kind == FINDING_FAULT && !facts->fault && facts->process.exited)
        report_say(findings, &finding->evidence,
                   "no call returned this error before the program exited with %d",
                   facts->process.exit_status);
}

const struct process *evidence_process(report *findings, const record *facts, int64_t failed_at) {
    struct process *process = report_alloc(findings, sizeof *process);
    process->host = report_copy(findings, facts->process.host);
    process->pid = known(facts->process.pid);
    process->rank = (struct number){facts->process.rank >= 0, facts->process.rank};
    process->failed_at = (struct number){failed_at != 0, failed_at};
    return process;
}

/* A process that the driver aborted never saw its fault, which came after its last launch. */
static int64_t time_of_fault(const record *facts) {
    const GArray *launches = facts->launches;
    if (facts->fault)
        return facts->fault->time;
    if (facts->dump.began)
        return facts->dump.began;
    if (facts->damages->len > 0)
        return g_array_index(facts->damages, struct record_damage, 0).time;
    return launches->len ? g_array_index(launches, struct record_launch, launches->len - 1).time
                         : 0;
}

bool evidence_may_matter(const process_evidence *evidence) {
    const record *facts = evidence->record;
    return !facts || evidence->dump_path || record_has_fault(facts) || facts->process.stuck ||
           facts->damages->len > 0 || calls_may_matter(facts);
}

void diagnose_evidence(report *findings, const process_evidence *evidence) {
    size_t first = findings->findings.count;
    const record *facts = evidence->record;
    const cure_status *status = status_of_fault(facts);
    if (evidence->dump && (dump_has_fault(evidence->dump) || !facts || !record_has_fault(facts)))
        diagnose_dump(findings, evidence->dump, facts, status ? status->value : 0);
    if (findings->findings.count == first)
        add_from_record(findings, evidence);

    if (!facts)
        return;
    bool stopped = findings->findings.count > first;
    damage_add_all(findings, facts);
    bool on_the_gpu = findings->findings.count > first;
    int64_t last_failure = diagnose_calls(findings, facts, evidence->failed && !on_the_gpu);
    if (findings->findings.count == first)
        return;

    if (stopped)
        describe_stop(findings, report_finding(findings, first), facts);
    for (unsigned i = 0; i < facts->omissions.count; i++)
        report_say(findings, &report_finding(findings, first)->evidence, "not recorded: %s",
                   (const char *)facts->omissions.items[i]);
    const struct process *process = evidence_process(
        findings, facts, last_failure && !on_the_gpu ? last_failure : time_of_fault(facts));
    struct process_exit *exit = report_alloc(findings, sizeof *exit);
    *exit = (struct process_exit){known(facts->process.exit_status), known(facts->process.exited)};
    for (size_t i = first; i < findings->findings.count; i++) {
        report_finding(findings, i)->process = process;
        report_finding(findings, i)->exit = facts->process.exited ? exit : NULL;
    }
}
