#include "read/log/tally.h"

#include "read/log/family.h"
#include "read/log/stamp.h"

enum {
    QUOTE_BEFORE = 120, /* bytes of a long line that are kept, around what it reports */
    QUOTE_AFTER = 160,
    RESTATED_WITHIN = 2, /* lines */
    MOST_DETAILS = 8,    /* events of one rule; later details are counted with the last */
    MOST_TRIES = 64,     /* appearances of a rule that are searched for figures */
};

struct counted_event {
    struct log_event event;
    int64_t last_line, last_offset; /* of the last appearance that was counted */
    enum log_form last_form;
};

static char *quote(const struct occurrence *where) {
    const char *start = where->line_start, *end = where->line_end;
    if (end - start > QUOTE_BEFORE + QUOTE_AFTER) {
        start = where->at - MIN(where->at - start, QUOTE_BEFORE);
        end = start + MIN(end - start, QUOTE_BEFORE + QUOTE_AFTER);
    }
    g_autofree char *text = g_strstrip(g_utf8_make_valid(start, end - start));
    return g_strconcat(start > where->line_start ? "..." : "", text,
                       end < where->line_end ? "..." : "", NULL);
}

static struct counted_event *add_entry(log_facts *facts) {
    struct counted_event *entry = g_new0(struct counted_event, 1);
    entry->event.ranks = rank_set_new();
    entry->last_offset = -1;
    g_ptr_array_add(facts->events, entry);
    return entry;
}

/* Launchers gather the output of ranks in any order, so a later line may be of an earlier time. */
static bool is_first(const struct log_event *event, const struct occurrence *where) {
    if (!event->quote)
        return true;
    if (where->rank == NO_RANK || rank_set_has(event->ranks, where->rank))
        return false;
    int64_t time = stamp_time(where->line_start, where->at);
    return time != NO_TIME && time < event->time;
}

static void set_first(struct log_event *event, const struct occurrence *where) {
    g_free(event->quote);
    event->line = where->line;
    event->quote = quote(where);
    event->rank = where->rank;
    event->time = stamp_time(where->line_start, where->at);
}

/* Twins are one failure, unless the log spells out both of their names. */
static struct counted_event *find_status(const log_facts *facts, const struct mention *mention) {
    struct counted_event *twin = NULL;
    for (guint i = 0; i < facts->events->len; i++) {
        struct counted_event *entry = facts->events->pdata[i];
        const cure_status *status = entry->event.rule ? NULL : entry->event.status;
        if (status == mention->status)
            return entry;
        if (twin || !status || !family_same_condition(status, mention->status))
            continue;
        if (entry->event.form != LOG_NAME || mention->form != LOG_NAME ||
            g_str_equal(status->name, mention->status->name))
            twin = entry;
    }
    return twin;
}

void tally_status(log_facts *facts, const struct mention *mention, const struct occurrence *where) {
    struct counted_event *entry = find_status(facts, mention);
    if (!entry) {
        entry = add_entry(facts);
        entry->event.status = mention->status;
    }
    struct log_event *event = &entry->event;
    if (is_first(event, where))
        set_first(event, where);
    if (mention->form == LOG_NAME && !g_str_equal(event->status->name, mention->status->name))
        event->status = mention->status;
    event->form = MAX(event->form, mention->form);
    rank_set_add(event->ranks, where->rank);

    /* One report often gives a number or a message, and on the next line the name. */
    bool restated = event->count > 0 && mention->form != entry->last_form &&
                    where->line - entry->last_line <= RESTATED_WITHIN;
    if (restated || where->offset <= entry->last_offset)
        return;
    event->count++;
    entry->last_line = where->line;
    entry->last_offset = where->offset;
    entry->last_form = mention->form;
}

static struct log_event *find_rule(const log_facts *facts, const struct log_rule *rule,
                                   const char *detail) {
    size_t details = 0;
    for (guint i = 0; i < facts->events->len; i++) {
        struct log_event *event = facts->events->pdata[i];
        const char *known = event->rule == rule ? log_event_text(event, "detail") : NULL;
        if (event->rule == rule &&
            (++details == MOST_DETAILS || !detail || !known || g_str_equal(known, detail)))
            return event;
    }
    return NULL;
}

/* A program may announce a failure before it prints the whole message. */
static bool lacks_values(const struct log_event *event, GHashTable *values) {
    return g_hash_table_size(event->values) == 0 && event->count < MOST_TRIES &&
           (event->rule->figures[0] || g_hash_table_size(values) > 0);
}

struct log_event *tally_rule(log_facts *facts, const struct log_rule *rule, GHashTable *values,
                             const struct occurrence *where) {
    struct log_event *event = find_rule(facts, rule, g_hash_table_lookup(values, "detail"));
    if (!event) {
        event = &add_entry(facts)->event;
        event->rule = rule;
    }
    bool first = is_first(event, where);
    if (first || (rule->level == RULE_CLUE && lacks_values(event, values)))
        set_first(event, where);
    if (first || lacks_values(event, values)) {
        g_clear_pointer(&event->values, g_hash_table_unref);
        event->values = g_hash_table_ref(values);
    }
    rank_set_add(event->ranks, where->rank);
    event->count++;
    return event;
}
