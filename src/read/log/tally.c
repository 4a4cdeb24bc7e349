#include "read/log/tally.h"

#include "read/log/family.h"

enum {
    QUOTE_BEFORE = 120, /* bytes of a long line that are kept, around what it reports */
    QUOTE_AFTER = 160,
    RESTATED_WITHIN = 2, /* lines */
    MOST_DETAILS = 8,    /* events of one symptom; later details are counted with the last */
};

struct counted_event {
    struct log_event event;
    int64_t last_line, last_offset; /* of the last appearance that was counted */
    enum log_form last_form;
};

static void free_entry(void *pointer) {
    struct counted_event *entry = pointer;
    g_free(entry->event.detail);
    g_free(entry->event.quote);
    g_free(entry);
}

struct log_facts *tally_new(void) {
    struct log_facts *facts = g_new(struct log_facts, 1);
    facts->events = g_ptr_array_new_with_free_func(free_entry);
    return facts;
}

void log_facts_free(struct log_facts *facts) {
    if (facts)
        g_ptr_array_unref(facts->events);
    g_free(facts);
}

static char *quote(const struct occurrence *where) {
    const char *start = where->line_start, *end = where->line_end;
    if (end - start > QUOTE_BEFORE + QUOTE_AFTER) {
        start = where->at - MIN(where->at - start, QUOTE_BEFORE);
        end = start + MIN(end - start, QUOTE_BEFORE + QUOTE_AFTER);
    }
    g_autofree char *text = g_strstrip(g_utf8_make_valid(start, end - start));
    return g_strconcat(start > where->line_start ? "..." : "",
                       g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text,
                       end < where->line_end ? "..." : "", NULL);
}

static struct counted_event *add_entry(struct log_facts *facts, const struct occurrence *where) {
    struct counted_event *entry = g_new0(struct counted_event, 1);
    entry->event.line = where->line;
    entry->event.quote = quote(where);
    entry->last_offset = -1;
    g_ptr_array_add(facts->events, entry);
    return entry;
}

/* Twins are one failure, unless the log spells out both of their names. */
static struct counted_event *find_status(const struct log_facts *facts,
                                         const struct mention *mention) {
    struct counted_event *twin = NULL;
    for (guint i = 0; i < facts->events->len; i++) {
        struct counted_event *entry = facts->events->pdata[i];
        const cure_status *status = entry->event.status;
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

void tally_status(struct log_facts *facts, const struct mention *mention,
                  const struct occurrence *where) {
    struct counted_event *entry = find_status(facts, mention);
    if (!entry) {
        entry = add_entry(facts, where);
        entry->event.status = mention->status;
    }
    struct log_event *event = &entry->event;
    if (mention->form == LOG_NAME && !g_str_equal(event->status->name, mention->status->name))
        event->status = mention->status;
    event->form = MAX(event->form, mention->form);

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

void tally_symptom(struct log_facts *facts, enum symptom symptom, const char *detail,
                   const struct occurrence *where) {
    struct counted_event *found = NULL;
    size_t details = 0;
    for (guint i = 0; i < facts->events->len && !found; i++) {
        struct counted_event *entry = facts->events->pdata[i];
        if (entry->event.symptom == symptom &&
            (++details == MOST_DETAILS || !detail || g_strcmp0(entry->event.detail, detail) == 0))
            found = entry;
    }
    if (!found) {
        found = add_entry(facts, where);
        found->event.symptom = symptom;
        found->event.detail = g_strdup(detail);
    }
    found->event.count++;
}
