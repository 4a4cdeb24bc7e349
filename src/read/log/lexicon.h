/* Every phrase that means something in a log, found by its letters and digits alone: so
 * "Illegal address", "ILLEGAL_ADDRESS" and "IllegalAddress" are one phrase. */
#ifndef CURE_READ_LOG_LEXICON_H
#define CURE_READ_LOG_LEXICON_H

#include <stdbool.h>
#include <stddef.h>

#include <glib.h>

#include <cure/status.h>

#include "read/log/rule.h"
#include "read/log/vocabulary.h"

/* How a phrase stands for a status, the surest way first. */
enum meaning_kind {
    MEANING_NAME,        /* cudaErrorInvalidValue */
    MEANING_DISTINCTIVE, /* a message that nothing else prints: "invalid device ordinal" */
    MEANING_MESSAGE,     /* a message that anything might print: "invalid argument" */
    MEANING_STEM,        /* a name without its prefix, or the start of a long message */
};

struct meaning {
    enum meaning_kind kind;
    const cure_status *status;
    const char *spelling;
    struct meaning *next;
};

/* A message of a rule. */
struct rule_link {
    const struct log_rule *rule;
    const struct rule_message *message;
    struct rule_link *next;
};

struct phrase {
    struct meaning *meanings; /* in the order of the catalog */
    const struct term *term;
    struct rule_link *rules; /* in the order of their table */
};

struct lexicon;

/* Returns the one lexicon, which the first call builds. */
const struct lexicon *lexicon_get(void);

/* A phrase in a text, from the start of a word or of a piece of one to the end of another. */
struct match {
    const struct phrase *phrase;
    const char *start, *end;
};

enum { LEXICON_MOST_MATCHES = 16 };

/* Stores the phrases that start at `start`, the shortest first, and returns how many. */
size_t lexicon_match(const struct lexicon *self, const char *start, const char *end,
                     struct match matches[LEXICON_MOST_MATCHES]);

/* Tells whether the identifier is a word of any phrase. */
bool lexicon_has_word(const struct lexicon *self, const char *start, const char *end);

/* Tells whether an identifier has a seam before p[0], as cudaError and CUDAError do before the E.
 * p[-1] is a letter or a digit, and p[1] must be readable. */
static inline bool lexicon_is_word_edge(const char *p) {
    if (g_ascii_islower(p[0]))
        return g_ascii_isdigit(p[-1]);
    if (g_ascii_isupper(p[0]))
        return !g_ascii_isupper(p[-1]) || g_ascii_islower(p[1]);
    return !g_ascii_isdigit(p[0]) || !g_ascii_isdigit(p[-1]);
}

#endif
