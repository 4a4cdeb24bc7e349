#include "diagnose/job/activity.h"

#include <string.h>

#include "diagnose/job/process.h"
#include "diagnose/stack.h"
#include "diagnose/words.h"

/* In the order of ncclDataType_t and of ncclRedOp_t. */
static const struct {
    const char *name;
    unsigned size;
} types[] = {{"int8", 1},   {"byte", 1},     {"int32", 4},   {"uint32", 4},
             {"int64", 8},  {"uint64", 8},   {"float16", 2}, {"float", 4},
             {"double", 8}, {"bfloat16", 2}, {"e4m3", 1},    {"e5m2", 1}};
static const char *const reductions[] = {NULL, "product", "maximum", "minimum", "average"};

static const char *const operations[] = {
#define X(name, key) key,
    COLLECTIVE_OPERATIONS(X)
#undef X
};

unsigned activity_type_size(int type) {
    return (unsigned)type < G_N_ELEMENTS(types) ? types[type].size : 0;
}

const char *activity_operation(report *findings, const struct record_collective *collective) {
    const char *name = operations[collective->operation];
    return collective->operation == COLLECTIVE_SET_UP
               ? "the set-up of a communicator"
               : report_string(findings, "%s %s", *name == 'a' ? "an" : "a", name);
}

const char *activity_work(report *findings, const struct record_collective *collective) {
    if (collective->operation == COLLECTIVE_SET_UP)
        return "set-up of a communicator";
    int reduction = collective->reduction;
    GString *text = g_string_new(operations[collective->operation]);
    if (reduction > 0 && reduction < (int)G_N_ELEMENTS(reductions))
        g_string_append_printf(text, " (%s)", reductions[reduction]);
    g_string_append_printf(text, " of %s %s%s", words_count(findings, (int64_t)collective->count),
                           activity_type_size(collective->type) ? types[collective->type].name
                                                                : "element",
                           words_plural(collective->count));
    if (collective->peer != COLLECTIVE_NONE)
        g_string_append_printf(text, " %s %d",
                               collective->operation == COLLECTIVE_SEND      ? "to peer"
                               : collective->operation == COLLECTIVE_RECEIVE ? "from peer"
                                                                             : "with root",
                               collective->peer);
    return arena_adopt(findings->memory, g_string_free(text, false));
}

const char *activity_collective(report *findings, const struct record_collective *collective) {
    const char *work = activity_work(findings, collective);
    if (collective->sequence == 0)
        return work;
    return report_string(findings, "%s %s, %s%s",
                         collective_is_between_two(collective->operation) ? "transfer"
                                                                          : "collective",
                         words_count(findings, (int64_t)collective->sequence), work,
                         collective->in_graph ? " in a graph" : "");
}

static const struct record_launch *last_launch(const record *facts) {
    const GArray *all = facts->launches;
    return all->len ? &g_array_index(all, struct record_launch, all->len - 1) : NULL;
}

record_stack_id activity_stack(const record *facts) {
    const struct record_wait *wait = record_longest_wait(facts);
    const struct record_launch *launch = last_launch(facts);
    if (wait && wait->thread == facts->process.pid)
        return wait->stack;
    return facts->process.stack ? facts->process.stack
           : wait               ? wait->stack
           : launch             ? launch->stack
                                : 0;
}

const struct activity *activity_describe(report *findings, const record *facts) {
    const struct record_process *process = &facts->process;
    const struct record_wait *wait = record_longest_wait(facts);
    const struct record_launch *launch = last_launch(facts);
    record_stack_id stack = activity_stack(facts);
    int64_t since = wait ? wait->since : process->still_since;

    struct activity *activity = report_alloc(findings, sizeof *activity);
    *activity = (struct activity){
        evidence_process(findings, facts, 0),
        report_copy(findings, process->command),
        !process->running         ? "ended"
        : record_has_fault(facts) ? "faulted"
                                  : "running",
        stack ? stack_describe(findings, facts, stack, NULL).launch : NULL,
        wait ? report_copy(findings, wait->function) : NULL,
        {since != 0, (int64_t)(record_age(facts, since) / G_USEC_PER_SEC)},
        launch ? stack_describe(findings, facts, launch->stack, launch->kernel).launch : NULL};
    if (facts->collectives->len > 0)
        activity->last_collective = activity_collective(
            findings, &g_array_index(facts->collectives, struct record_collective,
                                     facts->collectives->len - 1));
    return activity;
}
