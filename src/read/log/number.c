#include "read/log/number.h"

#include "read/log/family.h"
#include "read/log/subject.h"

/* What may stand between a cue and its code. */
static const char OPENERS[] = " \t:=([{<>#\"'`-";

/* Codes below this are also everyday counts and flags, so they need more evidence. */
enum { SMALL = 17 };

/* Tells whether the word is a whole number, and not part of a fraction, time or quantity. */
static bool stands_alone(const struct word *word) {
    const struct word *next = word + 1;
    if (!(word->roles & ROLE_NUMBER) || gap_holds(next, "%"))
        return false;
    if (next->start == word->end + 1 && gap_is_within(next, ".:/-") &&
        g_ascii_isdigit(*next->start))
        return false;
    return !((next->roles & ROLE_UNIT) && gap_is_blank(next));
}

static bool is_zero(const struct word *word) {
    return (word->roles & ROLE_NUMBER) && word->value == 0;
}

/* A failed comparison with success, as glog prints it: "(8 vs. 0)". */
static bool is_compared(const struct word *word) {
    return (word_is(word + 1, "vs") && is_zero(word + 2)) ||
           (word_is(word - 1, "vs") && is_zero(word - 2));
}

/* Returns the first word that announces a code, "failed" in "failed with code 2", or NULL. */
static const struct word *cue_of(const struct word *number) {
    const struct word *cue = NULL;
    for (const struct word *word = number - 1; word->roles & (ROLE_CUE | ROLE_FILLER); word--) {
        if (!cue && (!gap_is_within(word + 1, OPENERS) || gap_holds(word + 1, "::")))
            return NULL;
        if (word->roles & ROLE_OTHER_CODE)
            return NULL;
        if (word->roles & ROLE_CUE)
            cue = word;
        if (word->roles & ROLE_SUBJECT)
            return cue;
    }
    return cue && !(cue[-1].roles & ROLE_OTHER_CODE) ? cue : NULL;
}

static const struct word *nearest_before(const struct word *origin, unsigned roles) {
    FOR_EACH_WORD_FROM(word, origin, -1) {
        if (word->roles & roles)
            return word;
    }
    return NULL;
}

/* A project's own function, such as deserializeCudaEngine, has codes of its own. */
static bool is_passing_mention(const struct word *subject) {
    return (subject->roles & (ROLE_VAGUE | ROLE_CUE)) == ROLE_VAGUE && !word_is(subject, "cuda");
}

static const struct word *subject_of_cue(const struct line *line, const struct word *cue,
                                         const struct word *number) {
    unsigned crossed;
    const struct word *subject = cue->roles & ROLE_SUBJECT ? cue : subject_before(cue, &crossed);
    if (subject && (number->value >= SMALL || !is_passing_mention(subject)))
        return subject;

    /* "NPP resize error: -1000". A project's own "CUDA backend error 2" may be any code. */
    subject = cue->roles & ROLE_FAILURE ? subject_nearby(cue) : NULL;
    if (subject && (!(subject->roles & ROLE_VAGUE) || number->value >= SMALL))
        return subject;
    /* "Error Code 1: Cuda Runtime" numbers a heading. */
    if (number->value < SMALL && *number->end == ':' && g_ascii_isupper(*number[1].start))
        return NULL;
    FOR_EACH_WORD_FROM(word, cue, -1) {
        if (word->roles & (ROLE_OTHER_CODE | ROLE_FOREIGN))
            break;
        if ((word->roles & ROLE_CALL) || subject_has_failed(line, word))
            return word;
    }
    return subject_after(number);
}

static bool follows_file_and_line(const struct word *word) {
    return (word[-1].roles & ROLE_NUMBER) && (word[-2].roles & ROLE_PATH);
}

/* "NCCL INFO init.cc:860 -> 5" */
static bool ends_nccl_trace(const struct word *number) {
    return gap_holds(number, "->") && follows_file_and_line(number) &&
           word_is(number - 3, "INFO") && word_is(number - 4, "NCCL");
}

/* "[803] Call to cuInit" */
static bool precedes_call(const struct word *number) {
    return strncmp(number->end, "] Call ", 7) == 0 && word_is(number + 2, "to") &&
           (number[3].roles & ROLE_CALL);
}

/* "cuMemsetD8() 1" */
static bool follows_empty_call(const struct word *number) {
    return (number[-1].roles & ROLE_CALL) && gap_holds(number, "() ") && word_is_last(number);
}

/* "Cudnn Error in execute: 8" */
static bool follows_failed_function(const struct word *number) {
    const struct word *function = number - 1;
    return !word_is_edge(function) && word_is(function - 1, "in") &&
           (function[-2].roles & ROLE_FAILURE) && (function[-3].roles & ROLE_SUBJECT) &&
           !(function->roles & (ROLE_PATH | ROLE_PLACE | ROLE_OTHER_CODE | ROLE_GPU));
}

/* A failure, a colon and a number. */
static const struct word *subject_before_colon(const struct line *line, const struct word *number) {
    if (follows_failed_function(number))
        return number - 4;

    /* "cuFFT error at main.cu:120: 5" */
    if (follows_file_and_line(number) && gap_holds(number, ": ") && word_is_last(number)) {
        unsigned crossed;
        const struct word *subject = subject_before(number, &crossed);
        return crossed & ROLE_FAILURE ? subject : NULL;
    }

    /* "failed call to cuInit: 100", "failed to make cuFFT batched plan:5" */
    const struct word *subject = number - 1;
    if (word_is(subject, "plan") || word_is(subject, "handle") || word_is(subject, "context"))
        subject = subject_nearby(subject);
    bool failed = subject && !(subject->roles & ROLE_FAILURE) && subject_has_failed(line, subject);
    return failed ? subject : NULL;
}

/* Forms that have no cue. */
static const struct word *subject_of_idiom(const struct line *line, const struct word *number) {
    if (is_compared(number))
        return nearest_before(number, ROLE_SUBJECT);
    if (ends_nccl_trace(number))
        return number - 4;
    if (precedes_call(number))
        return number + 3;
    if (!(line->roles & ROLE_FAILURE))
        return NULL;
    if (follows_empty_call(number))
        return number - 1;
    return gap_holds(number, ":") ? subject_before_colon(line, number) : NULL;
}

/* Programs say that such a function "returned" what it stored. */
static bool is_query(const struct word *call) {
    static const char *const parts[] = {"Get", "Count", "amax", "amin"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (g_strstr_len(call->start, call->end - call->start, parts[i]))
            return true;
    }
    return false;
}

/* Without a word of failure, "returned 2" may as well be a count of devices. */
static bool is_harmless(const struct line *line, const struct word *subject,
                        const struct word *number) {
    if (line->roles & ROLE_FAILURE)
        return false;
    const struct word *next = number + 1;
    if (!word_is_edge(next) && gap_is_blank(next) && !(next->roles & ROLE_PLACE))
        return true;
    bool said_to_be_code = word_is(number - 2, "return");
    return number->value < SMALL &&
           (!(subject->roles & ROLE_CALL) || (is_query(subject) && !said_to_be_code));
}

static bool is_http_status(int value) {
    static const int values[] = {200, 400, 401, 403, 404, 408, 409,
                                 413, 422, 429, 500, 502, 503, 504};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        if (values[i] == value)
            return true;
    }
    return false;
}

/* A server wraps the words "CUDA error" in a reply that has a code of its own, in another field:
 *     {"message":"CUDA error","code":500}
 *     CUDA error (status code: 500) */
static bool is_code_of_reply(const struct word *subject, const struct word *number) {
    if (subject->roles & ROLE_CALL)
        return false;
    bool http = is_http_status(number->value);
    for (const struct word *word = subject + 1; word < number; word++) {
        bool ends_string = *word[-1].end == '"' || *word[-1].end == '\'';
        if (ends_string && (http || (subject->roles & ROLE_VAGUE)) && !gap_holds(word, ":"))
            return true;
        if (http && (gap_holds(word, ",") || (word->roles & ROLE_OTHER_CODE) ||
                     g_ascii_strncasecmp(word->start, "status", strlen("status")) == 0))
            return true;
    }
    return false;
}

/* The samples' macro says "CUDA error" for every library, and then quotes the call. */
static cure_library library_of(const struct line *line, const struct word *subject,
                               const struct word *number) {
    if (subject->roles & ROLE_VAGUE) {
        FOR_EACH_WORD_FROM(word, number, 1) {
            if (word->roles & ROLE_CALL)
                return word->library;
        }
    }
    return subject_library(line, subject, CURE_RUNTIME);
}

/* A value that today's numbering lacks, or under which nobody meets it, is of the earlier one. */
static const cure_status *find_in_any_era(cure_library library, int value) {
    const cure_status *today = cure_status_find(library, value);
    const cure_status *earlier = cure_status_find(family_earlier(library), value);
    return !today || (earlier && family_is_met(earlier) && !family_is_met(today)) ? earlier : today;
}

const cure_status *number_status(const struct line *line, const struct word *word) {
    if (!(line->roles & ROLE_SUBJECT) || !stands_alone(word))
        return NULL;
    const struct word *cue = cue_of(word);
    const struct word *subject = cue ? subject_of_cue(line, cue, word) : NULL;
    if (subject && (is_harmless(line, subject, word) || is_code_of_reply(subject, word)))
        return NULL;
    if (!subject)
        subject = subject_of_idiom(line, word);
    return subject ? find_in_any_era(library_of(line, subject, word), word->value) : NULL;
}

const struct word *number_of_xid(const struct line *line) {
    if (!(line->roles & ROLE_XID))
        return NULL;
    FOR_EACH_WORD(word, line) {
        if (!(word->roles & ROLE_XID))
            continue;
        const struct word *next = word + 1;
        bool addressed = gap_holds(next, "(") && !word_is_edge(next) && gap_holds(next + 1, ":");
        while (addressed && !word_is_edge(next) && !gap_holds(next, ")"))
            next++;
        while (next->roles & (ROLE_CUE | ROLE_FILLER | ROLE_LINK))
            next++;
        if (stands_alone(next) && (addressed || (*word->start == 'X' && (line->roles & ROLE_GPU))))
            return next;
    }
    return NULL;
}

bool number_is_code(const struct word *word) {
    return stands_alone(word) && (cue_of(word) || is_compared(word));
}

static bool has_value(const struct word *word, int value) {
    return stands_alone(word) && word->value == value;
}

bool number_is_beside(const struct span *span, int value) {
    const struct word *before = span->first - 1, *after = span->last + 1;
    while (after->roles & ROLE_CUE)
        after++;
    return has_value(after, value) ||
           (has_value(before, value) &&
            !(before[-1].roles & (ROLE_PATH | ROLE_PLACE | ROLE_OTHER_CODE | ROLE_NUMBER)));
}

bool number_is_given(const struct line *line, const struct span *span, int value) {
    FOR_EACH_WORD_NEAR(word, line, span->first) {
        if (word->value == value && number_is_code(word))
            return true;
    }
    return number_is_beside(span, value);
}
