#include "read/log/prefilter.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include <glib.h>

#if defined(__x86_64__)
#include <tmmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* Both cases of a letter give 1 to 26. Spaces, digits and most else give more than the last class,
 * and are counted as that. */
#define LETTER_INDEX(byte) (((byte) | 0x20) - 0x60)

static uint8_t class_of(char byte) {
    return MIN((uint8_t)LETTER_INDEX(byte), PREFILTER_CLASSES - 1);
}

static const uint64_t LOWER_CASE = 0x2020202020202020;

/* Under this mask a space equals a line break, where a line was wrapped, and some punctuation. */
enum { ANY_GAP = 0xf0 };

static void add_stem(struct prefilter *self, size_t index, size_t bucket, const char *stem) {
    size_t size = strlen(stem);
    g_assert(size <= sizeof(uint64_t));
    uint8_t mask[sizeof(uint64_t)] = {0};
    for (size_t i = 0; i < size; i++)
        mask[i] = stem[i] == ' ' ? ANY_GAP : 0xff;
    memcpy(&self->stems[index].mask, mask, sizeof mask);
    memcpy(&self->stems[index].bytes, stem, size);
    self->stems[index].bytes |= LOWER_CASE & self->stems[index].mask;

    for (size_t i = 0; i < PREFILTER_DEPTH; i++) {
        for (size_t kind = 0; kind < PREFILTER_CLASSES; kind++) {
            if (i >= size || kind == class_of(stem[i]))
                self->tables[bucket / CHAR_BIT][i][kind] |= 1U << bucket % CHAR_BIT;
        }
    }
}

void prefilter_init(struct prefilter *self, const char *const *stems, size_t count) {
    g_assert(count <= PREFILTER_MOST_STEMS);
    *self = (struct prefilter){0};
    for (size_t bucket = 0; bucket < PREFILTER_BUCKETS; bucket++) {
        self->buckets[bucket + 1] = count * (bucket + 1) / PREFILTER_BUCKETS;
        for (size_t i = self->buckets[bucket]; i < self->buckets[bucket + 1]; i++)
            add_stem(self, i, bucket, stems[i]);
    }
}

static inline bool confirm(const struct prefilter *self, const char *text, unsigned survivors) {
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes |= LOWER_CASE;
    for (; survivors; survivors &= survivors - 1) {
        int bucket = __builtin_ctz(survivors);
        for (size_t i = self->buckets[bucket]; i < self->buckets[bucket + 1]; i++) {
            if ((bytes & self->stems[i].mask) == self->stems[i].bytes)
                return true;
        }
    }
    return false;
}

static const char *find_by_byte(const struct prefilter *self, const char *text, const char *end) {
    for (; text < end; text++) {
        unsigned survivors = UINT_MAX;
        for (size_t i = 0; i < PREFILTER_DEPTH; i++) {
            uint8_t kind = class_of(text[i]);
            survivors &= self->tables[0][i][kind] | self->tables[1][i][kind] << CHAR_BIT;
        }
        if (confirm(self, text, survivors))
            return text;
    }
    return NULL;
}

typedef uint8_t block __attribute__((vector_size(16)));

static block load(const void *bytes) {
    block loaded;
    memcpy(&loaded, bytes, sizeof loaded);
    return loaded;
}

/* look_up() gives the last entry for an index past the table. nonzero() gives LANE_BITS bits a
 * lane, of which one is set if the lane is not 0. */
#if defined(__x86_64__)
#define VECTORISED __attribute__((target("ssse3")))
#define HAVE_VECTORS __builtin_cpu_supports("ssse3")
enum { LANE_BITS = 1 };

VECTORISED static block look_up(const uint8_t table[PREFILTER_CLASSES], block index) {
    /* A shuffle takes half the table, and gives 0 for an index that has its top bit set. */
    block kind = (block)_mm_min_epu8((__m128i)index, _mm_set1_epi8(PREFILTER_CLASSES - 1));
    return (block)(_mm_shuffle_epi8((__m128i)load(table), (__m128i)(kind + 0x70)) |
                   _mm_shuffle_epi8((__m128i)load(table + 16), (__m128i)(kind - 16)));
}

static uint64_t nonzero(block lanes) {
    return (uint64_t)_mm_movemask_epi8((__m128i)(lanes != 0));
}
#elif defined(__aarch64__)
#define VECTORISED
#define HAVE_VECTORS true
enum { LANE_BITS = 4 };

static block look_up(const uint8_t table[PREFILTER_CLASSES], block index) {
    return vqtbl2q_u8((uint8x16x2_t){{load(table), load(table + 16)}},
                      vminq_u8(index, vdupq_n_u8(PREFILTER_CLASSES - 1)));
}

static uint64_t nonzero(block lanes) {
    uint8x8_t nibbles = vshrn_n_u16((uint16x8_t)(lanes != 0), 4);
    return vget_lane_u64(vreinterpret_u64_u8(nibbles), 0) & 0x1111111111111111;
}
#endif

#ifdef VECTORISED
VECTORISED static const char *find_by_block(const struct prefilter *self, const char *text,
                                            const char *end) {
    for (; text < end; text += sizeof(block)) {
        block low = ~(block){0}, high = low;
#pragma GCC unroll PREFILTER_DEPTH
        for (size_t i = 0; i < PREFILTER_DEPTH; i++) {
            block letters = LETTER_INDEX(load(text + i));
            low &= look_up(self->tables[0][i], letters);
            high &= look_up(self->tables[1][i], letters);
        }

        for (uint64_t lanes = nonzero(low | high); lanes; lanes &= lanes - 1) {
            int lane = __builtin_ctzll(lanes) / LANE_BITS;
            if (text + lane < end && confirm(self, text + lane, low[lane] | high[lane] << CHAR_BIT))
                return text + lane;
        }
    }
    return NULL;
}
#endif

const char *prefilter_find(const struct prefilter *self, const char *text, const char *end) {
#ifdef VECTORISED
    if (HAVE_VECTORS)
        return find_by_block(self, text, end);
#endif
    return find_by_byte(self, text, end);
}
