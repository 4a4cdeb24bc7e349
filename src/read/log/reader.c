#include "read/log/reader.h"

#include <string.h>

#include "read/log/false_match.h"
#include "read/log/family.h"
#include "read/log/number.h"
#include "read/log/subject.h"
#include "read/log/tally.h"

struct log_reader {
    struct log_facts *facts;
    const struct lexicon *lexicon;
    struct symptom_matcher *symptoms;
    struct line line;
};

struct log_reader *reader_new(struct log_facts *facts) {
    struct log_reader *self = g_new(struct log_reader, 1);
    self->facts = facts;
    self->lexicon = lexicon_get();
    self->symptoms = symptom_matcher_new();
    return self;
}

void reader_free(struct log_reader *self) {
    symptom_matcher_free(self->symptoms);
    g_free(self);
}

static bool owns(const struct piece *piece, const char *at) {
    return at >= piece->own_start && at < piece->own_end;
}

/* `at` lies in the piece or its continuation. */
static struct occurrence occurrence_at(const struct piece *piece, const char *at) {
    struct occurrence where = {piece->line, piece->offset + (at - piece->start), piece->start, at,
                               piece->end};
    for (const char *p = piece->end; p < at; p++) {
        where.line += *p == '\n';
        if (line_ends_at(*p))
            where.line_start = p + 1;
    }
    where.line_end = MAX(at, piece->end);
    while (at > piece->end && where.line_end < piece->continuation_end &&
           !line_ends_at(*where.line_end))
        where.line_end++;
    return where;
}

static void read_symptom(struct log_reader *self, const struct piece *piece) {
    const struct line *line = &self->line;
    const struct word *xid = number_of_xid(line);
    if (xid && owns(piece, xid->start) && xid->value > 0 &&
        !cure_status_find(CURE_XID, xid->value)) {
        g_autofree char *number = g_strdup_printf("%d", xid->value);
        struct occurrence where = occurrence_at(piece, xid->start);
        tally_symptom(self->facts, SYMPTOM_UNLISTED_XID, number, &where);
    }

    /* A pattern reads the whole piece, so a phrase that repeats needs no second try. */
    const struct symptom_rule *tried = NULL;
    for (const struct span *span = line->spans; span < line->spans + line->span_count; span++) {
        const struct symptom_rule *rule = span->match.phrase->rule;
        if (!rule || rule == tried || !owns(piece, span->match.start) || is_false_match(line, span))
            continue;
        tried = rule;
        g_autofree char *detail = NULL;
        enum symptom symptom = symptom_match(self->symptoms, rule, line->start, line->end, &detail);
        if (symptom != SYMPTOM_NONE) {
            struct occurrence where = occurrence_at(piece, span->match.start);
            tally_symptom(self->facts, symptom, detail, &where);
            return;
        }
    }
}

static bool announces_failure(const struct line *line) {
    FOR_EACH_WORD(word, line) {
        if (subject_has_failed(line, word) ||
            ((word->roles & ROLE_CALL) && (word[1].roles & ROLE_CUE) && word[2].value != 0))
            return true;
    }
    return false;
}

/* Returns the end of what a line has in common with the piece's: a rank or a time. */
static const char *skip_prefix(const struct piece *piece, const char *line) {
    const char *p = piece->start;
    while (p < piece->end && line < piece->continuation_end &&
           (*p == *line || (g_ascii_isdigit(*p) && g_ascii_isdigit(*line)))) {
        p++;
        line++;
    }
    return line;
}

/* Tells whether nothing but cues stands before `at` on its line, as in "Error code: 201". */
static bool follows_cues_alone(const struct line *line, const struct piece *piece, const char *at) {
    const char *start = skip_prefix(piece, occurrence_at(piece, at).line_start);
    FOR_EACH_WORD(word, line) {
        if (word->end > start && word->end <= at && !(word->roles & ROLE_CUE))
            return false;
    }
    return true;
}

/* A later line continues a report only if it ends with the status, and that is unmistakable. */
static bool continues(const struct line *line, const struct piece *piece,
                      const struct mention *mention) {
    if (mention->start < piece->end)
        return mention->end > piece->end;
    const char *rest = mention->end + strspn(mention->end, " .')");
    if (rest < piece->continuation_end && !line_ends_at(*rest) && *rest != '"')
        return false;
    if (mention->form != LOG_MESSAGE)
        return follows_cues_alone(line, piece, mention->start);
    const char *message = mention->status->message;
    return message &&
           strncmp(mention->start, message, (size_t)(mention->end - mention->start)) == 0;
}

/* Reads on when a line announces a failure and gives at most its number:
 *     cudaGetDeviceCount returned 4
 *     -> unspecified launch failure */
static void read_continuation(struct log_reader *self, const struct piece *piece,
                              struct mentions *found) {
    struct mentions joined;
    line_parse(&self->line, self->lexicon, piece->start, piece->continuation_end);
    mentions_find(&joined, &self->line);

    for (const struct mention *next = joined.items; next < joined.items + joined.count; next++) {
        struct mention *number = &found->items[0];
        if (found->count == 0 && continues(&self->line, piece, next))
            found->items[found->count++] = *next;
        else if (found->count > 0 && number->status->value == next->status->value &&
                 family_of(number->status->library) == family_of(next->status->library) &&
                 !g_str_equal(number->status->name, next->status->name) &&
                 !family_same_condition(number->status, next->status))
            number->status = next->status;
    }
}

void reader_read(struct log_reader *self, const struct piece *piece) {
    struct mentions found;
    line_parse(&self->line, self->lexicon, piece->start, piece->end);
    mentions_find(&found, &self->line);
    if (found.count == 0)
        read_symptom(self, piece);

    bool unworded = found.count == 0 || found.items[0].form == LOG_NUMBER;
    if (unworded && piece->continuation_end > piece->end && announces_failure(&self->line))
        read_continuation(self, piece, &found);

    for (const struct mention *mention = found.items; mention < found.items + found.count;
         mention++) {
        if (owns(piece, mention->start) || mention->start > piece->end) {
            struct occurrence where = occurrence_at(piece, mention->start);
            tally_status(self->facts, mention, &where);
        }
    }
}
