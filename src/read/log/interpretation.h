/* What one line reports: the statuses that it gives, and the rules that fit it. */
#ifndef CURE_READ_LOG_INTERPRETATION_H
#define CURE_READ_LOG_INTERPRETATION_H

#include "read/log/excerpt.h"
#include "read/log/mention.h"

struct rule_match {
    const struct log_rule *rule;
    const char *phrase;
    const char *at; /* in the excerpt */
    GHashTable *values;
    struct mention status; /* that the rule has taken for its own, or zero */
};

/* Starts zeroed. */
struct interpretation {
    struct excerpt excerpt;
    struct mentions statuses; /* but for those that a rule has taken */
    struct rule_match matches[8];
    size_t match_count;
    bool has_failure; /* a rule that is no clue fits */
};

/* Interprets the line of `excerpt`, which was joined on that evidence. `scratch` is overwritten. */
void interpretation_make(struct interpretation *self, const struct piece *piece,
                         enum wrap_evidence joined, struct line *scratch);

void interpretation_clear(struct interpretation *self);

/* Tells whether a rule fits that is neither a clue nor a last resort. */
bool interpretation_is_specific(const struct interpretation *self);

static inline bool interpretation_reports(const struct interpretation *self) {
    return self->has_failure || self->statuses.count > 0;
}

#endif
