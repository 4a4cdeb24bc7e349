#include "read/log/excerpt.h"

#include <string.h>

#include "read/log/ranks.h"
#include "read/log/stamp.h"

enum { LINES_BEFORE = 6, LINES_AFTER = 64 };

static void put(struct excerpt *self, char byte, const char *from) {
    self->from[self->size] = from;
    self->text[self->size++] = byte;
}

static void end_text(struct excerpt *self, const char *from) {
    self->from[self->size] = from;
    memset(self->text + self->size, 0, PREFILTER_OVERREAD);
}

/* Returns the end of a code such as "[1;31m" at `p`, or NULL. It may as well start "[main]" or
 * "[5m]", unless the line has had a colour already. */
static const char *skip_colour(const char *p, const char *end, bool coloured) {
    const char *q = p + 1;
    while (q < end && (g_ascii_isdigit(*q) || *q == ';'))
        q++;
    if (q == end || (*q != 'm' && *q != 'K'))
        return NULL;
    bool starts_word = q == p + 1 && g_ascii_isalpha(q[1]);
    bool is_duration = q[1] == ']' || (q[1] == 's' && q[2] == ']');
    return !coloured && (starts_word || is_duration) ? NULL : q + 1;
}

/* An escape character that was not lost was made visible, in one of these ways. */
static void drop_shown_escape(struct excerpt *self) {
    static const char *const forms[] = {"^[", "#033",   "ESC",    "<0x1b>", "\\e",
                                        "?",  "\u241b", "\u2190", "\ufffd"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (text_ends_with(self->text, self->text + self->size, forms[i])) {
            self->size -= strlen(forms[i]);
            return;
        }
    }
}

/* Returns the end of the character at `p`. */
static const char *put_wide(struct excerpt *self, const char *p, const char *end) {
    gunichar character = g_utf8_get_char_validated(p, end - p);
    if (!g_unichar_validate(character)) {
        put(self, (char)(*p == '\xa0' ? ' ' : *p), p); /* the non-breaking space of Latin-1 */
        return p + 1;
    }
    const char *next = g_utf8_next_char(p);
    if (g_unichar_isspace(character))
        put(self, ' ', p);
    else if (g_unichar_type(character) != G_UNICODE_FORMAT)
        for (; p < next; p++)
            put(self, *p, p);
    return next;
}

static void put_text(struct excerpt *self, const char *p, const char *end) {
    for (bool coloured = false; p < end;) {
        const char *after_colour = *p == '[' ? skip_colour(p, end, coloured) : NULL;
        if (after_colour) {
            coloured = true;
            drop_shown_escape(self);
            p = after_colour;
        } else if (*p & 0x80) {
            p = put_wide(self, p, end);
        } else {
            put(self, *p, p);
            p++;
        }
    }
}

struct row excerpt_rows(const struct piece *piece, enum wrap_evidence least) {
    struct row first = {piece->start, piece->end}, last = first;
    while (least != WRAP_NONE) {
        struct row before = wrap_row_before(piece, first);
        if (!before.start || before.start < piece->unread ||
            wrap_judge(piece, before).evidence < least)
            break;
        first = before;
    }
    for (struct wrap wrap;
         least != WRAP_NONE && (wrap = wrap_judge(piece, last)).evidence >= least;)
        last = wrap.next;
    return (struct row){first.start, last.end};
}

void excerpt_take(struct excerpt *self, const struct piece *piece, struct row rows) {
    struct row row = {rows.start, line_end(rows.start, rows.end)};
    const char *start = row.start;
    self->source = rows;
    self->size = 0;
    while (row.end < rows.end) {
        struct wrap wrap = wrap_judge(piece, row);
        put_text(self, start, MAX(start, wrap.text_end));
        if (!wrap.in_word)
            put(self, ' ', wrap.text_end);
        row = wrap.next;
        start = wrap.text_start;
    }
    put_text(self, start, row.end);
    self->line_size = self->size;
    end_text(self, row.end);
}

/* What is left of a JSON record after the newline that ends its message. */
static bool is_end_of_record(struct row row) {
    return row.start[-1] == '\r' && row.start[0] == '"' &&
           (row.start[1] == ',' || row.start[1] == '}');
}

/* Returns the next line that has text, or one with a null start. */
static struct row next_row(const struct piece *piece, const char *p) {
    if (p >= piece->after || !line_ends_at(*p))
        return (struct row){0};
    while (p < piece->after && line_ends_at(*p))
        p++;
    struct row row = {p, line_end(p, piece->after)};
    return p < row.end && is_end_of_record(row) ? next_row(piece, row.end) : row;
}

static void put_row(struct excerpt *self, struct row row) {
    put(self, '\n', row.start);
    put_text(self, wrap_skip_prefix(self->source, row), row.end);
}

static bool ends_within_word(const struct piece *piece, struct row row) {
    struct wrap wrap = wrap_judge(piece, row);
    return wrap.evidence != WRAP_NONE && wrap.in_word && g_ascii_isalpha(row.end[-1]) &&
           g_ascii_islower(*wrap.next.start);
}

void excerpt_add_lines(struct excerpt *self, const struct piece *piece, int count) {
    struct row row = {line_start(self->source.end, self->source.start), self->source.end};
    self->size = self->line_size;
    for (struct row next; count > 0 && (next = next_row(piece, row.end)).start; count--) {
        if (ends_within_word(piece, row))
            put_text(self, next.start, next.end);
        else
            put_row(self, next);
        row = next;
    }
    end_text(self, self->source.end);
}

static const char *start_of_lines_before(const struct piece *piece, const char *p) {
    const char *limit = MIN(p, MAX(piece->before, piece->unread));
    for (int i = 0; i < LINES_BEFORE && p > limit; i++) {
        while (p > limit && line_ends_at(p[-1]))
            p--;
        p = line_start(p, limit);
    }
    return p;
}

void excerpt_take_around(struct excerpt *self, const struct piece *piece, struct row source,
                         const char *phrase) {
    self->source = source;
    int rank = stamp_rank(self->source.start, self->source.end);
    const char *start = start_of_lines_before(piece, self->source.start);
    self->size = 0;
    int after = 0;
    for (struct row row = {start, line_end(start, piece->after)}; row.start && after < LINES_AFTER;
         row = next_row(piece, row.end)) {
        int other = rank == NO_RANK ? NO_RANK : stamp_rank(row.start, row.end);
        if (other != NO_RANK && other != rank)
            continue;
        after += row.start > self->source.end;
        if (after > 0 && memmem(row.start, (size_t)(row.end - row.start), phrase, strlen(phrase)))
            break;
        if (row.start == self->source.start)
            put_text(self, row.start, row.end);
        else
            put_row(self, row);
    }
    self->line_size = self->size;
    end_text(self, self->source.end);
}

bool excerpt_is_of_piece(const struct excerpt *self, const struct piece *piece, const char *at) {
    const char *source = self->from[at - self->text];
    return source < piece->start || source > piece->end ||
           (source >= piece->own_start && source < piece->own_end);
}
