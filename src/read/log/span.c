#include "read/log/span.h"

#include <string.h>

size_t span_size(const struct span *span) {
    return (size_t)(span->match.end - span->match.start);
}

bool span_is_verbatim(const struct span *span, const struct meaning *meaning) {
    return strncmp(span->match.start, meaning->spelling, span_size(span)) == 0;
}

/* Other output has run into the last of its several words: "out of memoryEpoch 3". */
static bool is_glued(const struct span *span) {
    return span->first != span->last && span->match.end < span->last->end &&
           *span->match.end != '_';
}

bool span_is_whole_words(const struct span *span) {
    return span->match.start == span->first->start &&
           (span->match.end == span->last->end || is_glued(span));
}

bool span_has_several_parts(const struct span *span) {
    for (const char *p = span->match.start + 1; p < span->match.end; p++) {
        if (lexicon_is_word_edge(p))
            return true;
    }
    return false;
}

bool span_is_denial(const struct span *span) {
    return word_is(span->first, "not");
}

/* CUDA_ERROR_UNKNOWN and cudaErrorUnknown have the same letters, so underscores must agree. A short
 * name must be exact, since nppError and NCCL_TIMEOUT are variables. */
bool span_is_name(const struct span *span, const struct meaning *meaning) {
    enum { SHORTEST_INEXACT = 16 };
    const char *start = span->match.start;
    const char *end = span->match.end;
    bool glued = g_ascii_isupper(end[-1]) && g_ascii_isupper(end[0]) && g_ascii_islower(end[1]);
    if (span->first != span->last || (end != span->last->end && !glued) ||
        memchr(span->first->start, '_', (size_t)(start - span->first->start)))
        return false;
    bool same_style = !memchr(start, '_', span_size(span)) == !strchr(meaning->spelling, '_');
    return same_style && (span_is_verbatim(span, meaning) || span_size(span) >= SHORTEST_INEXACT);
}

bool span_is_respelt_name(const struct span *span) {
    const struct word *word = span->first;
    const char *stem = span->match.start;
    if (word != span->last || span->match.end != word->end || stem == word->start)
        return false;
    const char *prefix_end = stem - (stem[-1] == '_');
    if (text_ends_with(word->start, prefix_end, "error"))
        return prefix_end - word->start <= (ptrdiff_t)strlen("cusparse_error") &&
               g_ascii_strncasecmp(word->start, "test", 4) != 0;
    return (word->roles & ROLE_CALL) && word->library >= CURE_CUBLAS &&
           word->library <= CURE_CURAND && stem - word->start <= (ptrdiff_t)strlen("cusparse");
}

bool span_is_set_off(const struct span *span) {
    const struct word *before = span->first - 1, *after = span->last + 1;
    /* A member is a status in CudaError.InvalidValue, but a test in Allocator.OutOfMemory. */
    if (before->end + 1 == span->first->start && *before->end == '.' && span->first == span->last &&
        !(before->roles & ROLE_CUE))
        return false;
    unsigned openers = ROLE_FAILURE | ROLE_CUE | ROLE_SUBJECT | ROLE_NUMBER | ROLE_PATH |
                       (span_is_denial(span) ? 0 : ROLE_FILLER);
    bool opens = word_is_edge(before) || !gap_is_blank(span->first) || (before->roles & openers) ||
                 g_ascii_isdigit(*before->start);
    /* Where lines were joined, a capital starts the next. */
    bool closes = word_is_edge(after) || is_glued(span) || !gap_is_blank(after) ||
                  (g_ascii_islower(*span->last->start) && g_ascii_isupper(*after->start)) ||
                  (after->roles & (ROLE_PLACE | ROLE_PATH | ROLE_NUMBER | ROLE_CALL));
    return span_is_whole_words(span) && opens && closes;
}
