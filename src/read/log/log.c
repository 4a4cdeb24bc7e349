/* Slides a buffer over the log. Nearly all lines are passed over by two sieves; the rest are cut
 * out as passages, of bounded length, for the reader. */
#include "read/log/log.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/input.h"
#include "read/log/line.h"
#include "read/log/plain.h"
#include "read/log/prefilter.h"
#include "read/log/reader.h"
#include "read/log/tally.h"

enum {
    BUFFER_SIZE = 128 * 1024, /* stays in the processor's second cache */
    REACH = LINE_LONGEST / 4, /* a piece owns this much on each side of an alarm... */
    MARGIN = REACH / 2,       /* ...and sees this much more, of its line or of the next ones */
    SIGHT = REACH + MARGIN,
    CONTINUATION_LINES = 2,
};

struct scan {
    int fd;
    const char *head; /* what is left of the bytes that come before those of `fd` */
    size_t head_size;

    struct prefilter alarms, topics;
    struct log_facts *facts;
    struct log_reader *reader; /* made for the first piece, as a clean log has none */
    int64_t offset;            /* of text[0] in the log */
    int64_t line;              /* at text[counted] */
    size_t counted;
    size_t searched; /* no alarm before this is unread */
    size_t owned;    /* passages own all before this that they ever will */
    size_t size;
    char text[BUFFER_SIZE + PREFILTER_OVERREAD];
};

static void count_lines(struct scan *self, size_t up_to) {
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

static const char *line_start(const char *p, const char *limit) {
    while (p > limit && !line_ends_at(p[-1]))
        p--;
    return p;
}

static const char *line_end(const char *p, const char *limit) {
    while (p < limit && !line_ends_at(*p))
        p++;
    return p;
}

static const char *continuation_end(const char *p, const char *limit) {
    for (int i = 0; i < CONTINUATION_LINES && p < limit && line_ends_at(*p); i++) {
        while (p < limit && line_ends_at(*p))
            p++;
        p = line_end(p, limit);
    }
    return p;
}

/* A stem in the middle of a word is chance, as in "accuracy", unless it is all of "cuda". */
static bool is_on_topic(const struct scan *self, const struct piece *piece) {
    for (const char *p = piece->start; (p = prefilter_find(&self->topics, p, piece->end)); p++) {
        if (p == piece->start || !g_ascii_islower(p[-1]) || g_ascii_isupper(*p) ||
            memcmp(p, "cuda", 4) == 0)
            return true;
    }
    return false;
}

static void read_piece(struct scan *self, const char *alarm) {
    const char *text = self->text;
    size_t before = (size_t)(alarm - text), after = self->size - before;
    size_t own_start = MAX(self->owned, before - MIN(before, REACH));
    struct piece piece = {
        .start = line_start(alarm, text + own_start - MIN(own_start, MARGIN)),
        .end = line_end(alarm, alarm + MIN(after, SIGHT)),
        .own_start = text + own_start,
    };
    piece.own_end = MIN(piece.end, alarm + MIN(after, REACH));
    self->searched = self->owned = (size_t)(piece.own_end - text);
    if (!is_on_topic(self, &piece))
        return;

    count_lines(self, before);
    piece.line = self->line;
    piece.offset = self->offset + (piece.start - text);
    piece.continuation_end = continuation_end(piece.end, alarm + MIN(after, SIGHT));
    if (!prefilter_find(&self->alarms, piece.end, piece.continuation_end))
        piece.continuation_end = piece.end; /* nothing there could go on with a report */
    if (!self->reader)
        self->reader = reader_new(self->facts);
    reader_read(self->reader, &piece);
}

static void search(struct scan *self, size_t limit) {
    const char *alarm;
    while ((alarm = prefilter_find(&self->alarms, self->text + self->searched, self->text + limit)))
        read_piece(self, alarm);
    self->searched = MAX(self->searched, limit);
}

/* Drops what no later piece can see. */
static void move_window(struct scan *self) {
    size_t dropped = self->searched - MIN(self->searched, SIGHT);
    count_lines(self, dropped);
    self->offset += (int64_t)dropped;
    self->counted -= dropped;
    self->searched -= dropped;
    self->owned -= MIN(self->owned, dropped);
    self->size -= dropped;
    memmove(self->text, self->text + dropped, self->size);
}

/* Returns how many bytes it added to the text: 0 at the end of the log, and -1 on failure. */
static ssize_t fill(struct scan *self) {
    if (self->size > BUFFER_SIZE / 2)
        move_window(self);
    size_t room = BUFFER_SIZE - self->size;
    if (self->head_size == 0)
        return self->fd < 0 ? 0 : TEMP_FAILURE_RETRY(read(self->fd, self->text + self->size, room));

    size_t size = MIN(room, self->head_size);
    memcpy(self->text + self->size, self->head, size);
    self->head += size;
    self->head_size -= size;
    return (ssize_t)size;
}

static bool scan_all(struct scan *self, GError **error) {
    struct plain plain = {0};
    for (bool last = false; !last;) {
        ssize_t size = fill(self);
        if (size < 0)
            return input_fail_with_errno(error);
        last = size == 0;
        self->size = plain_rewrite(&plain, self->text, self->size - plain.unfinished,
                                   self->size + (size_t)size, last);
        memset(self->text + self->size, 0, PREFILTER_OVERREAD);
        search(self, last ? self->size : self->size - MIN(self->size, SIGHT + plain.unfinished));
    }
    return true;
}

/* Zeros between the letters hide every word, so that to have found nothing proves nothing. */
static bool check_narrow(const char *head, size_t head_size, GError **error) {
    g_autoptr(GRegex) wide =
        g_regex_new("^(\xff\xfe|\xfe\xff)|([ -~]\\0{1,3}){8}", G_REGEX_RAW, 0, NULL);
    if (head_size == 0 || !g_regex_match_full(wide, head, (gssize)head_size, 0, 0, NULL, NULL))
        return true;
    g_set_error_literal(
        error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
        "UTF-16 or UTF-32 text; convert it, as in `iconv -f UTF-16 FILE | cure explain`");
    return false;
}

struct log_facts *log_read(int fd, const void *head, size_t head_size, GError **error) {
    g_autoptr(log_facts) facts = tally_new();
    g_autofree struct scan *self = g_new0(struct scan, 1);
    self->fd = fd;
    self->head = head;
    self->head_size = head_size;
    self->facts = facts;
    self->line = 1;
    prefilter_init(&self->alarms, alarm_stems.items, alarm_stems.count);
    prefilter_init(&self->topics, topic_stems.items, topic_stems.count);

    bool whole = scan_all(self, error);
    g_clear_pointer(&self->reader, reader_free);
    if (!whole || (facts->events->len == 0 && !check_narrow(head, head_size, error)))
        return NULL;
    return g_steal_pointer(&facts);
}
