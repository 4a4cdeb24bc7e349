/* A thread is followed from the start of the code to the access, and from there to where it stands.
 * Its registers then give numbers to some of the values, and the rest is solved from those. */
#include "read/code/address.h"

#include "read/code/execute.h"
#include "read/code/overflow.h"
#include "read/code/solve.h"

enum { AT_ACCESS, AT_THREAD };

/* The values at the access. */
struct access_values {
    values *graph;
    struct path_search before, after;
    value address, made;
};

/* A subroutine may also be called through a pointer, from where no path of ours leads. */
static uint32_t find_start(const struct access_site *site) {
    routine_spend(site->code, site->code->count / 8);
    for (uint32_t i = 0; i < site->code->count && !site->in_kernel; i++)
        if (site->code->instructions[i].operation == OP_CALL_FAR)
            return site->function_start;
    return 0;
}

static struct operand_reader reader_at_access(const struct access_site *site,
                                              const struct access_values *found) {
    struct operand_reader reader = {found->graph, site->code, found->before.inputs,
                                    &found->before.stops[AT_ACCESS].state, ONE};
    reader.guard = operand_predicate(&reader, site->code->instructions[site->index].guard);
    return reader;
}

static bool follow_to_access(const struct access_site *site, const struct stopped_thread *thread,
                             struct access_values *found) {
    found->before = (struct path_search){
        .code = site->code,
        .inputs = thread ? &thread->inputs : NULL,
        .start = find_start(site),
        .mark = site->index,
        .mark_in_callee = !site->in_kernel,
        .stops = {{.index = site->index}, {.index = thread ? thread->index : NOWHERE}},
    };
    if (!paths_follow(found->graph, &found->before))
        return false;
    if (found->before.stops[AT_ACCESS].reached) {
        const struct instruction *access = &site->code->instructions[site->index];
        struct operand_reader reader = reader_at_access(site, found);
        found->address = operand_address(&reader, access);
        found->made = operand_condition(&reader, access);
    }
    return true;
}

bool address_find_source(const struct access_site *site, struct address_source *source) {
    g_autoptr(GArray) graph = values_new();
    struct access_values found = {.graph = graph};
    if (!follow_to_access(site, NULL, &found) || !found.before.stops[AT_ACCESS].reached)
        return false;
    source->narrow_offset = overflow_is_possible(graph, found.address);
    return origin_find_terms(site->code, graph, found.address, &source->terms);
}

static bool follow_to_thread(const struct access_site *site, const struct stopped_thread *thread,
                             struct access_values *found) {
    const struct instruction *access = &site->code->instructions[site->index];
    struct thread_state state = found->before.stops[AT_ACCESS].state;
    struct operand_reader reader = reader_at_access(site, found);
    execute_instruction(&reader, access, &state);
    found->after = (struct path_search){
        .code = site->code,
        .inputs = &thread->inputs,
        .start = site->index + 1,
        .initial = &state,
        .mark = NOWHERE,
        .busy = site->faulted ? access->signals : 0,
        .stops = {{.index = NOWHERE}, {.index = thread->index}},
    };
    bool followed = paths_follow(found->graph, &found->after);
    found->after.initial = NULL;
    return followed;
}

static void note_use(bool *used, struct operand operand, bool wide) {
    if (operand.kind == OPERAND_REGISTER)
        used[operand.index] = used[operand.index + wide] = true;
}

/* Lanes that went another way share the uniform registers, and may have changed any that this
 * thread no longer needed. Those are safe that it has used since the last branch or join. */
static void find_safe_uniforms(const routine *code, uint32_t index, bool safe[REGISTER_COUNT]) {
    while (index > 0 && !routine_is_target(code, index) && routine_spend(code, 1) &&
           code->instructions[index - 1].operation < OP_BRANCH) {
        const struct instruction *each = &code->instructions[--index];
        if (each->guard.kind != OPERAND_NUMBER)
            continue;
        note_use(safe, each->a, each->is_wide);
        note_use(safe, each->b, each->is_wide || each->memory.wide_b);
        note_use(safe, each->c, each->is_wide || each->operation == OP_MULTIPLY_LONG);
        for (unsigned i = 0; i < WRITE_COUNT; i++)
            for (unsigned j = 0; j < each->writes[i].count; j++)
                safe[each->writes[i].first + j] = true;
    }
}

static bool use_registers(const routine *code, const struct stopped_thread *thread,
                          struct access_values *found) {
    const struct thread_state *state = &found->after.stops[AT_THREAD].state;
    bool safe[REGISTER_COUNT] = {false};
    find_safe_uniforms(code, thread->index, safe);
    for (unsigned i = 0; i < REGISTER_COUNT; i++)
        if (thread->has[i] && (safe[i] || !register_is_uniform(i)) &&
            !solve_given(found->graph, state->of[i], thread->registers[i]))
            return false;
    routine_spend(code, (int64_t)found->graph->len * SOLVE_SWEEPS / 4);
    return solve_rest(found->graph);
}

/* Leaves the address known in the graph if the verdict is THREAD_PROVED. */
static enum thread_verdict judge_thread(const struct access_site *site,
                                        const struct stopped_thread *thread,
                                        struct access_values *found) {
    values *graph = found->graph;
    if (values_is(graph, found->made, 0))
        return THREAD_ABSENT;
    if (!follow_to_thread(site, thread, found))
        return THREAD_UNKNOWN;

    /* A thread that may have left the code and come back has registers that we cannot explain. */
    bool may_leave = found->after.calls_far || (found->after.returns && !site->in_kernel);
    if (!may_leave && !found->after.stops[AT_THREAD].reached)
        return THREAD_ABSENT;
    const struct path_stop *stands = &found->before.stops[AT_THREAD];
    if (!stands->reached || !values_is(graph, stands->state.of[PASSED_MARK], 1))
        return THREAD_UNKNOWN;
    if (!may_leave && !use_registers(site->code, thread, found))
        return THREAD_CONTRADICTED;

    solve_divisions(graph);
    if (values_is(graph, found->made, 0))
        return THREAD_ABSENT;
    bool known = values_known(graph, found->made) && values_known(graph, found->address);
    return known ? THREAD_PROVED : THREAD_UNKNOWN;
}

struct thread_access address_find(const struct access_site *site,
                                  const struct stopped_thread *thread) {
    g_autoptr(GArray) graph = values_new();
    struct access_values found = {.graph = graph};
    struct thread_access result = {THREAD_UNKNOWN, .terms.other = true};
    if (!follow_to_access(site, thread, &found))
        return result;
    if (!found.before.stops[AT_ACCESS].reached)
        return (struct thread_access){.verdict = THREAD_ABSENT};

    struct address_terms terms;
    if (origin_find_terms(site->code, graph, found.address, &terms))
        result.terms = terms;
    result.verdict = judge_thread(site, thread, &found);
    if (result.verdict == THREAD_PROVED) {
        result.address = values_at(graph, found.address)->number;
        result.wrapped = overflow_happened(graph, found.address, &result.unwrapped);
    }
    return result;
}
