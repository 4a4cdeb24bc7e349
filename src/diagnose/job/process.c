#include "diagnose/job/process.h"

#include <cure/cuda/types.h>

#include "diagnose/calls/calls.h"
#include "diagnose/kernel/assertion.h"
#include "diagnose/kernel/fault.h"
#include "diagnose/kernel/launch.h"
#include "diagnose/stack.h"
#include "diagnose/status.h"
#include "diagnose/words.h"

/* The next step, where the arguments suggest none. */
static const char *advice_for(const struct finding *finding) {
    if (finding->kind == FINDING_HANG)
        return "check what ends its loops, and that every thread reaches each barrier";
    switch (finding->value.value) {
    case cudaErrorIllegalAddress:
    case cudaErrorInvalidAddressSpace:
        return "check the indices and pointers that the kernel uses; compute-sanitizer, "
               "which is slow, shows the address";
    case cudaErrorMisalignedAddress:
        return "check casts to wider types: a float needs an address that is a multiple of 4, a "
               "float4 of 16";
    case cudaErrorAssert:
        return "the kernel rejected its input: check the indices or labels that it was given, "
               "against the `Assertion ... failed` line that the driver printed";
    case cudaErrorIllegalInstruction:
    case cudaErrorInvalidPc:
        return "check function pointers and virtual calls: those made on the host are of no use on "
               "the GPU";
    default:
        return NULL;
    }
}

/* Adds the next step if the arguments gave none, then the flags that would tell more. */
static void advise(report *findings, struct finding *finding) {
    const char *advice = finding->fixes.count == 0 ? advice_for(finding) : NULL;
    if (advice)
        report_append(findings, &finding->fixes, advice);
    if (finding->offset.known && !finding->source)
        report_append(findings, &finding->fixes,
                      "to see the source line, compile the kernel with -lineinfo, which does not "
                      "slow it down");
    if (finding->launch && !finding->launch->place.file)
        report_append(findings, &finding->fixes,
                      "to see the line that launched it, compile the host code with -g");
}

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
    if (facts && facts->assertion)
        assertion_describe(findings, finding, facts->assertion);
    bool wanted_dump = explain_missing_dump(findings, finding, evidence);
    if (facts)
        diagnose_launch(findings, finding, facts, NULL);
    if (finding->launch)
        finding->kernel = finding->launch->kernel;

    const char *who = words_kernel(findings, finding->kernel);
    if (status)
        finding->summary = report_string(findings, "%s faulted: %s (%s, %d)", who, status->message,
                                         status->name, status->value);
    else
        finding->summary = report_string(findings, "%s %s", who,
                                         hung                ? "has not ended"
                                         : faulted || !facts ? "faulted"
                                                             : "faulted or hung");
    advise(findings, finding);
    if (!wanted_dump && !finding->source)
        report_append(findings, &finding->fixes,
                      "a GPU core dump, which `cure run` takes where it can, names the kernel's "
                      "guilty line");
}

static void add_from_dump(report *findings, const process_evidence *evidence) {
    g_autoptr(GArray) all = diagnose_dump(findings, evidence->dump);
    for (unsigned i = 0; i < all->len; i++) {
        const struct faulting *faulting = &g_array_index(all, struct faulting, i);
        struct finding *finding = faulting->finding;
        if (evidence->record)
            diagnose_launch(findings, finding, evidence->record, faulting->group);
        advise(findings, finding);
    }
}

static void add_context(report *findings, struct finding *finding, const record *facts) {
    for (unsigned i = 0; i < facts->waits->len && finding->kind == FINDING_HANG; i++) {
        const struct record_wait *wait = &g_array_index(facts->waits, struct record_wait, i);
        if (wait->stack)
            report_say(findings, &finding->evidence, "the host waits in %s, at %s", wait->function,
                       stack_where(findings, facts, wait->stack));
    }
    if (finding->kind == FINDING_FAULT && !facts->fault && facts->process.exited)
        report_say(findings, &finding->evidence,
                   "no call returned this error before the program exited with %d",
                   facts->process.exit_status);
    for (unsigned i = 0; i < facts->omissions.count; i++)
        report_say(findings, &finding->evidence, "not recorded: %s",
                   (const char *)facts->omissions.items[i]);
}

static const struct process *process_of(report *findings, const record *facts, int64_t failed_at) {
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
    return launches->len ? g_array_index(launches, struct record_launch, launches->len - 1).time
                         : 0;
}

bool evidence_may_matter(const process_evidence *evidence) {
    const record *facts = evidence->record;
    return !facts || evidence->dump_path || record_has_fault(facts) || facts->process.stuck ||
           calls_may_matter(facts);
}

void diagnose_evidence(report *findings, const process_evidence *evidence) {
    size_t first = findings->findings.count;
    const record *facts = evidence->record;
    if (evidence->dump && (dump_has_fault(evidence->dump) || !facts || !record_has_fault(facts)))
        add_from_dump(findings, evidence);
    if (findings->findings.count == first)
        add_from_record(findings, evidence);

    if (!facts)
        return;
    bool on_the_gpu = findings->findings.count > first;
    const struct record_failure *last =
        diagnose_calls(findings, facts, evidence->failed && !on_the_gpu);
    if (findings->findings.count == first)
        return;

    add_context(findings, report_finding(findings, first), facts);
    const struct process *process =
        process_of(findings, facts, last && !on_the_gpu ? last->last_time : time_of_fault(facts));
    struct process_exit *exit = report_alloc(findings, sizeof *exit);
    *exit = (struct process_exit){known(facts->process.exit_status), known(facts->process.exited)};
    for (size_t i = first; i < findings->findings.count; i++) {
        report_finding(findings, i)->process = process;
        report_finding(findings, i)->exit = facts->process.exited ? exit : NULL;
    }
}
