#include "diagnose/calls/memory.h"

#include <cure/cuda/types.h>

#include "diagnose/calls/holders.h"
#include "diagnose/calls/leak.h"
#include "diagnose/shortage.h"
#include "diagnose/stack.h"
#include "diagnose/status.h"
#include "diagnose/words.h"

/* XLA tells the program of its failure only when a result is needed, and runs on until then. */
enum { XLA_LAUNCHES_AFTER = 64 };

static bool was_held(const struct record_allocation *allocation, int device, int64_t time) {
    return (allocation->kind == MEMORY_DEVICE || allocation->kind == MEMORY_POOL ||
            allocation->kind == MEMORY_MAPPED) &&
           (allocation->device == device || allocation->device < 0) &&
           allocation->allocated.time <= time &&
           (allocation->live || allocation->freed.time > time);
}

/* Returns how much the process had from the driver. `lines` may be NULL. */
static uint64_t sum_allocations(const record *facts, int device, int64_t time, holders *lines) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < facts->allocations->len; i++) {
        const struct record_allocation *allocation =
            &g_array_index(facts->allocations, struct record_allocation, i);
        if (!was_held(allocation, device, time))
            continue;
        sum += allocation->size;
        if (lines)
            holders_add(lines, allocation->allocated.stack, allocation->size);
    }
    return sum;
}

static struct number amount(uint64_t bytes) {
    return known((int64_t)MIN(bytes, (uint64_t)1 << 60));
}

static void describe_gpu(report *findings, struct finding *finding, const struct shortage *sizes) {
    if (!sizes->total.known)
        return;
    int64_t used = sizes->total.value - MIN(sizes->free.value, sizes->total.value);
    report_say(findings, &finding->evidence, "it asked for %s, when %s of %s were free",
               words_size(findings, sizes->requested), words_size(findings, sizes->free.value),
               words_size(findings, sizes->total.value));
    report_say(findings, &finding->evidence,
               "this process had allocated %s; other processes and the driver held %s",
               words_size(findings, sizes->held.value),
               words_size(findings, used - MIN(sizes->held.value, used)));
}

static void explain(report *findings, struct finding *finding, struct explanation why,
                    const char *what, const char *status) {
    finding->cause = why.cause;
    if (why.summary)
        finding->summary = report_string(findings, "%s: %s (%s, %d)", what, why.summary, status,
                                         cudaErrorMemoryAllocation);
    report_append(findings, &finding->fixes,
                  why.fix ? why.fix : "free what is no longer needed, or work in smaller batches");
}

void memory_explain_failure(report *findings, struct finding *finding, const record *facts,
                            const struct record_failure *failure) {
    g_autoptr(holders) lines = holders_new(findings, facts);
    struct shortage sizes = {
        failure->requested, amount(failure->total), amount(failure->free),
        .held = amount(sum_allocations(facts, failure->device, failure->time, lines))};
    describe_gpu(findings, finding, &sizes);
    holders_describe(lines, finding, "allocation");

    const char *call = stack_describe(findings, facts, failure->stack, NULL).runtime_function;
    explain(findings, finding, shortage_explain(findings, &sizes),
            report_string(findings, "%s failed", call ? call : failure->function),
            call ? finding->twin : finding->name);
}

bool memory_led_to_shortage(const record *facts, const struct record_failure *failure) {
    return facts->shortage && failure->status == cudaErrorMemoryAllocation && !failure->injected &&
           failure->last_after_launch == facts->shortage->after_launch &&
           failure->last_time <= facts->shortage->time;
}

static const struct record_failure *find_last_try(const record *facts) {
    for (unsigned i = facts->failures->len; i-- > 0;)
        if (memory_led_to_shortage(facts,
                                   &g_array_index(facts->failures, struct record_failure, i)))
            return &g_array_index(facts->failures, struct record_failure, i);
    return NULL;
}

static bool got_past(const record *facts) {
    const struct record_shortage *shortage = facts->shortage;
    const GArray *tensors = facts->tensors;
    uint64_t launches = facts->process.launches - shortage->after_launch;
    if (shortage->is_xla)
        return launches > XLA_LAUNCHES_AFTER;
    return launches > 0 || (tensors->len > 0 &&
                            g_array_index(tensors, struct record_tensor, tensors->len - 1).made >
                                shortage->tensor_clock);
}

/* A framework that fails without asking the driver has come to a limit of its own. */
static struct shortage sizes_of(const record *facts, bool asked_driver) {
    const struct record_shortage *noted = facts->shortage;
    uint64_t held = sum_allocations(facts, noted->device, noted->time, NULL);
    struct shortage sizes = {noted->requested, .held = amount(MAX(held, noted->reserved)),
                             .has_limit = !asked_driver, .is_pytorch = !noted->is_xla,
                             .is_xla = noted->is_xla};
    if (noted->total > 0) {
        sizes.total = amount(noted->total);
        sizes.free = amount(noted->free);
    }
    sizes.reserved = amount(noted->is_xla ? held : noted->reserved);
    if (!noted->is_xla || noted->percent_used > 0)
        sizes.allocated =
            amount(noted->is_xla ? held / 100 * noted->percent_used : noted->allocated);
    return sizes;
}

static void describe_tensors(report *findings, struct finding *finding, const record *facts) {
    const struct record_shortage *noted = facts->shortage;
    g_autoptr(holders) lines = holders_new(findings, facts);
    for (unsigned i = 0; i < facts->tensors->len; i++) {
        const struct record_tensor *tensor =
            &g_array_index(facts->tensors, struct record_tensor, i);
        if (tensor->device == noted->device && record_tensor_lives(tensor, noted->tensor_clock))
            holders_add(lines, tensor->made_at, tensor->size);
    }
    report_say(findings, &finding->evidence, "PyTorch had reserved %s, of which tensors took %s",
               words_size(findings, noted->reserved), words_size(findings, noted->allocated));
    holders_describe(lines, finding, "tensor");
}

bool memory_add_shortage(report *findings, const record *facts) {
    const struct record_shortage *noted = facts->shortage;
    if (!noted || got_past(facts))
        return false;
    const struct record_failure *last_try = find_last_try(facts);
    struct shortage sizes = sizes_of(facts, last_try != NULL);
    const char *what = noted->is_xla ? "XLA ran out of memory" : "PyTorch ran out of memory";
    struct finding *finding = report_add(findings, FINDING_CALL, SEVERITY_ERROR, "%s", what);
    diagnose_name_status(findings, finding,
                         cure_status_find(CURE_DRIVER, cudaErrorMemoryAllocation));
    finding->function = last_try ? report_copy(findings, last_try->function) : NULL;
    finding->count = known(1);
    finding->launch = stack_describe(findings, facts, noted->stack, NULL).launch;
    if (noted->forward)
        finding->forward = stack_describe(findings, facts, noted->forward, NULL).launch;

    describe_gpu(findings, finding, &sizes);
    if (!noted->is_xla)
        describe_tensors(findings, finding, facts);
    else if (noted->percent_used > 0)
        report_say(findings, &finding->evidence, "at most %d%% of XLA's pool was in use",
                   noted->percent_used);

    struct explanation why = shortage_explain(findings, &sizes);
    bool may_leak = g_strcmp0(why.cause, CAUSE_REQUEST_TOO_LARGE) != 0 &&
                    g_strcmp0(why.cause, CAUSE_HELD_BY_OTHERS) != 0;
    struct explanation leak = may_leak ? leak_explain(findings, facts) : (struct explanation){0};
    explain(findings, finding, leak.summary ? leak : why, what, finding->twin);
    return true;
}
