#include "read/log/mention.h"

#include "read/log/false_match.h"
#include "read/log/family.h"
#include "read/log/number.h"
#include "read/log/phrasing.h"

static bool covers(const struct span *outer, const struct span *inner) {
    return outer->match.start <= inner->match.start && inner->match.end <= outer->match.end;
}

/* Keeps the phrases that have a meaning and are not part of a longer one. */
static size_t read_phrases(const struct line *line, struct reading readings[LINE_MOST_PHRASES]) {
    size_t count = 0;
    for (const struct span *span = line->spans; span < line->spans + line->span_count; span++) {
        if (count > 0 && covers(readings[count - 1].span, span))
            continue;
        struct reading reading = phrasing_read(line, span);
        if (!reading.status)
            continue;
        if (count > 0 && covers(span, readings[count - 1].span))
            count--;
        readings[count++] = reading;
    }
    return count;
}

static bool is_failure(const struct line *line, const struct reading *reading) {
    cure_outcome outcome = reading->status->outcome;
    if (outcome == CURE_OUTCOME_SUCCESS || is_false_match(line, reading->span))
        return false;
    if (outcome != CURE_OUTCOME_PENDING)
        return true;

    /* "Not ready" is the normal answer to a query, unless another word complains of it. */
    FOR_EACH_WORD(word, line) {
        if ((word->roles & ROLE_FAILURE) && word != reading->span->first)
            return true;
    }
    return false;
}

/* A name outweighs the message beside it. Of phrases that anything might print, the last is the
 * status and the others lead up to it: "initialization error: cuda error: unknown error". */
static bool outweighs(const struct reading *a, const struct reading *b) {
    if (family_of(a->status->library) != family_of(b->status->library))
        return false;
    if (a->kind != b->kind)
        return a->kind < b->kind;
    if (a->kind < MEANING_MESSAGE)
        return false;
    return (MIN(a, b)->span->last->roles & ROLE_FAILURE) ? a > b : a < b;
}

static const cure_status *in_its_era(const struct line *line, const struct reading *reading) {
    const cure_status *status = reading->status;
    const cure_status *earlier =
        cure_status_twin(status, family_earlier(family_of(status->library)));
    bool is_earlier = earlier && !number_is_given(line, reading->span, status->value) &&
                      number_is_given(line, reading->span, earlier->value);
    return is_earlier ? earlier : status;
}

static void add(struct mentions *found, struct mention mention) {
    for (size_t i = 0; i < found->count; i++) {
        if (family_same_condition(found->items[i].status, mention.status))
            return;
    }
    if (found->count < G_N_ELEMENTS(found->items))
        found->items[found->count++] = mention;
}

static struct mention find_number(const struct line *line) {
    FOR_EACH_WORD(word, line) {
        const cure_status *status = number_status(line, word);
        if (status && status->outcome >= CURE_OUTCOME_WARNING)
            return (struct mention){status, LOG_NUMBER, word->start, word->end};
    }
    return (struct mention){0};
}

/* In "UNKNOWN ERROR (303)" and "initialization error: 35" the words only announce the number. And
 * a number is surer than a word or two of a name: "code=77(<unknown>)". */
static bool yields_to(const struct line *line, const struct reading *reading,
                      const struct mention *number) {
    if (reading->kind < MEANING_MESSAGE)
        return false;
    int value = in_its_era(line, reading)->value;
    const struct word *next = reading->span->last + 1;
    if (number_is_code(next))
        return next->value != value;
    return reading->kind == MEANING_STEM && number->status && number->status->value != value;
}

void mentions_find(struct mentions *found, const struct line *line) {
    found->count = 0;
    const struct word *xid = number_of_xid(line);
    if (xid) {
        const cure_status *status = cure_status_find(CURE_XID, xid->value);
        if (status)
            add(found, (struct mention){status, LOG_NAME, xid->start, xid->end});
        return;
    }

    struct reading readings[LINE_MOST_PHRASES];
    size_t count = 0, phrases = read_phrases(line, readings);
    struct mention number = find_number(line);
    for (size_t i = 0; i < phrases; i++) {
        bool failure = is_failure(line, &readings[i]);
        if (failure && !yields_to(line, &readings[i], &number))
            readings[count++] = readings[i];
        else if (!failure && number.status == readings[i].status)
            number.status = NULL; /* a false match's own number is a false match too */
    }

    for (const struct reading *reading = readings; reading < readings + count; reading++) {
        bool outweighed = false;
        for (size_t i = 0; i < count && !outweighed; i++)
            outweighed = &readings[i] != reading && outweighs(&readings[i], reading);
        const struct match *match = &reading->span->match;
        enum log_form form = reading->kind == MEANING_NAME ? LOG_NAME : LOG_MESSAGE;
        if (!outweighed)
            add(found, (struct mention){in_its_era(line, reading), form, match->start, match->end});
    }
    if (found->count == 0 && number.status)
        add(found, number);
}
