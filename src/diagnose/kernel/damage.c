#include "diagnose/kernel/damage.h"

#include <inttypes.h>

#include "diagnose/kernel/pointer.h"
#include "diagnose/stack.h"
#include "diagnose/words.h"
#include "finding/cause.h"

static bool is_before(const struct record_damage *damage) {
    return damage->allocation && damage->first < damage->allocation->address;
}

/* "past the end of a tensor of 4,004 bytes" */
static const char *place_of(report *findings, const struct record_damage *damage) {
    const struct record_allocation *allocation = damage->allocation;
    if (!allocation)
        return "beside an allocation that is no longer recorded";
    struct pointer pointer = {.allocation = allocation, .size = allocation->size};
    return report_string(findings, "%s of %s",
                         is_before(damage) ? "before the start" : "past the end",
                         pointer_memory(findings, &pointer));
}

static void describe_bytes(report *findings, struct finding *finding, const record *facts,
                           const struct record_damage *damage) {
    struct access *access = report_alloc(findings, sizeof *access);
    *access = (struct access){"store", "global",
                              .address = report_string(findings, "0x%" PRIx64, damage->first)};
    finding->access = access;
    const struct record_allocation *allocation = damage->allocation;
    if (!allocation)
        return;
    report_say(findings, &finding->evidence, "counted from its start, bytes %s to %s were changed",
               words_count(findings, (int64_t)(damage->first - allocation->address)),
               words_count(findings, (int64_t)(damage->last - allocation->address)));
    const char *made = stack_where(findings, facts, allocation->allocated.stack);
    if (allocation->live)
        report_say(findings, &finding->evidence, "it was made at %s", made);
    else
        report_say(findings, &finding->evidence, "it was made at %s and freed at %s", made,
                   stack_where(findings, facts, allocation->freed.stack));
    if (damage->count > 1)
        report_say(findings, &finding->evidence,
                   "this was found %s times, in memory from that line",
                   words_count(findings, (int64_t)damage->count));
}

static struct launch *launch_of(report *findings, const record *facts,
                                const struct record_given *given) {
    return stack_describe(findings, facts, given->stack, given->kernel).launch;
}

static void name_launch(report *findings, struct finding *finding, const record *facts,
                        const struct record_given *given) {
    finding->launch = launch_of(findings, facts, given);
    finding->kernel = finding->launch->kernel;
    finding->symbol = report_copy(findings, given->kernel);
    if (given->forward)
        finding->forward = stack_describe(findings, facts, given->forward, NULL).launch;
}

/* Even a single one is not proved: a copy, or a pointer kept in memory, can have done it too. */
static void list_launches(report *findings, struct finding *finding, const record *facts,
                          const struct record_damage *damage) {
    report_say(findings, &finding->evidence, "the write did not fault, and was found later; %s",
               damage->given.count == 0 ? "no recorded launch was given a pointer into it"
               : damage->partial        ? "the launches below are the last that were given it"
                                        : "the launches below are those that were given it");
    for (size_t i = damage->given.count; i-- > 0;) {
        const struct record_given *given = damage->given.items[i];
        struct launch *launch = launch_of(findings, facts, given);
        launch->count = known(given->count);
        report_append(findings, &finding->candidates, launch);
    }
    report_append(findings, &finding->fixes,
                  "to find the very launch, run again with CUDA_LAUNCH_BLOCKING=1: --guard then "
                  "checks after each one");
}

static const char *common_test(const struct record_damage *damage) {
    const struct record_given *const *all = (const struct record_given *const *)damage->given.items;
    for (size_t i = 1; i < damage->given.count; i++)
        if (g_strcmp0(all[i]->test, all[0]->test) != 0)
            return NULL;
    return damage->given.count > 0 && !damage->partial ? all[0]->test : NULL;
}

static void add(report *findings, const record *facts, const struct record_damage *damage) {
    struct finding *finding = report_add(findings, FINDING_FAULT, SEVERITY_ERROR,
                                         "something wrote %s", place_of(findings, damage));
    finding->cause = CAUSE_OVERRUN;
    finding->test = report_copy(findings, common_test(damage));
    describe_bytes(findings, finding, facts, damage);
    if (damage->exact && damage->given.count == 1) {
        name_launch(findings, finding, facts, damage->given.items[0]);
        finding->summary =
            report_string(findings, "%s wrote %s", words_kernel(findings, finding->kernel),
                          place_of(findings, damage));
    } else {
        list_launches(findings, finding, facts, damage);
    }
    report_say(findings, &finding->fixes,
               "to make the write fault, and so get the kernel's own line, run again with %s",
               is_before(damage) ? "--guard-start" : "--guard-align 1");
}

void damage_add_all(report *findings, const record *facts) {
    for (unsigned i = 0; i < facts->damages->len; i++)
        add(findings, facts, &g_array_index(facts->damages, struct record_damage, i));
}
