#include "read/log/interpretation.h"

#include <string.h>

#include "read/log/capture.h"
#include "read/log/continuation.h"
#include "read/log/false_match.h"
#include "read/log/number.h"

enum { CONTINUATION_LINES = 2 };

void interpretation_clear(struct interpretation *self) {
    while (self->match_count > 0)
        g_hash_table_unref(self->matches[--self->match_count].values);
    self->statuses.count = 0;
    self->has_failure = false;
}

bool interpretation_is_specific(const struct interpretation *self) {
    return self->has_failure && !self->matches[self->match_count - 1].rule->last_resort;
}

/* Returns the index of the line's first status that the rule explains, or their count. */
static size_t find_explained(const struct mentions *found, const struct log_rule *rule) {
    size_t i = 0;
    while (i < found->count && !rule_explains_status(rule, found->items[i].status))
        i++;
    return i;
}

static void add_match(struct interpretation *self, struct rule_match match) {
    struct mentions *found = &self->statuses;
    size_t i = match.rule->on_its_line ? find_explained(found, match.rule) : found->count;
    if (i < found->count) {
        match.status = found->items[i];
        found->count--;
        memmove(&found->items[i], &found->items[i + 1], (found->count - i) * sizeof *found->items);
    }
    self->has_failure |= match.rule->level != RULE_CLUE;
    self->matches[self->match_count++] = match;
}

static void match_unlisted_xid(struct interpretation *self, const struct line *line) {
    const struct word *xid = number_of_xid(line);
    if (!xid || xid->value <= 0 || cure_status_find(CURE_XID, xid->value))
        return;
    GHashTable *values = capture_new();
    g_hash_table_insert(values, g_strdup("detail"), g_strdup_printf("%d", xid->value));
    add_match(self, (struct rule_match){&rule_of_unlisted_xid, "Xid", xid->start, values});
}

/* A line reports one failure, and may go on to its reason. If it gives a status, it is about
 * that. */
static bool may_fit(const struct interpretation *self, const struct log_rule *rule) {
    bool gives_reason = false;
    for (size_t i = 0; i < self->match_count; i++) {
        if (self->matches[i].rule == rule)
            return false;
        gives_reason |= rule_explains(rule, self->matches[i].rule->id);
    }
    const struct mentions *found = &self->statuses;
    return self->match_count < G_N_ELEMENTS(self->matches) &&
           (rule->level == RULE_CLUE || gives_reason ||
            (!self->has_failure &&
             (found->count == 0 || find_explained(found, rule) < found->count)));
}

static void match_phrase(struct interpretation *self, const struct piece *piece,
                         const struct match *phrase, bool last_resort) {
    struct excerpt *excerpt = &self->excerpt;
    for (const struct rule_link *link = phrase->phrase->rules; link; link = link->next) {
        if (link->rule->last_resort != last_resort || !may_fit(self, link->rule))
            continue;
        excerpt_add_lines(excerpt, piece, link->message->more_lines);
        GHashTable *values =
            capture_message(link->message, excerpt->text, excerpt->text + excerpt->size);
        excerpt_add_lines(excerpt, piece, 0);
        if (values) {
            add_match(self, (struct rule_match){link->rule, link->message->phrase, phrase->start,
                                                values});
            return;
        }
    }
}

static void match_rules(struct interpretation *self, const struct piece *piece,
                        const struct line *line, bool last_resort) {
    const struct phrase *tried = NULL; /* a pattern reads the whole line, so once is enough */
    for (const struct span *span = line->spans; span < line->spans + line->span_count; span++) {
        const struct match *match = &span->match;
        if (match->phrase->rules && match->phrase != tried &&
            excerpt_is_of_piece(&self->excerpt, piece, match->start) &&
            !is_false_match(line, span)) {
            tried = match->phrase;
            match_phrase(self, piece, match, last_resort);
        }
    }
}

void interpretation_make(struct interpretation *self, const struct piece *piece,
                         enum wrap_evidence joined, struct line *scratch) {
    struct excerpt *excerpt = &self->excerpt;
    struct mentions *found = &self->statuses;
    interpretation_clear(self);
    line_parse(scratch, lexicon_get(), excerpt->text, excerpt->text + excerpt->line_size);
    mentions_find(found, scratch);

    bool doubtful = joined == WRAP_POSSIBLE;
    if (doubtful && found->count > 0 && found->items[0].form == LOG_NUMBER)
        found->count = 0; /* any line may have a number */
    bool goes_on = !doubtful && !wrap_is_json_record(excerpt->source) &&
                   continuation_is_expected(scratch, found);
    match_unlisted_xid(self, scratch);
    match_rules(self, piece, scratch, false);
    if (!self->has_failure)
        match_rules(self, piece, scratch, true);
    if (goes_on) {
        excerpt_add_lines(excerpt, piece, CONTINUATION_LINES);
        continuation_read(scratch, excerpt, found);
    }
}
