#include "diagnose/job/collectives.h"

#include <string.h>

#include "diagnose/job/activity.h"
#include "diagnose/job/stall.h"
#include "diagnose/words.h"
#include "finding/cause.h"

enum { MOST_ROWS = 8 };

/* Ranks of which the same is said. */
struct rank_row {
    const char *text;
    const struct rank_step *step; /* NULL if they have not come */
    const struct rank_process *first;
    rank_set *ranks;
    int size;
};

/* Each rank of the stalled step is in one row, or else unknown. */
struct rank_rows {
    GPtrArray *rows; /* the smallest first */
    rank_set *waiting, *absent, *unknown;
    GHashTable *waiters; /* the keys of their processes */
};

static void free_row(void *row) {
    rank_set_free(((struct rank_row *)row)->ranks);
    g_free(row);
}

static char *key_of_process(const struct process *process) {
    return g_strdup_printf("%s %" G_GINT64_FORMAT, process->host ? process->host : "",
                           process->pid.value);
}

static const char *where(report *findings, const struct launch *at) {
    return at ? words_place(findings, &at->place) : "an unknown place";
}

static const char *describe_step(report *findings, const struct rank_step *step) {
    return report_string(findings, "%s, at %s", activity_collective(findings, &step->collective),
                         where(findings, step->at));
}

static const char *describe_absence(report *findings, const struct rank_process *process) {
    if (process->has_faulted)
        return "a kernel faulted";
    if (process->facts.exited)
        return report_string(findings, "exited with %d", process->facts.exit_status);
    if (process->first_unfinished && process->is_blocked)
        return report_string(findings, "waits in %s",
                             describe_step(findings, process->first_unfinished));
    return report_string(findings, "%s at %s", process->facts.running ? "now" : "last seen",
                         where(findings, process->at));
}

static int by_size(const void *left, const void *right) {
    const struct rank_row *a = *(struct rank_row *const *)left;
    const struct rank_row *b = *(struct rank_row *const *)right;
    return a->size - b->size;
}

static void add_to_row(struct rank_rows *rows, GHashTable *by_text, struct rank_row wanted,
                       int name) {
    struct rank_row *row = g_hash_table_lookup(by_text, wanted.text);
    if (!row) {
        row = g_memdup2(&wanted, sizeof wanted);
        row->ranks = rank_set_new();
        g_ptr_array_add(rows->rows, row);
        g_hash_table_insert(by_text, (void *)row->text, row);
    }
    rank_set_add(row->ranks, name);
    row->size++;
}

static struct rank_rows list_ranks(const job_ranks *ranks, const struct stall *stall) {
    report *findings = ranks->findings;
    struct rank_rows rows = {g_ptr_array_new_with_free_func(free_row), rank_set_new(),
                             rank_set_new(), rank_set_new(),
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    for (int rank = 0; rank < stall->group->size; rank++) {
        if (!stall_involves(stall->step, rank))
            continue;
        const struct rank_member *member = rank_group_member(stall->group, rank);
        bool has_faulted = member && member->process->has_faulted && stall->kind == STALL_FAILED;
        const struct rank_step *step =
            member && !has_faulted ? stall_counterpart(member, stall->step) : NULL;
        const struct rank_process *process =
            step || has_faulted ? member->process
                                : stall_absentee(ranks, stall->group, stall->step, rank);
        int name = member ? member->name : rank;
        if (!process && !member)
            rank_set_add(rows.unknown, name);
        if (!process)
            continue;
        rank_set_add(step ? rows.waiting : rows.absent, name);
        if (process->first_unfinished)
            g_hash_table_add(rows.waiters, key_of_process(process->process));
        const char *text =
            step ? describe_step(findings, step) : describe_absence(findings, process);
        add_to_row(&rows, by_text, (struct rank_row){text, step, process}, name);
    }
    g_ptr_array_sort(rows.rows, by_size);
    return rows;
}

static void clear_rows(struct rank_rows *rows) {
    g_ptr_array_unref(rows->rows);
    rank_set_free(rows->waiting);
    rank_set_free(rows->absent);
    rank_set_free(rows->unknown);
    g_hash_table_unref(rows->waiters);
}

static void blame(struct finding *finding, const struct rank_process *process,
                  const struct launch *at) {
    finding->process = process->process;
    finding->source = at && at->place.file ? &at->place : NULL;
}

/* The ranks that differ from most are taken to be wrong. */
static void explain_mismatch(report *findings, struct finding *finding,
                             const struct rank_rows *rows) {
    const struct rank_row *most = NULL, *fewest = NULL;
    for (guint i = 0; i < rows->rows->len; i++)
        if (((struct rank_row *)rows->rows->pdata[i])->step)
            most = rows->rows->pdata[i];
    for (guint i = 0; i < rows->rows->len && !fewest; i++) {
        const struct rank_row *row = rows->rows->pdata[i];
        if (row->step && stall_steps_differ(row->step, most->step))
            fewest = row;
    }
    finding->cause = CAUSE_COLLECTIVE_MISMATCH;
    finding->summary = "the ranks' collectives do not match";
    if (fewest)
        finding->summary = report_string(
            findings, "the collectives do not match: %s on %s, but %s on %s",
            activity_work(findings, &fewest->step->collective),
            words_ranks(findings, fewest->ranks), activity_work(findings, &most->step->collective),
            words_ranks(findings, most->ranks));
    if (fewest && fewest->size < most->size)
        blame(finding, fewest->first, fewest->step->at);
    report_append(findings, &finding->fixes,
                  "every rank must call the same collectives in the same order, with the same "
                  "sizes: look for one under `if rank == 0`, or a step that one rank skipped");
}

static void explain_absence(report *findings, struct finding *finding, const struct stall *stall,
                            const struct rank_rows *rows, const char *waiting) {
    const struct rank_process *absent = stall->absent;
    blame(finding, absent, absent->has_faulted || absent->facts.exited ? NULL : absent->at);
    if (stall->kind == STALL_FAILED) {
        finding->cause = CAUSE_FAILED_RANK;
        finding->summary = report_string(findings, "rank %d %s first, and %s", stall->absent_name,
                                         absent->has_faulted ? "faulted" : "ended", waiting);
        if (!absent->has_faulted)
            report_say(findings, &finding->fixes,
                       "read what rank %d printed last: the others only followed",
                       stall->absent_name);
        return;
    }
    finding->cause = CAUSE_ABSENT_RANK;
    finding->summary =
        report_string(findings, "%s that %s %s", waiting, words_ranks(findings, rows->absent),
                      finding->severity == SEVERITY_NOTE ? "has yet to join" : "never joined");
    if (finding->severity == SEVERITY_NOTE)
        return;
    if (stall->kind == STALL_IN_OTHER)
        report_append(findings, &finding->fixes,
                      "the ranks wait for each other: issue collectives and transfers in an order "
                      "that all of them can follow");
    else if (absent->facts.exited)
        report_say(findings, &finding->fixes,
                   "see why rank %d finished without it, as when it has fewer batches",
                   stall->absent_name);
    else
        report_say(findings, &finding->fixes,
                   "see what keeps rank %d at that line; if it is only slow, as with a checkpoint, "
                   "allow the others more time",
                   stall->absent_name);
}

static void explain_presence(report *findings, struct finding *finding,
                             const struct rank_rows *rows, const char *waiting) {
    bool is_whole = rank_set_is_empty(rows->unknown);
    finding->summary =
        is_whole ? report_string(findings, "%s, which every rank has enqueued", waiting) : waiting;
    report_append(findings, &finding->fixes,
                  is_whole ? "the calls agree, so look for an earlier kernel that does not end, or "
                             "at the network, with NCCL_DEBUG=INFO"
                           : "give every rank's `cure run` the same --report DIR, and join them "
                             "with `cure explain DIR`");
}

static void tell_rows(report *findings, struct finding *finding, const struct stall *stall,
                      const struct rank_rows *rows) {
    for (guint i = 0; i < rows->rows->len; i++) {
        const struct rank_row *row = rows->rows->pdata[i];
        if (i + 1 < MOST_ROWS || i + 1 == rows->rows->len)
            report_say(findings, &finding->evidence, "%s: %s", words_ranks(findings, row->ranks),
                       row->text);
        else if (i + 1 == MOST_ROWS)
            report_say(findings, &finding->evidence, "... and %u more kinds of rank",
                       rows->rows->len - MOST_ROWS);
    }
    if (!rank_set_is_empty(rows->unknown))
        report_say(findings, &finding->evidence, "%s%s: no file, or none that can be read",
                   words_ranks(findings, rows->unknown),
                   stall->group->is_renumbered ? " of this communicator" : "");
}

/* Unless its own kernel may be what keeps the collective from starting. */
static bool only_waited(const struct finding *finding, const struct stall *stall,
                        const struct rank_rows *rows) {
    if (finding->kind != FINDING_HANG || !finding->process || finding->cause)
        return false;
    g_autofree char *key = key_of_process(finding->process);
    bool is_own = finding->kernel && !g_str_has_prefix(finding->kernel, "nccl");
    return g_hash_table_contains(rows->waiters, key) && !(is_own && stall->kind == STALL_ALL_CAME);
}

/* The last finding is ours. It comes first unless a kernel has failed. */
static void put_in_place(report *findings, const struct stall *stall,
                         const struct rank_rows *rows) {
    struct list *all = &findings->findings;
    const struct finding *ours = all->items[--all->count];
    size_t kept = 0, place = 0;
    for (size_t i = 0; i < all->count; i++) {
        struct finding *other = report_finding(findings, i);
        if (only_waited(other, stall, rows))
            continue;
        all->items[kept++] = other;
        if (other->kind != FINDING_FAULT && other->kind != FINDING_HANG)
            continue;
        other->brief &= place > 0;
        place = kept;
    }
    memmove((void *)(all->items + place + 1), (void *)(all->items + place),
            (kept - place) * sizeof *all->items);
    all->items[place] = ours;
    all->count = kept + 1;
    report_finding(findings, place)->follows = place > 0 && stall->kind == STALL_FAILED;
}

bool diagnose_collectives(const job_ranks *ranks) {
    report *findings = ranks->findings;
    struct stall stall = stall_find(ranks);
    if (stall.kind == STALL_NONE)
        return false;
    /* A job that still runs may only be waiting for a slow rank. */
    const struct record_process *waiter = &stall.member->process->facts;
    bool may_go_on = waiter->running && !waiter->interrupted && stall.kind < STALL_FAILED;
    struct finding *finding = report_add(findings, FINDING_HANG,
                                         may_go_on ? SEVERITY_NOTE : SEVERITY_ERROR, "ranks wait");

    struct rank_rows rows = list_ranks(ranks, &stall);
    const char *waiting =
        report_string(findings, "%s %s in %s", words_ranks(findings, rows.waiting),
                      rank_set_has_several(rows.waiting) ? "wait" : "waits",
                      activity_operation(findings, &stall.step->collective));
    if (stall.kind == STALL_MISMATCH)
        explain_mismatch(findings, finding, &rows);
    else if (stall.kind == STALL_ALL_CAME)
        explain_presence(findings, finding, &rows, waiting);
    else
        explain_absence(findings, finding, &stall, &rows, waiting);
    tell_rows(findings, finding, &stall, &rows);
    put_in_place(findings, &stall, &rows);
    clear_rows(&rows);
    return true;
}
