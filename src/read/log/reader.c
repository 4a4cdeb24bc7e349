#include "read/log/reader.h"

#include "read/log/capture.h"
#include "read/log/framework.h"
#include "read/log/interpretation.h"
#include "read/log/stamp.h"
#include "read/log/tally.h"

struct log_reader {
    log_facts *facts;
    const struct piece *piece;
    struct interpretation joined, apart, guessed; /* by the evidence that joins wrapped lines */
    struct excerpt surroundings;
    struct line line;
};

struct log_reader *reader_new(log_facts *facts) {
    struct log_reader *self = g_new0(struct log_reader, 1);
    self->facts = facts;
    return self;
}

void reader_free(struct log_reader *self) {
    interpretation_clear(&self->joined);
    interpretation_clear(&self->apart);
    interpretation_clear(&self->guessed);
    g_free(self);
}

static int64_t count_newlines(const char *start, const char *end) {
    int64_t count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

static struct occurrence occurrence_at(const struct log_reader *self, const struct excerpt *excerpt,
                                       const char *at) {
    const struct piece *piece = self->piece;
    const char *text = excerpt->text, *source = excerpt->from[at - text];
    int rank = stamp_rank(text, text + MIN((size_t)(at - text), excerpt->line_size));
    return (struct occurrence){
        .line = piece->line + count_newlines(piece->start, source) -
                count_newlines(source, piece->start),
        .offset = piece->offset + (source - piece->start),
        .line_start = line_start(at, text),
        .at = at,
        .line_end = line_end(at, text + excerpt->size),
        .rank = rank == NO_RANK ? self->facts->rank : rank,
    };
}

static void note_rule(struct log_reader *self, const struct excerpt *excerpt,
                      const struct rule_match *match) {
    struct occurrence where = occurrence_at(self, excerpt, match->at);
    struct log_event *event = tally_rule(self->facts, match->rule, match->values, &where);
    if (!event->status) {
        event->status = match->status.status;
        event->form = match->status.form;
    }
    if (event->values != match->values || !match->rule->figures[0])
        return;
    struct excerpt *around = &self->surroundings;
    excerpt_take_around(around, self->piece, excerpt->source, match->phrase);
    capture_figures(match->values, match->rule, around->text, around->text + around->size);
}

static void note(struct log_reader *self, const struct interpretation *line) {
    for (size_t i = 0; i < line->match_count; i++)
        note_rule(self, &line->excerpt, &line->matches[i]);
    for (size_t i = 0; i < line->statuses.count; i++) {
        const struct mention *mention = &line->statuses.items[i];
        if (excerpt_is_of_piece(&line->excerpt, self->piece, mention->start)) {
            struct occurrence where = occurrence_at(self, &line->excerpt, mention->start);
            tally_status(self->facts, mention, &where);
        }
    }
}

/* Returns false if the evidence joins the same rows as certain evidence does. */
static bool interpret_otherwise(struct log_reader *self, struct interpretation *other,
                                enum wrap_evidence least) {
    struct row rows = excerpt_rows(self->piece, least), certain = self->joined.excerpt.source;
    if (rows.start == certain.start && rows.end == certain.end)
        return false;
    excerpt_take(&other->excerpt, self->piece, rows);
    interpretation_make(other, self->piece, least, &self->line);
    return true;
}

/* A wrong join can hide a failure or make one up. So a doubtful one counts only if it shows a rule
 * that the likeliest reading does not. A status is too easily made of two unrelated lines. */
static const struct interpretation *interpret(struct log_reader *self) {
    const struct interpretation *best = &self->joined;
    excerpt_take(&self->joined.excerpt, self->piece, excerpt_rows(self->piece, WRAP_CERTAIN));
    interpretation_make(&self->joined, self->piece, WRAP_CERTAIN, &self->line);
    if (!interpretation_reports(best) && interpret_otherwise(self, &self->apart, WRAP_NONE) &&
        interpretation_reports(&self->apart))
        best = &self->apart;

    if (interpretation_is_specific(best) || wrap_is_between_records(self->piece) ||
        !interpret_otherwise(self, &self->guessed, WRAP_POSSIBLE))
        return best;
    const struct interpretation *guess = &self->guessed;
    bool shows_more = guess->match_count > best->match_count || interpretation_is_specific(guess);
    return shows_more && interpretation_reports(guess) >= interpretation_reports(best) ? guess
                                                                                       : best;
}

const char *reader_read(struct log_reader *self, const struct piece *piece) {
    guint events = self->facts->events->len;
    self->piece = piece;
    const struct interpretation *line = interpret(self);
    note(self, line);
    if (self->facts->events->len > events)
        self->facts->frameworks |= framework_find(piece->before, piece->after);
    if (!interpretation_reports(line))
        return NULL;
    return line->excerpt.source.end > piece->end ? line->excerpt.source.end : piece->own_end;
}
