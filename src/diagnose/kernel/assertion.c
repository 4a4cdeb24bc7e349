#include "diagnose/kernel/assertion.h"

#include <string.h>

#include <cure/cuda/types.h>

#include "diagnose/assertions.h"
#include "diagnose/kernel/values.h"
#include "diagnose/words.h"
#include "read/demangle.h"
#include "read/source.h"

/* A bound is looked for among at most this many launches. */
enum { MOST_COMPARED = 256 };

void assertion_place(report *findings, struct finding *finding,
                     const struct record_assertion *assertion) {
    g_autofree char *function = demangle_bare_name(assertion->function);
    struct place *place = report_alloc(findings, sizeof *place);
    *place = (struct place){.file = report_copy(findings, assertion->file),
                            .line = assertion->line,
                            .function = report_copy(findings, function),
                            .text = report_copy(findings, assertion->source),
                            .library = source_is_installed(assertion->file)};
    finding->source = place;
    finding->block = triple_of(assertion->block);
    finding->thread = triple_of(assertion->thread);
    report_say(findings, &finding->evidence, "block %s, thread %s",
               words_position(findings, finding->block), words_position(findings, finding->thread));
}

static struct number bound_of(report *findings, const record *facts,
                              const struct record_launch *launch) {
    const char *text = facts->assertion->text, *name = assertions_bound_name(findings, text);
    int index = assertions_bound_argument(text, launch->kernel, launch->argument_count);
    g_autoptr(GArray) values = values_list(findings->memory, facts, launch);
    for (guint i = 0; i < values->len; i++) {
        const struct kernel_value *value = &g_array_index(values, struct kernel_value, i);
        bool is_bound = name ? g_strcmp0(value->name, name) == 0 : (int)value->index == index;
        if (is_bound && value->is_known && value->form == VALUE_SIGNED)
            return known((int64_t)value->bits);
    }
    if (launch->argument_count == 0)
        return (struct number){0};
    const struct record_argument *last = &launch->arguments[launch->argument_count - 1];
    return assertions_captured_bound(text, launch->kernel, last->bytes, last->size);
}

/* Returns the bound if all the launches that can be the one have the same. */
static struct number common_bound(report *findings, const struct launch_choice *choice) {
    const GArray *all = choice->candidates;
    struct number common = {0};
    for (guint i = 0; choice->is_among && all->len <= MOST_COMPARED && i < all->len; i++) {
        struct number bound =
            bound_of(findings, choice->facts, g_array_index(all, struct candidate, i).kernel);
        if (!bound.known || (common.known && bound.value != common.value))
            return (struct number){0};
        common = bound;
    }
    return common;
}

/* Tells whether an operation takes indices, and its table can have that bound. */
static bool can_have_failed(const struct record_operation *operation, const char *bound) {
    if (!g_regex_match_simple("embedding|index|gather|scatter|take", operation->name, G_REGEX_RAW,
                              0))
        return false;
    g_auto(GStrv) sizes = operation->shape ? g_strsplit(operation->shape, ", ", -1) : NULL;
    if (!sizes || !bound || !g_ascii_isdigit(*bound) ||
        strspn(operation->shape, "0123456789, ") < strlen(operation->shape))
        return true;
    return strcmp(operation->name, "embedding") == 0 ? g_strcmp0(sizes[0], bound) == 0
                                                     : g_strv_contains((const char **)sizes, bound);
}

/* Returns the operation of a compiled graph that failed, or another on the same line, or NULL. */
static const struct record_operation *find_operation(report *findings,
                                                     const struct launch_choice *choice) {
    const record *facts = choice->facts;
    const char *bound = assertions_bound_name(findings, facts->assertion->text);
    record_stack_id stack = g_array_index(choice->candidates, struct candidate, 0).kernel->stack;
    const struct record_operation *found = NULL;
    for (guint i = 0; bound && i < facts->operations->len; i++) {
        const struct record_operation *operation =
            &g_array_index(facts->operations, struct record_operation, i);
        if (operation->stack != stack || !can_have_failed(operation, bound))
            continue;
        if (!operation->file || (found && (found->line != operation->line ||
                                           strcmp(found->file, operation->file) != 0 ||
                                           strcmp(found->name, operation->name) != 0)))
            return NULL;
        found = operation;
    }
    return found;
}

/* Returns the name of PyTorch's operation, or NULL. For compiled code, it finds the model's line.
 */
static const char *name_operation(report *findings, struct finding *finding,
                                  const struct launch_choice *choice) {
    if (!finding->launch || finding->candidates.count > 0)
        return NULL;
    const struct record_operation *operation = find_operation(findings, choice);
    if (!operation)
        return finding->launch->through ? finding->launch->through->function : NULL;

    struct place *model = report_alloc(findings, sizeof *model);
    *model = (struct place){report_copy(findings, operation->file), operation->line,
                            report_copy(findings, operation->function),
                            report_copy(findings, operation->text),
                            .library = source_is_installed(operation->file)};
    struct launch *launch =
        arena_adopt(findings->memory, g_memdup2(finding->launch, sizeof *launch));
    launch->model = model;
    finding->launch = launch;
    return operation->name;
}

/* The driver prints the assertions of all grids, and the record has only the first. */
static bool is_of_this_grid(const report *findings, const struct finding *finding,
                            const struct record_assertion *assertion) {
    g_autofree char *failed = demangle_bare_name(assertion->function);
    size_t count = 0;
    for (size_t i = 0; i < findings->findings.count; i++)
        count += !report_finding(findings, i)->process &&
                 report_finding(findings, i)->value.value == cudaErrorAssert;
    if (finding->value.value != cudaErrorAssert || count == 1)
        return finding->value.value == cudaErrorAssert;
    return finding->source ? finding->source->line == assertion->line
                           : finding->kernel && strstr(finding->kernel, failed);
}

void assertion_explain(report *findings, struct finding *finding,
                       const struct launch_choice *choice) {
    const struct record_assertion *assertion = choice->facts->assertion;
    if (!assertion || !is_of_this_grid(findings, finding, assertion))
        return;
    finding->assertion = report_copy(findings, assertion->text);
    struct failed_assertion failed = {assertion->text, assertion->function,
                                      name_operation(findings, finding, choice),
                                      common_bound(findings, choice)};
    const char *found = report_string(findings, "%s failed the assertion `%s`",
                                      words_kernel(findings, finding->kernel), assertion->text);
    struct explanation why = assertions_explain(findings, &failed);
    if (why.summary)
        report_append(findings, &finding->evidence, found);
    else
        why.summary = found;
    explanation_apply(findings, finding, why);
}
