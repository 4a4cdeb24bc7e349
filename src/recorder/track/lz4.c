#include "recorder/track/lz4.h"

#include <string.h>

enum { LONGEST_NIBBLE = 15, SHORTEST_MATCH = 4 };

/* A length that fills its four bits goes on in the bytes that follow. */
static size_t read_length(size_t length, const uint8_t **in, const uint8_t *end) {
    for (bool goes_on = length == LONGEST_NIBBLE; goes_on && *in < end; ++*in) {
        length += **in;
        goes_on = **in == UINT8_MAX;
    }
    return length;
}

bool lz4_unpack(const uint8_t *packed, size_t packed_size, uint8_t *plain, size_t plain_size) {
    const uint8_t *in = packed, *end = packed + packed_size;
    size_t done = 0;
    while (in < end) {
        uint8_t token = *in++;
        size_t literals = read_length(token >> 4, &in, end);
        if (literals > (size_t)(end - in) || literals > plain_size - done)
            return false;
        memcpy(plain + done, in, literals);
        in += literals;
        done += literals;
        if (end - in < 2)
            break;

        size_t distance = in[0] | (size_t)in[1] << 8;
        in += 2;
        size_t match = read_length(token & LONGEST_NIBBLE, &in, end) + SHORTEST_MATCH;
        if (distance == 0 || distance > done || match > plain_size - done)
            return false;
        for (; match > 0; match--, done++) /* it may overlap what it writes */
            plain[done] = plain[done - distance];
    }
    return done == plain_size;
}
