#include "diagnose/kernel/launch.h"

#include "diagnose/kernel/arguments.h"
#include "diagnose/stack.h"
#include "diagnose/words.h"

enum { MOST_LISTED = 200, MOST_INSPECTED = 4096 };

/* Candidates that are alike. */
struct candidate_group {
    const struct candidate *first;
    unsigned size;
};

static GArray *group_alike(const GArray *candidates) {
    GArray *kinds = g_array_new(false, false, sizeof(struct candidate_group));
    for (unsigned i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        unsigned at = 0;
        while (at < kinds->len &&
               !candidates_alike(g_array_index(kinds, struct candidate_group, at).first, candidate))
            at++;
        if (at == MOST_LISTED + 1)
            continue;
        if (at == kinds->len)
            g_array_append_vals(kinds, &(struct candidate_group){candidate, 0}, 1);
        g_array_index(kinds, struct candidate_group, at).size++;
    }
    return kinds;
}

static struct launch *launch_of(report *findings, const record *facts,
                                const struct candidate *candidate) {
    const struct record_launch *kernel = candidate->kernel;
    struct launch *launch = stack_describe(findings, facts, kernel->stack, kernel->kernel).launch;
    if (candidate->run->replay)
        launch->replay = stack_describe(findings, facts, candidate->run->stack, NULL).launch;
    return launch;
}

/* Returns the first candidate with a pointer that explains the fault, if there is one. */
static const struct candidate *first_with_bad_pointer(const struct launch_choice *choice,
                                                      int status) {
    const GArray *candidates = choice->candidates;
    for (unsigned i = 0; i < MIN(candidates->len, MOST_INSPECTED); i++) {
        const struct candidate *candidate = &g_array_index(candidates, struct candidate, i);
        if (arguments_explain(choice->facts, candidate, &choice->group->access, status))
            return candidate;
    }
    return NULL;
}

static void set_launch(report *findings, struct finding *finding, const record *facts,
                       const struct candidate *candidate) {
    finding->launch = launch_of(findings, facts, candidate);
    if (candidate->kernel->forward)
        finding->forward = stack_describe(findings, facts, candidate->kernel->forward, NULL).launch;
}

/* Says what holds only of the very launch. */
static void set_only_launch(report *findings, struct finding *finding, const record *facts,
                            const struct candidate *candidate, struct launch *surfaced) {
    set_launch(findings, finding, facts, candidate);
    if (!finding->grid_size.known) {
        finding->grid_size = triple_of(candidate->kernel->grid);
        finding->block_size = triple_of(candidate->kernel->block);
        report_say(findings, &finding->evidence, "the launch was %s",
                   words_launch_sizes(findings, finding));
    }
    if (surfaced)
        surfaced->count = known((int64_t)(facts->fault->after_launch - candidate->run->number));
}

static void list_candidates(report *findings, struct finding *finding, const record *facts,
                            const GArray *kinds) {
    for (unsigned i = 0; i < MIN(kinds->len, MOST_LISTED); i++) {
        const struct candidate_group *alike = &g_array_index(kinds, struct candidate_group, i);
        struct launch *launch = launch_of(findings, facts, alike->first);
        launch->count = known(alike->size);
        report_append(findings, &finding->candidates, launch);
    }
    if (kinds->len > MOST_LISTED)
        report_say(findings, &finding->evidence, "only the first %d candidates are listed",
                   MOST_LISTED);
}

/* Returns what the candidates have in common if that includes their line, or else NULL. They may
 * have come to it through different callers, or through different replays of a graph. */
static struct launch *common_launch(report *findings, const struct list *candidates) {
    struct launch *common = report_alloc(findings, sizeof *common);
    *common = *(const struct launch *)candidates->items[0];
    common->count.known = false;
    for (size_t i = 1; i < candidates->count; i++) {
        const struct launch *other = candidates->items[i];
        if (!common->place.file || !places_are_equal(&common->place, &other->place) ||
            g_strcmp0(common->kernel, other->kernel) != 0)
            return NULL;
        size_t shared = 0;
        while (shared < MIN(common->stack.count, other->stack.count) &&
               places_are_equal(common->stack.items[shared], other->stack.items[shared]))
            shared++;
        common->stack.count = shared;
    }
    common->replay = NULL;
    common->model = NULL;
    return common;
}

struct launch_choice launch_choose(const record *facts, const struct warp_group *group,
                                   int status) {
    struct launch_choice choice = {facts, group};
    choice.candidates = candidates_find(facts, group, &choice.is_whole);

    /* Sizes and arguments that match a dump's grid identify a launch even in a partial record. */
    bool matched = group && group->kernel && !(group->grid && group->grid->launched_by_gpu);
    choice.is_among =
        matched ? choice.is_whole || (group->grid && group->warps > 0) : choice.is_whole && !group;
    if (choice.is_among && choice.candidates->len == 1)
        choice.only = &g_array_index(choice.candidates, struct candidate, 0);
    else if (choice.is_among && matched)
        choice.only = first_with_bad_pointer(&choice, status);
    return choice;
}

/* Returns the test that has made all the candidates, or NULL. */
static const char *common_test(const struct launch_choice *choice) {
    const struct candidate *all = choice->only ? choice->only : (void *)choice->candidates->data;
    unsigned count = choice->only ? 1 : choice->is_among ? choice->candidates->len : 0;
    for (unsigned i = 1; i < count; i++)
        if (g_strcmp0(all[i].run->test, all->run->test) != 0)
            return NULL;
    return count > 0 ? all->run->test : NULL;
}

void launch_describe(report *findings, struct finding *finding,
                     const struct launch_choice *choice) {
    const record *facts = choice->facts;
    const struct warp_group *group = choice->group;
    g_autoptr(GArray) kinds = group_alike(choice->candidates);
    const struct candidate_group *alike = (const struct candidate_group *)kinds->data;

    struct launch *surfaced = NULL;
    if (facts->fault && finding->kind == FINDING_FAULT)
        surfaced =
            stack_describe(findings, facts, facts->fault->stack, facts->fault->kernel).launch;
    finding->surfaced = surfaced;
    finding->test = report_copy(findings, common_test(choice));

    if (choice->only) {
        if (choice->candidates->len > 1)
            report_say(findings, &finding->evidence,
                       "of %u launches that fit the dump, this is the first with a bad pointer",
                       choice->candidates->len);
        set_only_launch(findings, finding, facts, choice->only, surfaced);
    } else if (choice->is_among && kinds->len == 1) {
        set_launch(findings, finding, facts, alike->first);
        report_say(findings, &finding->evidence,
                   "any of %u launches from the one line below can be the guilty one", alike->size);
    } else {
        list_candidates(findings, finding, facts, kinds);
        if (choice->is_among && kinds->len > 1 && kinds->len <= MOST_LISTED)
            finding->launch = common_launch(findings, &finding->candidates);
    }

    if (group && group->grid && group->grid->launched_by_gpu)
        report_append(findings, &finding->evidence, "another kernel launched it, on the GPU");
    if (choice->candidates->len == 0 || (!choice->is_whole && !finding->launch))
        report_append(findings, &finding->evidence, "the guilty launch may not be in the record");
}
