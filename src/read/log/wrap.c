#include "read/log/wrap.h"

#include <string.h>

enum {
    WIDEST = 600,        /* bytes; no one wraps at more */
    NEIGHBOURS = 3,      /* lines on each side that tell the width */
    LONGEST_PHRASE = 96, /* bytes on each side of a break */
    SHORTEST_PREFIX = 4,
    SHORTEST_WORD = 3,
};

static const char FRAME[] = "\xe2\x94\x82"; /* the side of a box that Rich draws */

struct row wrap_row_before(const struct piece *piece, struct row row) {
    const char *end = row.start;
    if (end == piece->before || *--end != '\n')
        return (struct row){0};
    end -= end > piece->before && end[-1] == '\r';
    const char *start = line_start(end, piece->before);
    return start < end ? (struct row){start, end} : (struct row){0};
}

struct row wrap_row_after(const struct piece *piece, struct row row) {
    const char *start = row.end;
    start += start < piece->after && *start == '\r';
    if (start == piece->after || *start++ != '\n')
        return (struct row){0};
    const char *end = line_end(start, piece->after);
    return start < end ? (struct row){start, end} : (struct row){0};
}

static bool are_alike(char a, char b) {
    return a == b || (g_ascii_isdigit(a) && g_ascii_isdigit(b));
}

const char *wrap_skip_prefix(struct row row, struct row next) {
    const char *prefix_end = next.start;
    for (const char *p = row.start, *q = next.start;
         p < row.end && q < next.end && are_alike(*p, *q); p++, q++) {
        if (*q == ' ' || *q == ':' || *q == ']' || *q == '"')
            prefix_end = q + 1;
    }
    return prefix_end;
}

static bool start_alike(const char *a, const char *b) {
    for (int i = 0; i < SHORTEST_PREFIX; i++) {
        if (!are_alike(a[i], b[i]) || line_ends_at(a[i]))
            return false;
    }
    return memcmp(a, "    ", SHORTEST_PREFIX) != 0 && memcmp(a, FRAME, strlen(FRAME)) != 0;
}

bool wrap_is_between_records(const struct piece *piece) {
    const char *own = memrchr(piece->before, '\n', (size_t)(piece->start - piece->before));
    if (!own)
        return false;
    const char *previous = memrchr(piece->before, '\n', (size_t)(own - piece->before));
    const char *next = memchr(piece->end, '\n', (size_t)(piece->after - piece->end));
    return previous && next && start_alike(own + 1, previous + 1) && start_alike(own + 1, next + 1);
}

bool wrap_is_json_record(struct row row) {
    return row.end - row.start > 2 && memcmp(row.start, "{\"", 2) == 0 && row.end[-1] == '}';
}

static int width_of(struct row row) {
    int width = 0;
    for (const char *p = row.start; p < row.end; p++)
        width += (*p & 0xc0) != 0x80;
    return width;
}

/* A word that is longer than a line, such as a path, may have been left whole. */
static int width_unless_one_word(struct row row) {
    return row.start && memchr(row.start, ' ', (size_t)(row.end - row.start)) ? width_of(row) : 0;
}

static int widest_near(const struct piece *piece, struct row row) {
    int widest = width_of(row);
    struct row before = row, after = row;
    for (int i = 0; i < NEIGHBOURS; i++) {
        before = before.start ? wrap_row_before(piece, before) : before;
        after = after.start ? wrap_row_after(piece, after) : after;
        widest = MAX(widest, MAX(width_unless_one_word(before), width_unless_one_word(after)));
    }
    return widest;
}

/* Rich's logger ends the first line of a message with its source, set off by padding. */
static const char *skip_source_column(struct row row) {
    const char *space = memrchr(row.start, ' ', (size_t)(row.end - row.start));
    bool is_source = space && g_ascii_isdigit(row.end[-1]) &&
                     memmem(space, (size_t)(row.end - space), ".py:", strlen(".py:"));
    return is_source ? space : row.end;
}

static const char *text_end_of(struct row row) {
    const char *end = skip_source_column(row);
    end -= text_ends_with(row.start, end, FRAME) ? strlen(FRAME) : 0;
    while (end > row.start && end[-1] == ' ')
        end--;
    return end;
}

static const char *text_start_of(const char *start, const char *end) {
    start += end - start >= 3 && memcmp(start, FRAME, strlen(FRAME)) == 0 ? strlen(FRAME) : 0;
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    return start;
}

/* The text on both sides of a break, with nothing between. */
struct joint {
    char text[2 * LONGEST_PHRASE + 2];
    const char *middle, *end;
    const char *word_start, *word_end; /* of the identifier that the middle would lie in */
};

static bool is_identifier(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

static void join(struct joint *self, struct row row, const struct wrap *wrap) {
    size_t before = MIN((size_t)(wrap->text_end - row.start), LONGEST_PHRASE);
    size_t after = MIN((size_t)(wrap->next.end - wrap->text_start), LONGEST_PHRASE);
    memcpy(self->text, wrap->text_end - before, before);
    memcpy(self->text + before, wrap->text_start, after);
    memset(self->text + before + after, 0, 2);
    self->word_start = self->word_end = self->middle = self->text + before;
    self->end = self->middle + after;
    while (self->word_start > self->text && is_identifier(self->word_start[-1]))
        self->word_start--;
    while (is_identifier(*self->word_end))
        self->word_end++;
}

/* The last words of a whole message start no other: "image is invalid", then "context is ...". */
static bool phrase_lies_across(const struct joint *joint) {
    for (const char *p = joint->text; p < joint->middle; p++) {
        if (!g_ascii_isalpha(*p) || (p > joint->text && g_ascii_isalnum(p[-1])))
            continue;
        struct match matches[LEXICON_MOST_MATCHES];
        size_t count = lexicon_match(lexicon_get(), p, joint->end, matches);
        bool ends_line = false;
        for (const struct match *match = matches; match < matches + count; match++) {
            bool whole = match->end == joint->end || !g_ascii_isalnum(*match->end);
            if (match->end > joint->middle && whole &&
                (match->phrase->meanings || match->phrase->rules))
                return true;
            ends_line |= match->end == joint->middle && match->phrase->meanings;
        }
        if (ends_line)
            return false;
    }
    return false;
}

static bool is_status_name(const char *start, const char *end) {
    struct match matches[LEXICON_MOST_MATCHES];
    size_t count = start < end ? lexicon_match(lexicon_get(), start, end, matches) : 0;
    const struct match *longest = count > 0 ? &matches[count - 1] : NULL;
    return longest && longest->end == end && longest->phrase->meanings &&
           longest->phrase->meanings->kind == MEANING_NAME;
}

/* As in a list of them, whose lines may be of one length by chance. */
static bool is_between_names(const struct joint *joint) {
    return is_status_name(joint->word_start, joint->middle) &&
           is_status_name(joint->middle, joint->word_end);
}

static bool is_word(const char *start, const char *end, ptrdiff_t shortest) {
    return end - start >= shortest && lexicon_has_word(lexicon_get(), start, end);
}

/* Where the line is full, the break may be within a word, or have taken the place of a space. */
static bool breaks_word(const struct joint *joint, bool cut_at_width) {
    const char *start = joint->word_start, *middle = joint->middle, *end = joint->word_end;
    if (start == middle || middle == end)
        return (cut_at_width || !strchr("[^", *middle)) &&
               (!strchr(":,;", middle[-1]) || g_ascii_isdigit(*middle));
    if (middle[-1] == '_' || *middle == '_' || is_word(start, end, 1))
        return true;
    if (is_word(start, middle, 1) && is_word(middle, end, 1))
        return false;
    return cut_at_width ||
           !(is_word(start, middle, SHORTEST_WORD - 1) || is_word(middle, end, SHORTEST_WORD));
}

static bool is_cut_at_same_width(struct row row, struct row other) {
    return other.start && width_of(other) == width_of(row) && !start_alike(row.start, other.start);
}

/* Tells whether the first word of `next` would not have fitted after `row`. */
static bool is_full(struct row row, struct row next, int width) {
    if (!row.start || !next.start || start_alike(row.start, next.start) || *next.start == ' ')
        return false;
    const char *space = memchr(next.start, ' ', (size_t)(next.end - next.start));
    return width - width_of(row) <= (space ? space : next.end) - next.start;
}

/* A line of a log hardly starts with a plain word in lower case, after one without a full stop. */
static bool goes_on_in_prose(const struct joint *joint) {
    const char *p = joint->middle;
    while (g_ascii_islower(*p))
        p++;
    return p > joint->middle && (*p == ' ' || *p == '\0') && !strchr(".!)]", joint->middle[-1]);
}

/* One line may be the longest by chance, but hardly two in a row. */
static bool is_filled_paragraph(const struct piece *piece, struct row row, struct row next,
                                int width) {
    return is_full(row, next, width) && (is_full(wrap_row_before(piece, row), row, width) ||
                                         is_full(next, wrap_row_after(piece, next), width));
}

/* A logger that puts its prefix before each part of a line breaks it between words. */
static bool ends_as_phrase_may(struct row row) {
    const char *end = text_end_of(row), *start = end;
    while (start > row.start && g_ascii_isalpha(start[-1]))
        start--;
    return (start == row.start || start[-1] != '=') &&
           (is_word(start, end, 1) ||
            (start == end && start > row.start && !g_ascii_isdigit(end[-1])));
}

/* Rich's logger indents what it has wrapped much further. */
static bool is_indented_as_code(struct row row) {
    size_t spaces = strspn(row.start, " ");
    return spaces == 2 || spaces == 4;
}

struct wrap wrap_judge(const struct piece *piece, struct row row) {
    struct wrap wrap = {.next = wrap_row_after(piece, row)};
    if (!wrap.next.start || row.end - row.start > WIDEST ||
        wrap.next.end - wrap.next.start > WIDEST || wrap_is_json_record(row) ||
        wrap_is_json_record(wrap.next))
        return wrap;
    bool prefixed = start_alike(row.start, wrap.next.start);
    if (prefixed && !ends_as_phrase_may(row))
        return wrap;
    const char *start = prefixed ? wrap_skip_prefix(row, wrap.next) : wrap.next.start;
    wrap.text_end = text_end_of(row);
    wrap.text_start = text_start_of(start, wrap.next.end);
    if (wrap.text_end == row.start || wrap.text_start == wrap.next.end)
        return wrap;

    struct joint joint;
    join(&joint, row, &wrap);
    bool across = phrase_lies_across(&joint);
    if ((prefixed && !across) || is_between_names(&joint))
        return wrap;

    int width = widest_near(piece, row), room = width - width_of(row);
    bool cut_at_width = room == 0 && (is_cut_at_same_width(row, wrap.next) ||
                                      is_cut_at_same_width(row, wrap_row_before(piece, row)));
    bool spaced = wrap.text_end < row.end || wrap.text_start > start;
    wrap.in_word = !spaced && (room == 0 ? breaks_word(&joint, cut_at_width)
                                         : is_word(joint.word_start, joint.word_end, 1) &&
                                               joint.word_start < joint.middle &&
                                               joint.middle < joint.word_end);
    bool full = room <= (int)strcspn(joint.middle, " ") && !is_indented_as_code(wrap.next);
    bool ends_sentence = joint.middle[-1] == '.';
    if (across || cut_at_width || (full && goes_on_in_prose(&joint)) ||
        (!ends_sentence && is_filled_paragraph(piece, row, wrap.next, width)))
        wrap.evidence = WRAP_CERTAIN;
    else if (full)
        wrap.evidence = WRAP_POSSIBLE;
    return wrap;
}
