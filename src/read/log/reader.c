#include "read/log/reader.h"

#include <string.h>

#include "read/log/capture.h"
#include "read/log/continuation.h"
#include "read/log/false_match.h"
#include "read/log/framework.h"
#include "read/log/number.h"
#include "read/log/stamp.h"
#include "read/log/tally.h"

enum { CONTINUATION_LINES = 2 };

struct log_reader {
    log_facts *facts;
    const struct piece *piece;
    struct excerpt excerpt, surroundings;
    struct line line;
    struct mentions statuses; /* of the line, but for those that a rule has taken */

    /* What the rules have made of the line. A pattern reads all of it, so none is tried twice. */
    const void *tried[2 * LINE_MOST_PHRASES]; /* phrases, and the rules that fitted */
    size_t tried_count;
    bool has_failure;
};

struct log_reader *reader_new(log_facts *facts) {
    struct log_reader *self = g_new(struct log_reader, 1);
    self->facts = facts;
    return self;
}

void reader_free(struct log_reader *self) {
    g_free(self);
}

static const char *source_of(const struct log_reader *self, const char *at) {
    return self->excerpt.from[at - self->excerpt.text];
}

/* Only the pieces of a long line overlap. */
static bool owns(const struct log_reader *self, const char *at) {
    const struct piece *piece = self->piece;
    const char *source = source_of(self, at);
    return source < piece->start || source > piece->end ||
           (source >= piece->own_start && source < piece->own_end);
}

static int64_t count_newlines(const char *start, const char *end) {
    int64_t count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

/* `at` lies in the excerpt. */
static struct occurrence occurrence_at(const struct log_reader *self, const char *at) {
    const struct piece *piece = self->piece;
    const char *text = self->excerpt.text, *source = source_of(self, at);
    int rank = stamp_rank(text, text + MIN((size_t)(at - text), self->excerpt.line_size));
    return (struct occurrence){
        .line = piece->line + count_newlines(piece->start, source) -
                count_newlines(source, piece->start),
        .offset = piece->offset + (source - piece->start),
        .line_start = line_start(at, text),
        .at = at,
        .line_end = line_end(at, text + self->excerpt.size),
        .rank = rank == NO_RANK ? self->facts->rank : rank,
    };
}

/* Returns the index of the line's first status that the rule explains, or their count. */
static size_t find_explained(const struct log_reader *self, const struct log_rule *rule) {
    size_t i = 0;
    while (i < self->statuses.count && !rule_explains_status(rule, self->statuses.items[i].status))
        i++;
    return i;
}

static void take_status(struct log_reader *self, struct log_event *event) {
    struct mentions *found = &self->statuses;
    size_t i = find_explained(self, event->rule);
    if (i == found->count)
        return;
    if (!event->status) {
        event->status = found->items[i].status;
        event->form = found->items[i].form;
    }
    found->count--;
    memmove(&found->items[i], &found->items[i + 1], (found->count - i) * sizeof *found->items);
}

static void note_rule(struct log_reader *self, const struct rule_link *link, GHashTable *values,
                      const char *at) {
    const struct log_rule *rule = link->rule;
    struct occurrence where = occurrence_at(self, at);
    struct log_event *event = tally_rule(self->facts, rule, values, &where);
    self->has_failure |= rule->level != RULE_CLUE;
    if (rule->on_its_line)
        take_status(self, event);
    if (event->values != values || !rule->figures[0])
        return;
    struct excerpt *around = &self->surroundings;
    around->source = self->excerpt.source;
    excerpt_widen(around, self->piece, link->message->phrase);
    capture_figures(values, rule, around->text, around->text + around->size);
}

static void read_unlisted_xid(struct log_reader *self) {
    const struct word *xid = number_of_xid(&self->line);
    if (!xid || !owns(self, xid->start) || xid->value <= 0 ||
        cure_status_find(CURE_XID, xid->value))
        return;
    g_autoptr(GHashTable) values = capture_new();
    g_hash_table_insert(values, g_strdup("detail"), g_strdup_printf("%d", xid->value));
    note_rule(self, &(struct rule_link){&rule_of_unlisted_xid}, values, xid->start);
}

static bool was_tried(const struct log_reader *self, const void *item) {
    for (size_t i = 0; i < self->tried_count; i++) {
        if (self->tried[i] == item)
            return true;
    }
    return false;
}

/* A line reports one failure. If it gives a status, it is about that. */
static bool may_apply(const struct log_reader *self, const struct log_rule *rule) {
    if (was_tried(self, rule))
        return false;
    size_t statuses = self->statuses.count;
    return rule->level == RULE_CLUE ||
           (!self->has_failure && (statuses == 0 || find_explained(self, rule) < statuses));
}

static void try_rules(struct log_reader *self, const struct span *span) {
    struct excerpt *excerpt = &self->excerpt;
    self->tried[self->tried_count++] = span->match.phrase;
    for (const struct rule_link *link = span->match.phrase->rules; link; link = link->next) {
        if (!may_apply(self, link->rule))
            continue;
        excerpt_add_lines(excerpt, self->piece, link->message->more_lines);
        g_autoptr(GHashTable) values =
            capture_message(link->message, excerpt->text, excerpt->text + excerpt->size);
        excerpt_add_lines(excerpt, self->piece, 0);
        if (values) {
            note_rule(self, link, values, span->match.start);
            self->tried[self->tried_count++] = link->rule;
            return;
        }
    }
}

static void read_rules(struct log_reader *self) {
    const struct line *line = &self->line;
    self->tried_count = 0;
    self->has_failure = false;
    read_unlisted_xid(self);
    for (const struct span *span = line->spans; span < line->spans + line->span_count; span++) {
        if (span->match.phrase->rules && !was_tried(self, span->match.phrase) &&
            owns(self, span->match.start) && !is_false_match(line, span))
            try_rules(self, span);
    }
}

/* Tells whether the excerpt reports a failure. */
static bool read_excerpt(struct log_reader *self, enum wrap_evidence joined) {
    struct excerpt *excerpt = &self->excerpt;
    struct mentions *found = &self->statuses;
    line_parse(&self->line, lexicon_get(), excerpt->text, excerpt->text + excerpt->line_size);
    mentions_find(found, &self->line);
    if (joined == WRAP_POSSIBLE && found->count > 0 && found->items[0].form == LOG_NUMBER)
        found->count = 0; /* any line may have a number */
    bool goes_on = joined != WRAP_POSSIBLE && continuation_is_expected(&self->line, found);
    read_rules(self);

    if (goes_on) {
        excerpt_add_lines(excerpt, self->piece, CONTINUATION_LINES);
        continuation_read(&self->line, excerpt, found);
    }
    for (const struct mention *next = found->items; next < found->items + found->count; next++) {
        if (owns(self, next->start)) {
            struct occurrence where = occurrence_at(self, next->start);
            tally_status(self->facts, next, &where);
        }
    }
    return self->has_failure || found->count > 0;
}

/* A wrong join can hide a failure or make one up, so the likeliest reading with one counts. */
static bool read_each_way(struct log_reader *self) {
    static const enum wrap_evidence ways[] = {WRAP_CERTAIN, WRAP_NONE, WRAP_POSSIBLE};
    struct row certain = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        excerpt_take(&self->excerpt, self->piece, ways[i]);
        struct row source = self->excerpt.source;
        if (source.start == certain.start && source.end == certain.end)
            continue;
        if (read_excerpt(self, ways[i]))
            return true;
        certain = i == 0 ? source : certain;
    }
    return false;
}

const char *reader_read(struct log_reader *self, const struct piece *piece) {
    guint events = self->facts->events->len;
    self->piece = piece;
    bool found = read_each_way(self);
    if (self->facts->events->len > events)
        self->facts->frameworks |= framework_find(piece->before, piece->after);
    if (!found)
        return NULL;
    return self->excerpt.source.end > piece->end ? self->excerpt.source.end : piece->own_end;
}
