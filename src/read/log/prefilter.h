/* Searches for some hundred stems at once, in any letter case, sixteen bytes at a time.
 *
 * The stems are dealt into sixteen buckets, a bit each. For each of a stem's first letters, a table
 * gives the buckets that have that letter there, and one vector instruction looks up sixteen bytes
 * in it. Only where a bucket survives every table are its stems compared. */
#ifndef CURE_READ_LOG_PREFILTER_H
#define CURE_READ_LOG_PREFILTER_H

#include <stddef.h>
#include <stdint.h>

enum {
    PREFILTER_DEPTH = 4,
    PREFILTER_CLASSES = 32,
    PREFILTER_BUCKETS = 16,
    PREFILTER_MOST_STEMS = 224,
    PREFILTER_OVERREAD = 32, /* bytes past the end of a text that must be readable */
};

struct prefilter {
    uint8_t tables[2][PREFILTER_DEPTH][PREFILTER_CLASSES]; /* for the low and the high buckets */

    size_t buckets[PREFILTER_BUCKETS + 1]; /* where each starts in `stems` */
    struct {
        uint64_t bytes, mask;
    } stems[PREFILTER_MOST_STEMS];
};

/* The stems are in lower case, start with a letter and have at most eight bytes. Neighbours share a
 * bucket, so it is fastest when they start alike. */
void prefilter_init(struct prefilter *self, const char *const *stems, size_t count);

/* Returns the first place in [text, end) where a stem starts, or NULL. */
const char *prefilter_find(const struct prefilter *self, const char *text, const char *end);

#endif
