/* Tells where a terminal, a logger or a mail program has broken a long line. */
#ifndef CURE_READ_LOG_WRAP_H
#define CURE_READ_LOG_WRAP_H

#include "read/log/piece.h"

/* How sure it is that a line goes on in the next. */
enum wrap_evidence {
    WRAP_NONE,
    WRAP_POSSIBLE, /* the next line's first word would not have fitted */
    WRAP_CERTAIN,  /* a phrase or a sentence lies across the break, or lines fill one width */
};

/* A line without its line end. */
struct row {
    const char *start, *end;
};

struct wrap {
    enum wrap_evidence evidence;
    struct row next;
    const char *text_end;   /* of the first line, without padding or a frame */
    const char *text_start; /* of the next, without those or the prefix that both have */
    bool in_word;
};

/* These return a row with a null start if the piece has none there, or a blank one. */
struct row wrap_row_before(const struct piece *piece, struct row row);
struct row wrap_row_after(const struct piece *piece, struct row row);

/* Judges the break after `row`. */
struct wrap wrap_judge(const struct piece *piece, struct row row);

/* Returns the end of the prefix, such as a rank or a time, that `next` has in common with `row`. */
const char *wrap_skip_prefix(struct row row, struct row next);

/* Tells cheaply whether the lines on both sides start as the piece does, as a logger's do. */
bool wrap_is_between_records(const struct piece *piece);

/* A whole JSON object is no part of the lines around it. */
bool wrap_is_json_record(struct row row);

#endif
