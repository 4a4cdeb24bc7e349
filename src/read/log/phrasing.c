#include "read/log/phrasing.h"

#include <string.h>

#include "read/log/family.h"
#include "read/log/number.h"
#include "read/log/span.h"
#include "read/log/subject.h"

/* How closely a subject is tied to a phrase. */
enum tie {
    TIE_CLAUSE, /* "cuInit failed: PHRASE" */
    TIE_FAILED, /* "CUDA error" and then anything */
    TIE_LINE,   /* merely on the same line */
};

/* strerror() has these too, with a capital; and Go prints them without. */
static bool is_errno_text(const struct meaning *meaning) {
    return g_ascii_strcasecmp(meaning->spelling, "invalid argument") == 0 ||
           g_str_has_prefix(meaning->spelling, "operation not ");
}

static bool clause_reports(const struct line *line, const struct span *span,
                           const struct meaning *meaning, const struct word *subject,
                           unsigned crossed) {
    bool message = meaning->kind != MEANING_STEM;
    if (crossed & ROLE_FAILURE)
        return true;
    if (is_errno_text(meaning) && !span_is_verbatim(span, meaning))
        return false;
    if (subject->roles & ROLE_CALL)
        return message || (line->roles & ROLE_FAILURE) || (crossed & ROLE_CUE);

    bool adjoins = subject + 1 == span->first && gap_is_blank(span->first);
    if (!(line->roles & ROLE_FAILURE))
        return message && !adjoins && span_is_verbatim(span, meaning);

    /* "cuSolver internal error" is a status; "cuDNN not found" and "CUDA launch failed" not. */
    if (adjoins && (span_is_denial(span) || span->first == span->last))
        return false;
    bool is_identifier = span->first == span->last && span_has_several_parts(span);
    return message || is_identifier || !(subject->roles & ROLE_VAGUE);
}

static bool fits(const struct span *span, const struct meaning *meaning, enum tie tie) {
    if (meaning->kind == MEANING_NAME)
        return false;
    if (meaning->kind == MEANING_STEM && span_is_whole_words(span) &&
        (span->first->roles & ROLE_VAGUE))
        return false; /* "kernel launch failed" says what failed, and not how */
    if (tie == TIE_CLAUSE)
        return true;
    if (tie == TIE_LINE)
        return meaning->kind != MEANING_STEM && span_is_verbatim(span, meaning) &&
               !is_errno_text(meaning);
    if (is_errno_text(meaning))
        return span_is_verbatim(span, meaning) &&
               (span->first[-1].roles & (ROLE_PATH | ROLE_DEVICE_CODE)) != ROLE_PATH;
    return span_is_respelt_name(span) || span_has_several_parts(span);
}

/* Of the meanings in the library's family, the best has its number on the line, or else is of that
 * very library, or else of today's numbering, and then is of the surest kind. */
static const struct meaning *choose(const struct line *line, const struct span *span,
                                    cure_library library, enum tie tie) {
    const struct meaning *best = NULL;
    int best_score = 0;
    for (const struct meaning *meaning = span->match.phrase->meanings; meaning;
         meaning = meaning->next) {
        const cure_status *status = meaning->status;
        if (family_of(status->library) != family_of(library) || !fits(span, meaning, tie))
            continue;
        bool current = status->library == family_of(library) || status->library == CURE_DRIVER;
        bool numbered = current && number_is_given(line, span, status->value);
        bool own = status->library == library;
        int score = numbered << 4 | own << 3 | current << 2 | (int)(MEANING_STEM - meaning->kind);
        if (!best || score > best_score) {
            best = meaning;
            best_score = score;
        }
    }
    return best;
}

/* Those who print a name's own words, and not the vendor's message, mostly wrap the driver. */
static const struct meaning *choose_for(const struct line *line, const struct span *span,
                                        const struct word *subject, enum tie tie) {
    const struct meaning *meaning =
        choose(line, span, subject_library(line, subject, CURE_RUNTIME), tie);
    if (meaning && (meaning->kind == MEANING_STEM || !span_is_verbatim(span, meaning)))
        meaning = choose(line, span, subject_library(line, subject, CURE_DRIVER), tie);
    return meaning;
}

static const struct meaning *meaning_in_clause(const struct line *line, const struct span *span) {
    unsigned crossed = span->first->roles;
    const struct word *subject = span->first;
    if (span_is_whole_words(span) || !(subject->roles & ROLE_SUBJECT))
        subject = subject_before(span->first, &crossed);
    const struct meaning *meaning = subject ? choose_for(line, span, subject, TIE_CLAUSE) : NULL;

    /* "CUDA error: invalid value when calling cusparseSpMM" */
    const struct word *call =
        subject && (subject->roles & ROLE_VAGUE) ? subject_after(span->last) : NULL;
    const struct meaning *of_call = call ? choose_for(line, span, call, TIE_CLAUSE) : NULL;
    if (of_call)
        meaning = of_call;
    if (meaning &&
        (subject == span->first || clause_reports(line, span, meaning, subject, crossed)))
        return meaning;

    /* "Illegal address in CUDA queue", but not "not supported on CUDA". */
    subject = word_is(span->last + 1, "in") ? subject_after(span->last) : NULL;
    meaning = subject ? choose_for(line, span, subject, TIE_FAILED) : NULL;
    return span_is_denial(span) || (line->roles & ROLE_FOREIGN) ? NULL : meaning;
}

/* Tries the subjects before the phrase, the nearest first, and then those after it. */
static const struct meaning *meaning_on_line(const struct line *line, const struct span *span,
                                             enum tie tie) {
    enum { MOST_SUBJECTS = 6 };
    for (int step = -1; step <= 1; step += 2) {
        int subjects = 0;
        FOR_EACH_WORD_FROM(word, step < 0 ? span->first : span->last, step) {
            if (!(word->roles & ROLE_SUBJECT))
                continue;
            if (++subjects > MOST_SUBJECTS)
                break;
            const struct meaning *meaning = NULL;
            if (tie == TIE_LINE || subject_has_failed(line, word))
                meaning = choose_for(line, span, word, tie);
            if (meaning &&
                (step < 0 || meaning->kind != MEANING_STEM || span_is_respelt_name(span)))
                return meaning;
        }
    }
    return NULL;
}

/* nvidia-smi names only the GPU, and ends the line with NVML's message. */
static bool is_from_smi(const struct line *line, const struct span *span,
                        const struct meaning *meaning) {
    return (line->roles & ROLE_GPU) && meaning->status->library == CURE_NVML &&
           word_is_last(span->last) && span->first != span->last && !is_errno_text(meaning);
}

/* "Error MESSAGE at line 380 in file" is the check that many a CUDA program has copied. */
static bool is_from_check(const struct span *span) {
    const struct word *after = span->last + 1;
    return word_is(span->first - 1, "error") && gap_is_blank(span->first) && word_is(after, "at") &&
           word_is(after + 1, "line") && (after[2].roles & ROLE_NUMBER) &&
           word_is(after + 3, "in") && word_is(after + 4, "file");
}

/* Others tell of a misaligned address too, but go on to say which. */
static bool is_bare_fault(const struct span *span, const struct meaning *meaning) {
    return meaning->status->sticky && meaning->status->library == CURE_RUNTIME &&
           gap_holds(span->first, ":") && word_is_last(span->last);
}

/* A check in a .cu file is CUDA's. Some say "CUDA error" before any library's message. */
static const struct meaning *meaning_of_last_resort(const struct line *line,
                                                    const struct span *span) {
    enum { LONG_MESSAGE = 24 };
    for (const struct meaning *meaning = span->match.phrase->meanings; meaning;
         meaning = meaning->next) {
        if (meaning->kind != MEANING_MESSAGE || !span_is_verbatim(span, meaning))
            continue;
        if (meaning->status->library == CURE_RUNTIME &&
            ((line->roles & ROLE_DEVICE_CODE) || is_from_check(span)))
            return meaning;
        if (is_from_smi(line, span, meaning) || is_bare_fault(span, meaning))
            return meaning;
        if ((line->roles & ROLE_VAGUE) && span_size(span) >= LONG_MESSAGE &&
            !is_errno_text(meaning))
            return meaning;
    }
    return NULL;
}

/* managedCuda names no library: "ErrorInvalidValue: This indicates that..." */
static const struct meaning *meaning_of_bare_error(const struct line *line,
                                                   const struct span *span) {
    const struct word *next = span->last + 1;
    bool explained = word_is(next, "This") || word_is(next, "While") ||
                     (word_is(next, "The") && word_is(next + 1, "API"));
    bool bare = span->match.start - span->first->start == strlen("Error");
    return bare && explained ? choose(line, span, CURE_DRIVER, TIE_CLAUSE) : NULL;
}

/* A message beside its own number needs no subject: "status = 2(out of memory)". */
static const struct meaning *meaning_by_number(const struct line *line, const struct span *span) {
    for (const struct meaning *meaning = span->match.phrase->meanings; meaning;
         meaning = meaning->next) {
        cure_library library = meaning->status->library;
        if (meaning->kind != MEANING_MESSAGE || library == CURE_DRIVER ||
            family_of(library) != CURE_RUNTIME || !span_is_verbatim(span, meaning))
            continue;
        int value = meaning->status->value;
        if ((line->roles & ROLE_CUE) &&
            (is_errno_text(meaning) ? number_is_beside(span, value)
                                    : number_is_given(line, span, value)))
            return meaning;
    }
    return NULL;
}

/* The vendor's very message, as the last words after a failure, needs nothing to set it off. */
static const struct meaning *meaning_at_end(const struct line *line, const struct span *span) {
    if (!span_is_whole_words(span) || !word_is_last(span->last) || (line->roles & ROLE_FOREIGN))
        return NULL;
    const struct meaning *meaning = meaning_on_line(line, span, TIE_FAILED);
    return meaning && meaning->kind == MEANING_MESSAGE && span_is_verbatim(span, meaning) ? meaning
                                                                                          : NULL;
}

static const struct meaning *meaning_from_context(const struct line *line,
                                                  const struct span *span) {
    bool respelt = span_is_respelt_name(span);
    if (!respelt && !span_is_set_off(span))
        return meaning_at_end(line, span);
    const struct meaning *meaning = meaning_in_clause(line, span);
    if (meaning || (line->roles & ROLE_FOREIGN))
        return meaning;
    if (!(line->roles & ROLE_FAILURE))
        return meaning_by_number(line, span);

    meaning = meaning_on_line(line, span, TIE_FAILED);
    if (!meaning)
        meaning = meaning_by_number(line, span);
    if (!meaning)
        meaning = meaning_on_line(line, span, TIE_LINE);
    if (!meaning)
        meaning = respelt ? meaning_of_bare_error(line, span) : meaning_of_last_resort(line, span);
    return meaning;
}

static const struct meaning *meaning_alone(const struct line *line, const struct span *span,
                                           const struct meaning *distinctive) {
    unsigned crossed;
    const struct word *subject = subject_before(span->first, &crossed);
    if ((line->roles & ROLE_FOREIGN) && !subject)
        return NULL;

    /* Three words may be the start of someone else's sentence: "invalid device context handle". */
    const struct word *next = span->last + 1;
    bool goes_on = gap_is_blank(next) && !(next->roles & ~ROLE_LINK) && !word_is_edge(next) &&
                   g_ascii_islower(*next->start);
    if (span->last - span->first < 3 && goes_on && !(line->roles & ROLE_SUBJECT))
        return NULL;

    cure_library library = distinctive->status->library;
    if (family_of(library) == CURE_RUNTIME) {
        bool tells = subject && family_of(subject->library) == CURE_RUNTIME;
        library = tells ? subject_library(line, subject, CURE_RUNTIME)
                        : subject_api_near(line, span->first, CURE_RUNTIME);
    }
    return choose(line, span, library, TIE_CLAUSE);
}

static const struct meaning *meaning_of(const struct line *line, const struct span *span) {
    const struct meaning *meanings = span->match.phrase->meanings;
    if (meanings && meanings->status->outcome == CURE_OUTCOME_SUCCESS)
        return meanings; /* whose success it is does not matter */

    const struct meaning *alias = NULL; /* cuDNN 9 keeps names of cuDNN 8's as aliases */
    for (const struct meaning *meaning = meanings; meaning; meaning = meaning->next) {
        if (meaning->kind == MEANING_NAME && span_is_name(span, meaning)) {
            if (meaning->spelling == meaning->status->name)
                return meaning;
            alias = meaning;
        }
        if (meaning->kind == MEANING_DISTINCTIVE && span->first != span->last)
            return meaning_alone(line, span, meaning);
    }
    return alias || !meanings ? alias : meaning_from_context(line, span);
}

struct reading phrasing_read(const struct line *line, const struct span *span) {
    const struct meaning *meaning = meaning_of(line, span);
    if (!meaning)
        return (struct reading){.span = span};
    return (struct reading){span, meaning->status,
                            span_is_respelt_name(span) ? MEANING_NAME : meaning->kind};
}
