#include "diagnose/job/stall.h"

#include "diagnose/job/activity.h"

/* Healthy ranks are some way apart. One is absent only if it has had this long to come. */
enum { ABSENCE_US = 2 * G_USEC_PER_SEC };

/* Later numbers are a program's own reductions, which each rank numbers by itself. */
enum { BUILT_IN_REDUCTIONS = 5 };

/* What the parts of one collective or transfer have in common. */
struct step_key {
    uint64_t sequence;
    int from, to;
};

static struct step_key key_of(const struct rank_step *step) {
    const struct record_collective *its = &step->collective;
    if (!collective_is_between_two(its->operation))
        return (struct step_key){its->sequence, COLLECTIVE_NONE, COLLECTIVE_NONE};
    bool sends = its->operation == COLLECTIVE_SEND;
    return (struct step_key){its->sequence, sends ? its->rank : its->peer,
                             sends ? its->peer : its->rank};
}

static guint hash_step(const void *step) {
    struct step_key key = key_of(step);
    return ((guint)key.sequence * 31 + (guint)key.from) * 65599 + (guint)key.to;
}

static gboolean is_same_step(const void *one, const void *other) {
    struct step_key a = key_of(one), b = key_of(other);
    return a.sequence == b.sequence && a.from == b.from && a.to == b.to;
}

const struct rank_step *stall_counterpart(const struct rank_member *member,
                                          const struct rank_step *step) {
    for (size_t i = 0; member && i < member->steps.count; i++)
        if (is_same_step(member->steps.items[i], step))
            return member->steps.items[i];
    return NULL;
}

bool stall_involves(const struct rank_step *step, int rank) {
    struct step_key key = key_of(step);
    return key.from == COLLECTIVE_NONE || key.from == rank || key.to == rank;
}

/* What only moves bytes may be given other types by other ranks. */
static bool agree(const struct record_collective *a, const struct record_collective *b) {
    bool has_same_bytes =
        a->count * activity_type_size(a->type) == b->count * activity_type_size(b->type);
    if (collective_is_between_two(a->operation))
        return has_same_bytes;
    return a->operation == b->operation && a->peer == b->peer && has_same_bytes &&
           (a->reduction == COLLECTIVE_NONE ||
            (a->type == b->type &&
             MIN(a->reduction, BUILT_IN_REDUCTIONS) == MIN(b->reduction, BUILT_IN_REDUCTIONS)));
}

static void prefer(struct stall *best, struct stall other) {
    bool is_earlier = best->kind == other.kind && other.kind != STALL_NONE &&
                      (best->group == other.group && key_of(best->step).from == COLLECTIVE_NONE &&
                               key_of(other.step).from == COLLECTIVE_NONE
                           ? other.step->collective.sequence < best->step->collective.sequence
                           : other.step->collective.time < best->step->collective.time);
    if (other.kind > best->kind || is_earlier)
        *best = other;
}

/* A receive may offer more room than is sent, so that is a mismatch only if it has not ended. */
bool stall_steps_differ(const struct rank_step *a, const struct rank_step *b) {
    bool has_ended = a->collective.ended && b->collective.ended;
    return !agree(&a->collective, &b->collective) &&
           !(has_ended && collective_is_between_two(a->collective.operation));
}

static bool has_transfer_since(const struct rank_member *member, const struct rank_step *step,
                               bool *has_any) {
    struct step_key wanted = key_of(step);
    for (size_t i = 0; i < member->steps.count; i++) {
        struct step_key key = key_of(member->steps.items[i]);
        *has_any |= key.from == wanted.from && key.to == wanted.to;
        if (key.from == wanted.from && key.to == wanted.to && key.sequence >= wanted.sequence)
            return true;
    }
    return false;
}

const struct rank_process *stall_absentee(const job_ranks *ranks, const struct rank_group *group,
                                          const struct rank_step *step, int rank) {
    const struct rank_member *member = rank_group_member(group, rank);
    /* Without a member, only a group of the whole job tells which process is meant. */
    if (!member)
        return !group->is_renumbered && (guint)group->size >= g_hash_table_size(ranks->by_name)
                   ? g_hash_table_lookup(ranks->by_name, GINT_TO_POINTER(rank))
                   : NULL;
    if (!collective_is_between_two(step->collective.operation))
        return member->collectives < step->collective.sequence ? member->process : NULL;
    bool has_any = false;
    bool has_come = has_transfer_since(member, step, &has_any);
    return !has_come && (has_any || !member->process->has_lost_steps) ? member->process : NULL;
}

static bool has_waited(const struct rank_process *process, const struct rank_step *step,
                       const struct rank_process *other) {
    int64_t seen = MIN(process->facts.observed, other->facts.observed);
    return process->facts.stuck || (seen > step->collective.time &&
                                    (uint64_t)seen - (uint64_t)step->collective.time >= ABSENCE_US);
}

static bool ended_first(const struct rank_process *process, const struct rank_process *waiter) {
    return !process->facts.running && !process->facts.interrupted && !process->facts.stuck &&
           (waiter->facts.running || process->facts.observed < waiter->facts.observed);
}

static enum stall_kind judge_absence(const struct rank_process *waiter,
                                     const struct rank_step *step,
                                     const struct rank_process *absent) {
    if (absent->has_faulted || ended_first(absent, waiter))
        return STALL_FAILED;
    if (!has_waited(waiter, step, absent))
        return STALL_NONE;
    return absent->first_unfinished && absent->is_blocked ? STALL_IN_OTHER : STALL_ABSENT;
}

/* Looks at the other ranks of a step that a member has not finished. */
static void examine_step(const job_ranks *ranks, struct stall found, struct stall *best) {
    const struct rank_process *waiter = found.member->process;
    const struct record_collective *collective = &found.step->collective;
    bool is_stuck = waiter->is_blocked || collective->abandoned ||
                    (collective->operation == COLLECTIVE_SET_UP && !waiter->facts.running &&
                     has_waited(waiter, found.step, waiter));
    found.kind = is_stuck ? STALL_ALL_CAME : STALL_NONE;
    prefer(best, found);

    bool has_peer = collective_is_between_two(collective->operation);
    for (int rank = has_peer ? collective->peer : 0; rank >= 0 && rank < found.group->size;
         rank = has_peer ? -1 : rank + 1) {
        const struct rank_member *other = rank_group_member(found.group, rank);
        found.absent = other && other->process->has_faulted
                           ? other->process
                           : stall_absentee(ranks, found.group, found.step, rank);
        if (!found.absent || found.absent == waiter)
            continue;
        found.absent_name = other ? other->name : rank;
        found.kind = judge_absence(waiter, found.step, found.absent);
        prefer(best, found);
    }
}

static bool may_wait(const struct rank_process *process) {
    return !process->has_faulted && !(process->facts.exited && process->facts.exit_status == 0);
}

/* A waiter that has been ended for it, or else came earlier, proves more. */
static bool proves_more(const struct stall *one, const struct stall *other) {
    const struct rank_process *a = one->member->process, *b = other->member->process;
    return a->is_blocked != b->is_blocked
               ? a->is_blocked
               : one->step->collective.time < other->step->collective.time;
}

static void examine_group(const job_ranks *ranks, const struct rank_group *group,
                          struct stall *best) {
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_step, is_same_step);
    g_autoptr(GHashTable) unfinished = g_hash_table_new_full(hash_step, is_same_step, NULL, g_free);
    for (guint i = 0; i < group->members->len; i++) {
        const struct rank_member *member = group->members->pdata[i];
        for (size_t j = 0; j < member->steps.count; j++) {
            const struct rank_step *step = member->steps.items[j];
            const struct rank_step *first = g_hash_table_lookup(seen, step);
            struct stall here = {STALL_MISMATCH, group, member, step};
            if (!first)
                g_hash_table_add(seen, (void *)step);
            else if (stall_steps_differ(first, step))
                prefer(best, here);
            if (step->collective.ended || !may_wait(member->process))
                continue;
            const struct stall *known = g_hash_table_lookup(unfinished, step);
            if (!known || proves_more(&here, known))
                g_hash_table_insert(unfinished, (void *)step, g_memdup2(&here, sizeof here));
        }
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, unfinished);
    for (void *found; g_hash_table_iter_next(&iterator, NULL, &found);)
        examine_step(ranks, *(struct stall *)found, best);
}

struct stall stall_find(const job_ranks *ranks) {
    struct stall best = {STALL_NONE};
    for (guint i = 0; i < ranks->groups->len; i++)
        examine_group(ranks, ranks->groups->pdata[i], &best);
    return best;
}
