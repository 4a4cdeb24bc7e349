#include "read/log/plain.h"

#include <string.h>

#include <glib.h>

enum { ESCAPE = 0x1b, NO_BREAK_SPACE = 0xa0, LONGEST_SEQUENCE = 512 };

/* The first byte of a non-breaking space in UTF-8. */
static const char NO_BREAK_LEAD = '\xc2';

struct text_cursor {
    const char *text;
    char *out;
    const char *in;
    const char *end;
};

/* A colour or a movement, such as "[1;31m" or "(B". */
static void skip_control(struct text_cursor *c, const char *limit) {
    const char *p = c->in + 1;
    while (p < limit && *p >= ' ' && *p <= '?')
        p++;
    if (p < limit && *p >= '@' && *p <= '~')
        c->in = p + 1;
}

/* A link or a window's title, which runs up to a bell, or to an escape and a backslash. */
static void skip_command(struct text_cursor *c, const char *limit) {
    const char *p = c->in + 1;
    while (p < limit && !g_ascii_iscntrl(*p))
        p++;
    if (p < limit && *p == '\a')
        c->in = p + 1;
    else if (limit - p >= 2 && p[0] == ESCAPE && p[1] == '\\')
        c->in = p + 2;
}

/* Steps over what follows an escape character, if it is a whole sequence. */
static void skip_sequence(struct text_cursor *c) {
    const char *limit = c->in + MIN(c->end - c->in, LONGEST_SEQUENCE / 2);
    if (c->in < limit && (*c->in == '[' || *c->in == '('))
        skip_control(c, limit);
    else if (c->in < limit && *c->in == ']')
        skip_command(c, limit);
}

/* Takes `letter` and that many hex digits, and returns their value. Otherwise returns -1. */
static int take_code(struct text_cursor *c, char letter, int digits) {
    if (c->end - c->in <= digits || *c->in != letter)
        return -1;
    int value = 0;
    for (int i = 1; i <= digits; i++) {
        if (!g_ascii_isxdigit(c->in[i]))
            return -1;
        value = value * 16 + g_ascii_xdigit_value(c->in[i]);
    }
    c->in += 1 + digits;
    return value;
}

/* Takes what follows a backslash, and returns the character that it stands for, or -1. */
static int take_escape(struct text_cursor *c) {
    static const char letters[] = "nrt\"'/", meanings[] = "\r\r\t\"'/";
    size_t left = (size_t)(c->end - c->in);
    const char *letter = left > 0 ? memchr(letters, *c->in, sizeof letters - 1) : NULL;
    if (letter) {
        c->in++;
        return meanings[letter - letters];
    }
    if (left >= 3 && memcmp(c->in, "033", 3) == 0) {
        c->in += 3;
        return ESCAPE;
    }
    int code = take_code(c, 'u', 4);
    return code >= 0 ? code : take_code(c, 'x', 2);
}

/* Tells whether the text so far ends as "C:" or "." does before a path's first separator. */
static bool at_path_root(const struct text_cursor *c) {
    size_t size = (size_t)(c->out - c->text);
    size_t root = 0;
    if (size >= 2 && c->out[-1] == ':' && g_ascii_isalpha(c->out[-2]))
        root = 2;
    else if (size >= 1 && c->out[-1] == '.')
        root = 1;
    return root > 0 && (size == root || strchr(" \t\r\n\"(['=", c->text[size - root - 1]));
}

static void put_character(struct text_cursor *c, int character) {
    if (character == ESCAPE)
        skip_sequence(c);
    else if (character == '\n')
        *c->out++ = '\r';
    else if (character == NO_BREAK_SPACE)
        *c->out++ = ' ';
    else if (g_unichar_validate(character))
        c->out += g_unichar_to_utf8(character, c->out); /* never longer than its escape */
}

/* A string that was quoted twice has runs of backslashes. In C:\new\test they are no escapes. */
static void rewrite_backslashes(struct plain *self, struct text_cursor *c) {
    size_t run = 1;
    for (; run < LONGEST_SEQUENCE / 4 && c->in < c->end && *c->in == '\\'; c->in++)
        run++;
    bool before_letter = c->in < c->end && g_ascii_isalpha(*c->in);
    if (before_letter && at_path_root(c))
        self->path_separator = run;

    int character = run == self->path_separator ? -1 : take_escape(c);
    if (character >= 0) {
        put_character(c, character);
        return;
    }
    if (before_letter && *c->in != 'b') /* progress bars print backspaces */
        self->path_separator = run;
    *c->out++ = '\\';
}

static void copy_up_to(struct plain *self, struct text_cursor *c, const char *stop) {
    size_t size = (size_t)(stop - c->in);
    if (self->path_separator > 0 && memchr(c->in, '\n', size))
        self->path_separator = 0;
    if (c->out != c->in)
        memmove(c->out, c->in, size);
    c->out += size;
    c->in = stop;
}

static const char *find(const char *from, const char *stop, char byte) {
    const char *found = from < stop ? memchr(from, byte, (size_t)(stop - from)) : NULL;
    return found ? found : stop;
}

static void rewrite_no_break_space(struct text_cursor *c) {
    bool is_space = c->in < c->end && (unsigned char)*c->in == NO_BREAK_SPACE;
    *c->out++ = (char)(is_space ? ' ' : NO_BREAK_LEAD);
    c->in += is_space;
}

/* A sequence near the end may be cut short, unless a newline comes after it. */
static const char *end_of_whole_sequences(const struct text_cursor *c) {
    size_t doubtful = MIN((size_t)(c->end - c->in), LONGEST_SEQUENCE);
    const char *newline = memrchr(c->end - doubtful, '\n', doubtful);
    return newline ? newline + 1 : c->end - doubtful;
}

size_t plain_rewrite(struct plain *self, char *text, size_t from, size_t size, bool last) {
    struct text_cursor c = {text, text + from, text + from, text + size};
    const char *stop = last ? c.end : end_of_whole_sequences(&c);
    const char *escape = find(c.in, stop, ESCAPE);
    const char *backslash = find(c.in, stop, '\\');
    const char *lead = find(c.in, stop, NO_BREAK_LEAD);

    while (c.in < stop) {
        if (escape < c.in)
            escape = find(c.in, stop, ESCAPE);
        if (backslash < c.in)
            backslash = find(c.in, stop, '\\');
        if (lead < c.in)
            lead = find(c.in, stop, NO_BREAK_LEAD);
        copy_up_to(self, &c, MIN(lead, MIN(escape, backslash)));
        if (c.in == stop)
            break;
        char first = *c.in++;
        if (first == ESCAPE)
            skip_sequence(&c);
        else if (first == NO_BREAK_LEAD)
            rewrite_no_break_space(&c);
        else
            rewrite_backslashes(self, &c);
    }
    self->unfinished = (size_t)(c.end - c.in);
    memmove(c.out, c.in, self->unfinished);
    return (size_t)(c.out - text) + self->unfinished;
}
