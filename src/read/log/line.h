/* One line of a log, cut into words, with the phrases of the lexicon that it holds. */
#ifndef CURE_READ_LOG_LINE_H
#define CURE_READ_LOG_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "read/log/lexicon.h"

enum { LINE_LONGEST = 8192, LINE_MOST_PHRASES = 128 };

/* An identifier, a number, or all of a path. */
struct word {
    const char *start, *end;
    unsigned roles;       /* of enum role */
    cure_library library; /* for ROLE_SUBJECT */
    int value;            /* for ROLE_NUMBER */
};

/* A phrase that stands for a status or a rule, and the words that it lies in. */
struct span {
    struct match match;
    const struct word *first, *last;
};

struct line {
    const char *start, *end;
    unsigned roles; /* of all its words */
    size_t word_count, span_count;

    /* The words are words[1] to words[word_count]. An empty one stands at each end of the line, so
     * that every word has two neighbours. */
    struct word words[LINE_LONGEST / 2 + 3];
    struct span spans[LINE_MOST_PHRASES];
};

/* The text is at most LINE_LONGEST bytes, and two more must be readable. */
void line_parse(struct line *self, const struct lexicon *lexicon, const char *start,
                const char *end);

/* Words further apart tell nothing of each other. This bounds the work on a long line. */
enum { LINE_NEAR = 64 };

#define FOR_EACH_WORD_NEAR(word, line, centre)                                                     \
    for (const struct word *word = (centre)-MIN((centre) - (line)->words - 1, LINE_NEAR);          \
         !word_is_edge(word) && word - (centre) < LINE_NEAR; word++)

/* From the word next to `origin` outwards; `step` is 1 or -1. */
#define FOR_EACH_WORD_FROM(word, origin, step)                                                     \
    for (const struct word *word = (origin) + (step);                                              \
         !word_is_edge(word) && (word - (origin)) * (step) <= LINE_NEAR; word += (step))

#define FOR_EACH_WORD(word, line)                                                                  \
    for (const struct word *word = (line)->words + 1; !word_is_edge(word); word++)

static inline bool line_ends_at(char character) {
    return character == '\n' || character == '\r' || character == '\0';
}

/* Tells whether it is one of the two empty words. */
static inline bool word_is_edge(const struct word *word) {
    return word->start == word->end;
}

/* These two compare in any letter case. */
static inline bool text_ends_with(const char *start, const char *end, const char *suffix) {
    size_t size = strlen(suffix);
    return (size_t)(end - start) >= size && g_ascii_strncasecmp(end - size, suffix, size) == 0;
}

static inline bool word_is(const struct word *word, const char *text) {
    size_t size = (size_t)(word->end - word->start);
    return strlen(text) == size && g_ascii_strncasecmp(word->start, text, size) == 0;
}

/* A word's gap is the spaces and punctuation between it and the word before. */
static inline bool gap_holds(const struct word *word, const char *text) {
    for (const char *p = word[-1].end; p + strlen(text) <= word->start; p++) {
        if (memcmp(p, text, strlen(text)) == 0)
            return true;
    }
    return false;
}

static inline bool gap_is_within(const struct word *word, const char *characters) {
    for (const char *p = word[-1].end; p < word->start; p++) {
        if (*p != *characters && !strchr(characters, *p))
            return false;
    }
    return true;
}

/* Tells whether nothing follows on the word's line, or in the quoted string that holds it. */
static inline bool word_is_last(const struct word *word) {
    return word_is_edge(word + 1) || *word->end == '"' || line_ends_at(*word->end);
}

static inline bool gap_is_blank(const struct word *word) {
    return gap_is_within(word, " ");
}

#endif
