/* Slides a buffer over the log. Nearly all lines are passed over by two prefilters; the rest go to
 * the reader, in pieces of bounded length. */
#include "read/log/scan.h"

#include <string.h>

#include "read/log/plain.h"
#include "read/log/reader.h"
#include "read/log/stems.h"
#include "read/log/wrap.h"

enum {
    BUFFER_SIZE = 128 * 1024, /* stays in the processor's second cache */
    REACH = LINE_LONGEST / 4, /* a piece owns this much on each side of an alarm... */
    MARGIN = REACH / 2,       /* ...and sees this much more, of its line or of others */
    SIGHT = REACH + MARGIN,
    WRAPPED_REACH = 160, /* how far from its alarm a wrapped line may show its topic */
};

struct log_scan {
    const struct stem_filters *stems;
    struct plain plain;
    log_facts *facts;
    struct log_reader *reader; /* made for the first piece, as a clean log has none */
    int64_t offset;            /* of text[0] in the log */
    int64_t line;              /* at text[counted] */
    size_t counted;
    size_t searched; /* no alarm before this is unread */
    size_t owned;    /* pieces own all before this that they ever will */
    size_t reported; /* the end of the last line in which the reader found something */
    size_t waiting;  /* the end of the whole lines that scan_catch_up() last saw */
    size_t size;
    char text[BUFFER_SIZE + PREFILTER_OVERREAD];
};

static void count_lines(log_scan *self, size_t up_to) {
    typedef signed char block __attribute__((vector_size(16)));
    const char *p = self->text + self->counted, *end = self->text + up_to;
    while (end - p >= (ptrdiff_t)sizeof(block)) {
        block sums = {0}, bytes;
        size_t blocks = MIN((size_t)(end - p) / sizeof(block), INT8_MAX);
        for (; blocks > 0; blocks--, p += sizeof(block)) {
            memcpy(&bytes, p, sizeof bytes);
            sums -= bytes == '\n';
        }
        for (size_t lane = 0; lane < sizeof(block); lane++)
            self->line += sums[lane];
    }
    for (; p < end; p++)
        self->line += *p == '\n';
    self->counted = MAX(self->counted, up_to);
}

static bool is_worth_reading(const log_scan *self, const struct piece *piece) {
    if (stems_have_topic(&self->stems->topics, piece->start, piece->end))
        return true;
    return !wrap_is_between_records(piece) &&
           stems_have_topic(&self->stems->topics,
                            piece->start - MIN(piece->start - piece->before, WRAPPED_REACH),
                            piece->end + MIN(piece->after - piece->end, WRAPPED_REACH));
}

static void read_piece(log_scan *self, const char *alarm) {
    const char *text = self->text;
    size_t before = (size_t)(alarm - text), after = self->size - self->plain.unfinished - before;
    size_t own_start = MAX(self->owned, before - MIN(before, REACH));
    struct piece piece = {
        .start = line_start(alarm, text + own_start - MIN(own_start, MARGIN)),
        .end = line_end(alarm, alarm + MIN(after, SIGHT)),
        .own_start = text + own_start,
        .unread = text + self->reported,
        .before = alarm - MIN(before, SIGHT),
        .after = alarm + MIN(after, SIGHT),
    };
    piece.own_end = MIN(piece.end, alarm + MIN(after, REACH));
    self->searched = self->owned = (size_t)(piece.own_end - text);
    if (!is_worth_reading(self, &piece))
        return;

    count_lines(self, before);
    piece.line = self->line;
    piece.offset = self->offset + (piece.start - text);
    if (!self->reader)
        self->reader = reader_new(self->facts);
    const char *end = reader_read(self->reader, &piece);
    if (end)
        self->searched = self->owned = self->reported = (size_t)(end - text);
}

/* "stderr", and a metric such as "error=0.031", may be on every line. */
static bool is_false_alarm(const log_scan *self, const char *alarm) {
    if (memcmp(alarm + 1, "rr", 2) != 0)
        return false;
    const char *p = alarm + (memcmp(alarm + 3, "or", 2) == 0 ? 5 : 3);
    if (p == alarm + 3 && alarm - self->text >= 3 && memcmp(alarm - 3, "std", 3) == 0)
        return true;
    p += *p == '=' || *p == ':';
    p += *p == ' ';
    return g_ascii_isdigit(p[0]) && p[1] == '.' && g_ascii_isdigit(p[2]);
}

static void search(log_scan *self, size_t limit) {
    const char *alarm;
    while ((alarm = prefilter_find(&self->stems->alarms, self->text + self->searched,
                                   self->text + limit))) {
        if (is_false_alarm(self, alarm))
            self->searched = (size_t)(alarm + 1 - self->text);
        else
            read_piece(self, alarm);
    }
    self->searched = MAX(self->searched, limit);
}

/* Drops what no later piece can see. */
static void move_window(log_scan *self) {
    size_t dropped = self->searched - MIN(self->searched, SIGHT);
    count_lines(self, dropped);
    self->offset += (int64_t)dropped;
    self->counted -= dropped;
    self->searched -= dropped;
    self->owned -= MIN(self->owned, dropped);
    self->reported -= MIN(self->reported, dropped);
    self->waiting -= MIN(self->waiting, dropped);
    self->size -= dropped;
    memmove(self->text, self->text + dropped, self->size);
}

log_scan *scan_new(log_facts *facts) {
    log_scan *self = g_new0(log_scan, 1);
    self->facts = facts;
    self->line = 1;
    self->stems = stems_get();
    return self;
}

void scan_free(log_scan *self) {
    g_clear_pointer(&self->reader, reader_free);
    g_free(self);
}

char *scan_room(log_scan *self, size_t *size) {
    if (self->size > BUFFER_SIZE / 2)
        move_window(self);
    *size = BUFFER_SIZE - self->size;
    return self->text + self->size;
}

static void make_plain(log_scan *self, size_t added, bool last) {
    self->size = plain_rewrite(&self->plain, self->text, self->size - self->plain.unfinished,
                               self->size + added, last);
    memset(self->text + self->size, 0, PREFILTER_OVERREAD);
}

void scan_add(log_scan *self, size_t size) {
    make_plain(self, size, false);
    search(self, self->size - MIN(self->size, SIGHT + self->plain.unfinished));
}

void scan_add_text(log_scan *self, const char *text, size_t size) {
    while (size > 0) {
        size_t part;
        char *room = scan_room(self, &part);
        part = MIN(part, size);
        memcpy(room, text, part);
        scan_add(self, part);
        text += part;
        size -= part;
    }
}

void scan_catch_up(log_scan *self) {
    search(self, self->waiting);
    const char *newline = memrchr(self->text, '\n', self->size - self->plain.unfinished);
    self->waiting = newline ? (size_t)(newline + 1 - self->text) : 0;
}

void scan_finish(log_scan *self) {
    make_plain(self, 0, true);
    search(self, self->size);
}
