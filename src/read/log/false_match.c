#include "read/log/false_match.h"

static bool is_comparison(const struct word *word) {
    return gap_is_within(word, " ()=!") && (gap_holds(word, "==") || gap_holds(word, "!=")) &&
           !gap_holds(word, "===");
}

static bool is_other_than_success(const struct word *word) {
    return !word_is_edge(word) && !text_ends_with(word->start, word->end, "success");
}

static bool is_qualified(const struct word *word) {
    return !word_is_edge(word - 1) && gap_is_within(word, ".:") &&
           (gap_holds(word, ".") || gap_holds(word, "::"));
}

/* What is compared with success is the status that was returned, as a failed test prints it. */
static bool is_operand(const struct span *span) {
    const struct word *first = span->first, *after = span->last + 1;
    while (is_qualified(first))
        first--;
    return (is_comparison(first) && is_other_than_success(first - 1)) ||
           (is_comparison(after) && is_other_than_success(after));
}

/* A compiler quotes the name that it does not know. */
static bool is_unknown_name(const struct line *line, const struct span *span) {
    return (line->roles & ROLE_UNDECLARED) && span->first == span->last &&
           !gap_is_within(span->last + 1, " .,:;()");
}

static bool is_denied(const struct span *span) {
    const struct word *before = span->first - 1;
    return gap_is_blank(span->first) &&
           (word_is(before, "no") || word_is(before, "without") || word_is(before, "if"));
}

static bool is_indented(const struct word *word) {
    return word_is_edge(word - 1) || gap_holds(word, "  ") || gap_holds(word, "\t");
}

/* "NAME = 2," in an enumeration, or "cudaError_t status = NAME;" */
static bool is_definition(const struct span *span) {
    const struct word *name = span->first, *next = name + 1;
    if (name != span->last)
        return false;
    if (gap_holds(next, " = "))
        return (next->roles & ROLE_NUMBER) && *next->end == ',';
    return gap_holds(name, " = ") && *name->end == ';' && !word_is_edge(name - 1) &&
           (is_indented(name - 1) || is_indented(name - 2));
}

static bool starts_comment(const struct word *word) {
    return (gap_holds(word, "// ") && !gap_holds(word, "://")) || gap_holds(word, "/* ") ||
           gap_holds(word, "  # ");
}

/* A traceback or a compiler quotes a statement indented, after any prefix. */
static bool starts_statement(const struct word *word) {
    return (word->roles & (ROLE_SOURCE | ROLE_CUE)) == ROLE_SOURCE &&
           g_ascii_islower(*word->start) &&
           (is_indented(word) || gap_holds(word, "#") || gap_holds(word, "|"));
}

bool is_false_match(const struct line *line, const struct span *span) {
    if (is_operand(span) || is_unknown_name(line, span) || is_denied(span) || is_definition(span) ||
        starts_comment(span->first))
        return true;
    bool same_sentence = true;
    FOR_EACH_WORD_FROM(word, span->first, -1) {
        same_sentence &= !gap_holds(word + 1, ". ") && !gap_holds(word + 1, ": ");
        if (starts_statement(word) || starts_comment(word) ||
            (same_sentence && (word->roles & ROLE_ADVICE)))
            return true;
    }
    return false;
}
