#include "diagnose/log/spread.h"

#include "diagnose/words.h"
#include "finding/setup_cause.h"

static void free_spread(void *pointer) {
    struct spread *self = pointer;
    rank_set_free(self->ranks);
    g_free(self);
}

/* Figures differ from rank to rank, so they are no part of this. */
static char *key_of(const struct failure *failure, const struct account *account) {
    const cure_status *status = failure->coded ? failure->coded->status : NULL;
    const char *detail = account->source ? log_event_text(account->source, "detail") : NULL;
    return g_strdup_printf("%p %p %d %s %s", (void *)status, (void *)account->id, !failure->origin,
                           account->cause ? account->cause : "", detail ? detail : "");
}

static void add_failure(struct spread *self, const struct failure *failure,
                        const struct account *account) {
    int order = self->first ? failure_compare(failure, self->first) : -1;
    self->first_is_proved = order != 0 && (!self->first || self->first_is_proved || order < 0);
    if (order < 0) {
        self->first = failure;
        self->account = *account;
    }
    rank_set_add_all(self->ranks, failure->ranks);
    self->logs++;
    self->count += (failure->coded ? failure->coded : failure->lead)->count;
    self->frameworks |= failure->log->frameworks;
}

static int part_of(const struct spread *self) {
    return 2 * (int)failure_severity(self->first) + (self->first->origin != NULL);
}

static bool comes_before(const struct spread *a, const struct spread *b) {
    return part_of(a) != part_of(b) ? part_of(a) < part_of(b)
                                    : failure_compare(a->first, b->first) < 0;
}

/* Not every two failures can be ordered, so a library's sort would not do. */
static void put_in_order(GPtrArray *spreads) {
    for (guint i = 1; i < spreads->len; i++) {
        guint place = 0;
        while (place < i && !comes_before(spreads->pdata[i], spreads->pdata[place]))
            place++;
        g_ptr_array_insert(spreads, (gint)place, g_ptr_array_steal_index(spreads, i));
    }
}

GPtrArray *spreads_of(report *findings, const GPtrArray *failures) {
    GPtrArray *spreads = g_ptr_array_new_with_free_func(free_spread);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < failures->len; i++) {
        struct account account = account_of(findings, failures->pdata[i]);
        g_autofree char *key = key_of(failures->pdata[i], &account);
        struct spread *spread = g_hash_table_lookup(by_key, key);
        if (!spread) {
            spread = g_new0(struct spread, 1);
            spread->ranks = rank_set_new();
            g_ptr_array_add(spreads, spread);
            g_hash_table_insert(by_key, g_steal_pointer(&key), spread);
        }
        add_failure(spread, failures->pdata[i], &account);
    }
    put_in_order(spreads);
    return spreads;
}

static bool has_several(const rank_set *ranks) {
    return rank_set_next(ranks, rank_set_next(ranks, NO_RANK)) != NO_RANK;
}

/* "rank 2", "ranks 0-3, 7" */
static const char *ranks_in_words(report *findings, const rank_set *ranks) {
    enum { MOST_RUNS = 8 };
    GString *text = g_string_new(has_several(ranks) ? "ranks" : "rank");
    int runs = 0, rank = rank_set_next(ranks, NO_RANK);
    for (; rank != NO_RANK && runs < MOST_RUNS; rank = rank_set_next(ranks, rank)) {
        g_string_append_printf(text, "%s %d", runs++ > 0 ? "," : "", rank);
        int start = rank;
        while (rank_set_has(ranks, rank + 1))
            rank++;
        if (rank > start)
            g_string_append_printf(text, "-%d", rank);
    }
    if (rank != NO_RANK)
        g_string_append(text, " and more");
    return arena_adopt(findings->memory, g_string_free(text, false));
}

void spread_tell(const struct spread *self, report *findings, struct finding *finding) {
    int first = self->first->lead->rank;
    if (self->logs > 1)
        report_say(findings, &finding->evidence, "it is in %s files%s",
                   words_count(findings, (int64_t)self->logs),
                   self->first_is_proved ? ", and earliest in this one" : "");
    if (!has_several(self->ranks))
        return;
    const char *ranks = ranks_in_words(findings, self->ranks);
    if (self->first_is_proved && first != NO_RANK)
        report_say(findings, &finding->evidence, "%s report it, rank %d first", ranks, first);
    else
        report_say(findings, &finding->evidence, "%s report it", ranks);
}

/* Adds the ranks that printed a traceback, and are not among those that waited. */
static void add_raised(rank_set *raised, const rank_set *waiting, const log_facts *log) {
    for (guint i = 0; i < log->events->len; i++) {
        const struct log_event *event = log->events->pdata[i];
        if (!event->rule || !rule_explains(event->rule, RULE_TRACEBACK))
            continue;
        FOR_EACH_RANK(rank, event->ranks) {
            if (!rank_set_has(waiting, rank))
                rank_set_add(raised, rank);
        }
    }
}

/* Ranks count from 0, so there are all those below the highest that is seen. */
static void add_silent(rank_set *silent, const rank_set *waiting, log_facts *const *logs,
                       size_t count) {
    int highest = NO_RANK;
    FOR_EACH_RANK(rank, waiting) {
        highest = rank;
    }
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, logs[i]->rank);
    for (int rank = 0; rank <= highest; rank++) {
        if (!rank_set_has(waiting, rank))
            rank_set_add(silent, rank);
    }
}

void spread_tell_absent(const struct spread *self, report *findings, struct finding *finding,
                        log_facts *const *logs, size_t count) {
    if (rank_set_is_empty(self->ranks))
        return;
    g_autoptr(rank_set) raised = rank_set_new();
    g_autoptr(rank_set) silent = rank_set_new();
    for (size_t i = 0; i < count; i++)
        add_raised(raised, self->ranks, logs[i]);
    add_silent(silent, self->ranks, logs, count);

    if (!rank_set_is_empty(raised)) {
        const char *ranks = ranks_in_words(findings, raised);
        finding->summary =
            report_string(findings, "%s raised an exception, and %s", ranks, finding->summary);
        finding->cause = CAUSE_FAILED_RANK;
        finding->causes = finding->fixes = (struct list){0};
        report_say(findings, &finding->fixes, "read the traceback of %s: the others only followed",
                   ranks);
    } else if (!rank_set_is_empty(silent) && (has_several(self->ranks) || count > 1)) {
        report_say(findings, &finding->evidence, "these logs have no such report from %s",
                   ranks_in_words(findings, silent));
    }
}
