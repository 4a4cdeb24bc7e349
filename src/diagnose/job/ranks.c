#include "diagnose/job/ranks.h"

#include <inttypes.h>

#include "diagnose/job/activity.h"
#include "diagnose/job/process.h"
#include "diagnose/stack.h"

enum { LARGEST_GROUP = 1 << 20 };

static void free_group(void *data) {
    struct rank_group *group = data;
    g_ptr_array_unref(group->members);
    g_hash_table_unref(group->by_rank);
    g_free(group);
}

job_ranks *job_ranks_new(report *findings) {
    job_ranks *self = g_new(job_ranks, 1);
    *self = (job_ranks){findings,
                        g_ptr_array_new_with_free_func(free_group),
                        g_hash_table_new(g_int64_hash, g_int64_equal),
                        g_hash_table_new(NULL, NULL),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        arena_new()};
    return self;
}

void job_ranks_free(job_ranks *self) {
    g_hash_table_unref(self->by_id);
    g_ptr_array_unref(self->groups);
    g_hash_table_unref(self->by_name);
    g_hash_table_unref(self->places);
    arena_free(self->memory);
    g_free(self);
}

/* Ranks share their few stacks, so each is described once. */
static const struct launch *place_of(job_ranks *self, const record *facts, record_stack_id stack) {
    const GArray *frames = record_stack(facts, stack);
    GString *key = g_string_new(NULL);
    for (guint i = 0; i < frames->len; i++) {
        const struct record_frame *frame = &g_array_index(frames, struct record_frame, i);
        g_string_append(key, frame->file ? frame->file : frame->module ? frame->module : "");
        g_string_append_printf(key, ":%d:%" PRIx64 "\n", frame->line, frame->offset);
    }
    struct launch *place = g_hash_table_lookup(self->places, key->str);
    if (!place)
        place = stack_describe(self->findings, facts, stack, NULL).launch;
    g_hash_table_insert(self->places, g_string_free(key, false), place);
    return place;
}

static struct rank_group *group_of(job_ranks *self,
                                   const struct record_communicator *communicator) {
    struct rank_group *group = g_hash_table_lookup(self->by_id, &communicator->id);
    if (group)
        return group;
    group = g_new(struct rank_group, 1);
    *group = (struct rank_group){communicator->id, communicator->size, false, g_ptr_array_new(),
                                 g_hash_table_new(NULL, NULL)};
    g_ptr_array_add(self->groups, group);
    g_hash_table_insert(self->by_id, &group->id, group);
    return group;
}

static void add_member(job_ranks *self, const struct rank_process *process,
                       const struct record_communicator *communicator) {
    if (communicator->size > LARGEST_GROUP || communicator->rank < 0)
        return;
    struct rank_group *group = group_of(self, communicator);
    if (communicator->rank >= group->size || rank_group_member(group, communicator->rank))
        return;
    struct rank_member *member = arena_alloc(self->memory, sizeof *member);
    *member =
        (struct rank_member){process, communicator->rank,
                             process->facts.rank < 0 ? communicator->rank : process->facts.rank,
                             communicator->collectives};
    group->is_renumbered |= member->name != member->rank;
    g_ptr_array_add(group->members, member);
    g_hash_table_insert(group->by_rank, GINT_TO_POINTER(member->rank), member);
}

static void add_steps(job_ranks *self, struct rank_process *process, const record *facts) {
    struct rank_step *steps = arena_alloc(self->memory, facts->collectives->len * sizeof *steps);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < facts->collectives->len; i++) {
        const struct record_collective *collective =
            &g_array_index(facts->collectives, struct record_collective, i);
        const struct rank_group *group =
            g_hash_table_lookup(self->by_id, &collective->communicator);
        const struct rank_member *member =
            group ? rank_group_member(group, collective->rank) : NULL;
        if (!member || member->process != process)
            continue;
        void *stack = GUINT_TO_POINTER(collective->stack);
        if (!g_hash_table_contains(places, stack))
            g_hash_table_insert(places, stack, (void *)place_of(self, facts, collective->stack));
        steps[i] = (struct rank_step){*collective, g_hash_table_lookup(places, stack)};
        arena_append(self->memory, (struct list *)&member->steps, &steps[i]);
        if (!collective->ended && !process->first_unfinished)
            process->first_unfinished = &steps[i];
    }
}

void job_ranks_add(job_ranks *self, const record *facts) {
    struct rank_process *process = arena_alloc(self->memory, sizeof *process);
    record_stack_id stack = activity_stack(facts);
    *process = (struct rank_process){
        evidence_process(self->findings, facts, 0),       facts->process,
        stack ? place_of(self, facts, stack) : NULL,      record_has_fault(facts),
        facts->process.stuck || record_is_blocked(facts), facts->collectives_lost};
    process->facts.host = process->facts.command = NULL;
    for (guint i = 0; i < facts->communicators->len; i++)
        add_member(self, process,
                   &g_array_index(facts->communicators, struct record_communicator, i));
    add_steps(self, process, facts);

    /* A rank's helpers, such as the workers that load its data, inherit its number. */
    void *name = GINT_TO_POINTER(process->facts.rank);
    const struct rank_process *other = g_hash_table_lookup(self->by_name, name);
    if (process->facts.rank >= 0 && (!other || process->facts.launches > other->facts.launches))
        g_hash_table_insert(self->by_name, name, process);
}
