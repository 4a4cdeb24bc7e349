#include "diagnose/log/spread.h"

#include "diagnose/log/job.h"
#include "diagnose/words.h"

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

void spread_tell(const struct spread *self, report *findings, struct finding *finding) {
    int first = self->first->rank;
    if (self->logs > 1)
        report_say(findings, &finding->evidence, "it is in %s files%s",
                   words_count(findings, (int64_t)self->logs),
                   self->first_is_proved ? ", and earliest in this one" : "");
    if (!rank_set_has_several(self->ranks))
        return;
    const char *ranks = words_ranks(findings, self->ranks);
    if (self->first_is_proved && first != NO_RANK)
        report_say(findings, &finding->evidence, "%s report it, rank %d first", ranks, first);
    else
        report_say(findings, &finding->evidence, "%s report it", ranks);
}
