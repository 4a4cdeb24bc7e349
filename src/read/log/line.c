#include "read/log/line.h"

#include <stdint.h>
#include <string.h>

static bool is_identifier(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

static const char *skip_identifier(const char *p, const char *end) {
    while (p < end && is_identifier(*p))
        p++;
    return p;
}

/* Returns the end of the identifiers that dots, dashes and slashes join to the one at `p`. */
static const char *skip_compound(const char *p, const char *end) {
    const char *last = p;
    for (; p < end; p++) {
        if (is_identifier(*p))
            last = p + 1;
        else if (*p != '.' && *p != '-' && *p != '/' && *p != '\\' && *p != '+')
            break;
    }
    return last;
}

/* Returns ROLE_PATH, perhaps with ROLE_DEVICE_CODE, if the compound names a file, or else 0. */
static unsigned path_roles(const struct line *self, const char *start, const char *end) {
    static const char *const extensions[] = {"c",  "cc", "cpp", "cxx", "h",   "hpp", "py", "go",
                                             "rs", "jl", "so",  "dll", "log", "txt", "sh", "java"};
    size_t size = (size_t)(end - start);
    const char *dot = memrchr(start, '.', size);
    if (dot && g_ascii_isalpha(dot[1])) {
        const struct word extension = {.start = dot + 1, .end = end};
        if (word_is(&extension, "cu") || word_is(&extension, "cuh"))
            return ROLE_PATH | ROLE_DEVICE_CODE;
        for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
            if (word_is(&extension, extensions[i]))
                return ROLE_PATH;
        }
    }
    /* One slash may be prose, as in "Driver/library". */
    size_t slashes = start > self->start && (start[-1] == '/' || start[-1] == '\\') ? 2 : 0;
    for (const char *p = start; p < end; p++)
        slashes += *p == '/' || *p == '\\';
    bool is_library = dot && g_ascii_isalpha(*start) && memmem(start, size, ".so.", 4);
    return slashes >= 2 || is_library ? ROLE_PATH : 0;
}

/* Statuses are 32 bits, and a negative one may be printed without its sign. */
static void read_number(const struct line *self, struct word *word) {
    bool hex = word->end - word->start > 2 && word->start[0] == '0' && word->start[1] == 'x';
    int base = hex ? 16 : 10;
    int64_t value = 0;
    for (const char *p = word->start + (hex ? 2 : 0); p < word->end; p++) {
        int digit = g_ascii_isdigit(*p) ? *p - '0' : g_ascii_xdigit_value(*p);
        value = value * base + digit;
        if (digit < 0 || digit >= base || value > UINT32_MAX)
            return;
    }
    const char *p = word->start;
    bool negative = p - self->start >= 2 && p[-1] == '-' && !is_identifier(p[-2]) && p[-2] != '-';
    word->value = (int32_t)(uint32_t)(negative ? -value : value);
    word->roles = ROLE_NUMBER;
}

/* Returns the end of a word. Other output may have run into a number: "error 700Epoch 3". */
static const char *skip_word(const char *p, const char *end) {
    const char *digits_end = p;
    while (digits_end < end && g_ascii_isdigit(*digits_end))
        digits_end++;
    const char *word_end = skip_identifier(digits_end, end);
    bool glued = digits_end > p && word_end - digits_end > 3 && g_ascii_isupper(digits_end[0]) &&
                 g_ascii_islower(digits_end[1]) && g_ascii_islower(digits_end[2]);
    return glued ? digits_end : word_end;
}

static void cut_into_words(struct line *self) {
    struct word *word = self->words;
    *word = (struct word){.start = self->start, .end = self->start};
    const char *compound_end = self->start;
    for (const char *p = self->start; p < self->end;) {
        if (!is_identifier(*p)) {
            p++;
            continue;
        }
        *++word = (struct word){.start = p, .end = skip_word(p, self->end)};
        if (p >= compound_end) {
            compound_end = skip_compound(word->end, self->end);
            if (compound_end > word->end || (p > self->start && p[-1] == '/'))
                word->roles = path_roles(self, p, compound_end);
        }
        if (word->roles & ROLE_PATH)
            word->end = compound_end;
        else if (g_ascii_isdigit(*p))
            read_number(self, word);
        p = word->end;
    }
    self->word_count = (size_t)(word - self->words);
    word[1] = (struct word){.start = self->end, .end = self->end};
}

/* Tells whether a library's name goes on as a function's does: cudaMalloc, but not cudaError. */
static bool is_call(const struct word *word, const struct match *match) {
    return match->start == word->start && g_ascii_islower(*word->start) && match->end < word->end &&
           g_ascii_isupper(*match->end) && g_ascii_strncasecmp(match->end, "err", 3) != 0;
}

static void name_subject(struct word *word, const struct match *match) {
    const struct term *term = match->phrase->term;
    if ((term->roles & ROLE_CALL) && match->start != word->start)
        return;
    if ((term->roles & ROLE_VAGUE) && (word->roles & (ROLE_SUBJECT | ROLE_VAGUE)) == ROLE_SUBJECT)
        return;
    word->library = term->library;
    word->roles = (word->roles & ~ROLE_VAGUE) | term->roles;
    if (is_call(word, match))
        word->roles = (word->roles & ~ROLE_VAGUE) | ROLE_CALL;
}

/* Any piece of an identifier may tell of failure, as in NVMLError_NotFound, but only the last is a
 * cue: cublasStatus_t has one, and nccl_error_count has none. */
static unsigned roles_of_piece(const struct word *word, const struct match *match) {
    bool is_last = match->end == word->end || (word->end - match->end == 2 && word->end[-1] == 't');
    return match->phrase->term->roles & (ROLE_FAILURE | ROLE_FOREIGN | (is_last ? ROLE_CUE : 0));
}

/* A term of several words gives its roles to each of them. */
static void apply_term(struct word *first, struct word *last, const struct match *match) {
    const struct term *term = match->phrase->term;
    bool whole = match->start == first->start && match->end == last->end;
    if (first != last && match->start != first->start)
        return;
    for (struct word *word = first; word <= last; word++) {
        if (term->roles & ROLE_SUBJECT)
            name_subject(word, match);
        else if (whole)
            word->roles |= term->roles;
        else if (first == last)
            word->roles |= roles_of_piece(word, match);
    }
}

/* Some rules start from an everyday word, whose repeats must not crowd out a message after them. */
static bool has_room_for(const struct line *self, const struct phrase *phrase) {
    if (self->span_count < LINE_MOST_PHRASES / 2 || phrase->meanings)
        return self->span_count < LINE_MOST_PHRASES;
    for (size_t i = 0; i < self->span_count; i++) {
        if (self->spans[i].match.phrase == phrase)
            return false;
    }
    return self->span_count < LINE_MOST_PHRASES;
}

static void look_up(struct line *self, const struct lexicon *lexicon, struct word *word,
                    const char *piece) {
    struct match matches[LEXICON_MOST_MATCHES];
    size_t count = lexicon_match(lexicon, piece, self->end, matches);
    struct word *last = word;
    for (const struct match *match = matches; match < matches + count; match++) {
        while (last->end < match->end)
            last++;
        if (match->phrase->term && !(last->roles & ROLE_PATH))
            apply_term(word, last, match);
        if ((match->phrase->meanings || match->phrase->rules) && has_room_for(self, match->phrase))
            self->spans[self->span_count++] = (struct span){*match, word, last};
    }
}

/* In cuda:0, device='cuda' and NCCL_DEBUG=1 the library's name is data, and not who is speaking. */
static bool is_setting(const struct word *word) {
    if ((word->roles & (ROLE_SUBJECT | ROLE_CUE | ROLE_CALL)) != ROLE_SUBJECT)
        return false;
    bool has_number = (word[1].roles & ROLE_NUMBER) && *word->end == ':';
    if (memchr(word->start, '_', (size_t)(word->end - word->start)))
        return has_number || *word->end == '=';
    return word_is(word, "cuda") && g_ascii_islower(*word->start) &&
           ((has_number && word[1].start == word->end + 1) || *word->end == '\'' ||
            *word->end == '=' || (word_is(word - 1, "device") && gap_holds(word, "=")));
}

/* Hosts, pods and containers are named after CUDA too: "cuda-worker-1 |", "cuda01", "me@cuda". */
static bool is_label(const struct word *word) {
    if ((word->roles & (ROLE_SUBJECT | ROLE_CUE | ROLE_CALL)) != ROLE_SUBJECT ||
        g_ascii_isupper(*word->start))
        return false;
    const struct word *before = word - 1, *after = word + 1;
    bool joined_before = before->end + 1 == word->start && strchr("-@", *before->end);
    bool joined_after = word->end + 1 == after->start && strchr("-@", *word->end);
    unsigned telling = ROLE_SUBJECT | ROLE_FAILURE | ROLE_CUE | ROLE_LINK;
    return (joined_before && !(before->roles & telling)) ||
           (joined_after && !(after->roles & telling)) || g_ascii_isdigit(word->end[-1]) ||
           (word_is_edge(before) && gap_holds(after, " | "));
}

/* cuDNN's front end, CUDNN_FE, has numbers of its own. */
static bool is_front_end(const struct word *word) {
    return (word->roles & ROLE_SUBJECT) && text_ends_with(word->start, word->end, "_fe");
}

/* "CUDA driver is a stub library" is the runtime's message too, so its words name neither API. */
static void mask_messages(struct line *self) {
    for (const struct span *span = self->spans; span < self->spans + self->span_count; span++) {
        const struct meaning *meaning = span->match.phrase->meanings;
        if (!meaning || meaning->kind != MEANING_DISTINCTIVE)
            continue;
        for (ptrdiff_t i = span->first - self->words; i <= span->last - self->words; i++) {
            if ((self->words[i].roles & ROLE_SUBJECT) && self->words[i].library <= CURE_RUNTIME)
                self->words[i].roles |= ROLE_VAGUE;
        }
    }
}

/* Junk, or another process's output, may run into "CUDA" with no seam. */
static bool starts_piece(const struct word *word, const char *p) {
    if (p == word->start || p[-1] == '_' || lexicon_is_word_edge(p))
        return g_ascii_isalpha(*p);
    return word->end - p >= 4 && (memcmp(p, "cudaE", 5) == 0 || memcmp(p, "CUDA", 4) == 0);
}

void line_parse(struct line *self, const struct lexicon *lexicon, const char *start,
                const char *end) {
    g_assert(end - start <= LINE_LONGEST);
    self->start = start;
    self->end = end;
    self->roles = 0;
    self->span_count = 0;
    cut_into_words(self);

    for (struct word *word = self->words + 1; !word_is_edge(word); word++) {
        const char *stop = word->roles & (ROLE_PATH | ROLE_NUMBER) ? word->start : word->end;
        for (const char *p = word->start; p < stop; p++) {
            if (starts_piece(word, p))
                look_up(self, lexicon, word, p);
        }
    }
    for (struct word *word = self->words + 1; !word_is_edge(word); word++) {
        if (is_setting(word) || is_label(word) || is_front_end(word))
            word->roles &= ~(ROLE_SUBJECT | ROLE_VAGUE);
        self->roles |= word->roles;
    }
    mask_messages(self);
}
